/* fix move: takes the atoms along a given path, whatever the forces on them. At a time t after the
 * fix was defined, with x unwrapped,
 *
 *     linear:  x = x_0 + V t,    wiggle:  x = x_0 + A sin(2 pi t / period)
 *
 * Along an axis whose value is NULL, the atoms move as under fix nve. */
#include "md/compute/origins.h"
#include "md/fix/external.h"
#include "md/fix/motion.h"
#include "md/math/trigonometry.h"

typedef struct {
    MdMotion motion;
    MdImagesLean image;
    MdColumnsLean origin;
    const MdBox *box; /* in device memory */
    double offset[3], velocity[3];
    bool is_free[3], closes, opens;
} MdMoveArgs;

PORT_DECLARE_FOR(md_move_pass, MdMoveArgs);

#ifdef PORT_TARGET

PORT_KERNEL_INLINE void move_atom(const MdMoveArgs *a, int64_t i) {
    const MdMotion *motion = &a->motion;
    const int type = md_motion_mass_type(motion, i);
    MD_EACH_AXIS (d) {
        MdVelocity *v = &PORT_AT(motion->v, i, d);
        MdPosition *x = &PORT_AT(motion->x, i, d);
        if (a->is_free[d]) {
            const MdVelocity kick = (MdVelocity)md_motion_kick(motion, i, type, d);
            if (a->closes) *v += kick;
            if (a->opens) *v += kick;
            if (a->opens) *x += (MdPosition)motion->timestep * (MdPosition)*v;
        } else if (a->opens) {
            *v = (MdVelocity)a->velocity[d];
            *x = (MdPosition)(PORT_AT(a->origin, i, d) + a->offset[d] -
                              PORT_AT(a->image, i, d) * md_box_length(a->box, d));
        }
    }
}

PORT_KERNEL_INLINE void move_block(const MdMoveArgs *a, MdBlock block) {
    const MdMotion *motion = &a->motion;
    if (!md_block_any(md_block_members(&motion->members, block))) return;
    for (int64_t i = block.first; i < block.first + block.count; i++)
        if (md_is_member(&motion->members, i)) move_atom(a, i);
    PortVd x[MD_MOVED_COLUMNS];
    MD_BLOCK_LOAD(x, motion->x, block);
    md_displacement_check(&motion->test, block, md_displacement_origin(&motion->test, block), x);
}

PORT_FOR(md_move_pass, i, a) {
    MD_AT_BLOCK(i, a->motion.count, move_block, a);
}

#else

typedef struct {
    MdFix fix;
    int wiggles;
    MdValue vector[3]; /* V or A */
    double period, unit[3];
    struct {
        double first_step; /* counted across reset_timestep */
        double timestep;   /* of the steps so far */
    } clock;
    MdProperty *origins;
} Move;

static const MdArgument arguments[] = {
    {NULL, "linear|wiggle", MD_CHOICE, MD_INTO(Move, wiggles), .words = "linear wiggle",
     .lacking = "rotate transrot variable"},
    {NULL, "x", MD_CONSTANT, MD_INTO(Move, vector[0]), .words = "NULL"},
    {NULL, "y", MD_CONSTANT, MD_INTO(Move, vector[1]), .words = "NULL"},
    {NULL, "z", MD_CONSTANT, MD_INTO(Move, vector[2]), .words = "NULL"},
    {NULL, "period", MD_POSITIVE, MD_INTO(Move, period), .after = "wiggle"},
    {"units", "lattice|box", MD_UNITS, MD_INTO(Move, unit)},
    {0}};

static double steps_taken(const MdSystem *system) {
    return (double)(system->step + system->step_offset);
}

static Status define(MdFix *fix, MdSystem *system) {
    Move *move = (Move *)fix;
    move->clock.first_step = steps_taken(system);
    TRY(md_external_check_flat(system, move->vector));
    TRY(md_origins_mark(system, "fix", fix->id, "move", &move->origins));
    /* A new atom would be in this group at once, and would jump by the whole way so far. */
    if (fix->group == MD_ALL) move->origins->gives = MD_GIVES_NOTHING;
    return STATUS_OK;
}

static Status setup(MdFix *fix, MdSystem *system) {
    Move *move = (Move *)fix;
    if (steps_taken(system) > move->clock.first_step && system->timestep != move->clock.timestep)
        return BAD_INPUT("fix %s (move) cannot go on with another time step: define it again",
                         fix->id);
    move->clock.timestep = system->timestep;
    return md_origins_check(system, move->origins);
}

static void pass(MdFix *fix, MdSystem *system, bool closes, bool opens) {
    const Move *move = (Move *)fix;
    MdMoveArgs args = {
        md_motion_of(system, fix->group), system->atoms.image.lean, move->origins->values.lean,
        system->device_box.data,          .closes = closes,         .opens = opens};
    if (opens) args.motion.test = md_neighbor_test_for(fix->neighbor, system->step + closes);
    const double time = (steps_taken(system) + closes - move->clock.first_step) * system->timestep;
    const double omega = move->wiggles ? 2 * M_PI / move->period : 0;
    for (int d = 0; d < 3; d++) {
        const double size = move->vector[d].number * move->unit[d];
        args.is_free[d] = move->vector[d].is_word;
        args.offset[d] = size * (move->wiggles ? md_sin(omega * time) : time);
        args.velocity[d] = move->wiggles && size != 0 ? size * omega * md_cos(omega * time) : size;
    }
    md_move_pass(system->exec, system->atoms.count, &args);
}

static void initial_integrate(MdFix *fix, MdSystem *system) {
    pass(fix, system, false, true);
}

static void final_integrate(MdFix *fix, MdSystem *system) {
    pass(fix, system, true, false);
}

static void fused_pass(MdFix *fix, MdSystem *system) {
    pass(fix, system, true, true);
}

static void release(MdFix *fix, MdSystem *system) {
    md_atoms_remove_property(&system->atoms, ((Move *)fix)->origins);
}

const MdFixStyle md_fix_move = {.syntax = {"move", sizeof(Move), arguments, .takes_group = true},
                                .integrates = true,
                                .state = {MD_INTO(Move, clock)},
                                .define = define,
                                .setup = setup,
                                .initial_integrate = initial_integrate,
                                .final_integrate = final_integrate,
                                .release = release,
                                .can_run_ahead = true,
                                .fused_pass = fused_pass,
                                .cannot_keep_closing = true};

#endif
