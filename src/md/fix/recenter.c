/* fix recenter: after each drift, shifts atoms so that the group's centre of mass is back at a
 * given point. The velocities stay as they are. Its outputs are the length and the components of
 * the last shift. */
#include "md/compute/group_sums.h"
#include "md/fix/motion.h"
#include "md/math/vector.h"
#include "portability/kernel.h"

/* What is kept in device memory. */
typedef struct {
    MdCenterSums center;
    double shift[3];
} MdRecenterState;

typedef struct {
    MdPositionsLean x;
    MdMembers shifted;
    int count;
    MdRecenterState *state;
    const MdBox *box; /* in device memory */
    double target[3];
    bool holds[3], is_fraction[3];
} MdRecenterArgs;

/* For at least one index, so that a rank without atoms keeps the shift too. */
PORT_DECLARE_FOR(md_recenter_shift, MdRecenterArgs);

#ifdef PORT_TARGET

PORT_FOR(md_recenter_shift, i, a) {
    const MdSum *sum = a->state->center.sum;
    MD_EACH_AXIS (d) {
        if (!a->holds[d]) continue;
        const double target = a->is_fraction[d]
                                  ? a->box->lo[d] + a->target[d] * md_box_length(a->box, d)
                                  : a->target[d];
        const double shift = target - md_sum_value(&sum[d]) / md_sum_value(&sum[MD_CENTER_MASS]);
        if (i == 0) a->state->shift[d] = shift;
        if (i < a->count && md_is_member(&a->shifted, i)) PORT_AT(a->x, i, d) += (MdPosition)shift;
    }
}

#else

enum { LATTICE, BOX, FRACTION }; /* the units */
enum { FREE, INITIAL };          /* the words that may stand for a coordinate */

typedef struct {
    MdFix fix;
    MdValue target[3];
    MdGroup shifted;
    bool has_shifted;
    int units;
    double spacing[3], initial[3], shift[3];
    PortDoubles state; /* an MdRecenterState */
} Recenter;

#define INTO(member) MD_INTO(Recenter, member)
static const MdArgument arguments[] = {
    {NULL, "x", MD_CONSTANT, INTO(target[0]), .words = "NULL INIT"},
    {NULL, "y", MD_CONSTANT, INTO(target[1]), .words = "NULL INIT"},
    {NULL, "z", MD_CONSTANT, INTO(target[2]), .words = "NULL INIT"},
    {NULL, NULL, MD_SPACING, INTO(spacing)},
    {"shift", NULL, MD_FLAG, INTO(has_shifted)},
    {"shift", "group-ID", MD_GROUP_ID, INTO(shifted)},
    {"units", "units", MD_CHOICE, INTO(units), .words = "lattice box fraction"},
    {0}};

static Status setup(MdFix *fix, MdSystem *system) {
    Recenter *recenter = (Recenter *)fix;
    if (md_group_center(system, md_subset_of(fix->group), MD_CENTER_POSITION, recenter->initial) ==
        0)
        return BAD_INPUT("fix %s (recenter): its group has no atoms", fix->id);
    if (!recenter->state.data)
        PORT_CREATE(system->exec, &recenter->state, "recentering",
                    sizeof(MdRecenterState) / sizeof(double));
    return STATUS_OK;
}

static void post_integrate(MdFix *fix, MdSystem *system) {
    const Recenter *recenter = (Recenter *)fix;
    const MdAtoms *atoms = &system->atoms;
    MdRecenterArgs args = {
        atoms->x.lean, md_members_of(atoms, recenter->has_shifted ? recenter->shifted : fix->group),
        atoms->count, recenter->state.any.data, .box = system->device_box.data};
    for (int d = 0; d < md_space_dimensions(&system->domain.space); d++) {
        const MdValue *target = &recenter->target[d];
        const double unit = recenter->units == LATTICE ? recenter->spacing[d] : 1;
        args.holds[d] = !target->is_word || target->choice == INITIAL;
        args.is_fraction[d] = !target->is_word && recenter->units == FRACTION;
        args.target[d] = target->is_word ? recenter->initial[d] : target->number * unit;
    }
    md_group_sum_positions(system, fix->group, &args.state->center);
    md_motion_total(system, recenter->state.data, MD_CENTER_SUMS);
    md_recenter_shift(system->exec, atoms->count ? atoms->count : 1, &args);
}

static void output(MdFix *fix, MdSystem *system, MdQuantity *quantity) {
    static const bool extensive[3] = {true, true, true};
    Recenter *recenter = (Recenter *)fix;
    const MdRecenterState *state = recenter->state.any.data;
    if (state) port_copy_bytes(system->exec, recenter->shift, state->shift, sizeof state->shift);
    *quantity = (MdQuantity){.has_scalar = true,
                             .scalar_is_extensive = true,
                             .scalar = sqrt(md_vector_dot(recenter->shift, recenter->shift)),
                             .rows = 3,
                             .extensive = extensive,
                             .values = recenter->shift};
}

static void release(MdFix *fix, MdSystem *system) {
    (void)system;
    PORT_DESTROY(&((Recenter *)fix)->state);
}

const MdFixStyle md_fix_recenter = {
    .syntax = {"recenter", sizeof(Recenter), arguments, .takes_group = true},
    .setup = setup,
    .post_integrate = post_integrate,
    .output = output,
    .release = release,
    .can_run_ahead = true};

#endif
