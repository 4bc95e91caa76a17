/* fix wall/lj93, wall/lj126 and wall/harmonic: flat walls with a potential. At a distance r below
 * the cutoff r_c, an atom has the energy E(r) - E(r_c), where
 *
 *     lj93:      E = epsilon (2/15 (sigma / r)^9 - (sigma / r)^3)
 *     lj126:     E = 4 epsilon ((sigma / r)^12 - (sigma / r)^6)
 *     harmonic:  E = epsilon (r - r_c)^2
 *
 * The vector has the force on each wall, in the order in which the walls were given. */
#include "md/fix/external.h"
#include "md/fix/walls.h"
#include "md/force/fault.h"

#include <inttypes.h>

typedef enum { MD_WALL_LJ93, MD_WALL_LJ126, MD_WALL_HARMONIC } MdWallKind;

typedef struct {
    double at, epsilon, sigma;
    double cutoff; /* 0 if the face has no wall */
    double shift;  /* E(r_c) */
} MdWall;

typedef struct {
    MdExternal external;
    MdWallKind kind;
    MdWall wall[MD_FACES];
    MdFaultNote behind;
} MdWallArgs;

MD_DECLARE_EXTERNAL(md_wall_push, MdWallArgs, 1 + MD_FACES);

typedef struct {
    double energy, force; /* E and -dE/dr */
} MdWallTerm;

PORT_INLINE MdWallTerm wall_term(MdWallKind kind, const MdWall *wall, double r) {
    const double ratio = wall->sigma / r, s3 = ratio * ratio * ratio, s6 = s3 * s3;
    MdWallTerm term = {(r - wall->cutoff) * (r - wall->cutoff), 2 * (wall->cutoff - r)};
    if (kind == MD_WALL_LJ93) {
        term.energy = s3 * (2.0 / 15 * s6 - 1);
        term.force = s3 * (6.0 / 5 * s6 - 3) / r;
    } else if (kind == MD_WALL_LJ126) {
        term.energy = 4 * s6 * (s6 - 1);
        term.force = 24 * s6 * (2 * s6 - 1) / r;
    }
    term.energy *= wall->epsilon;
    term.force *= wall->epsilon;
    return term;
}

#ifdef PORT_TARGET

MD_EXTERNAL(md_wall_push, i, a, terms) {
    PORT_UNROLL
    for (int face = 0; face < MD_FACES; face++) {
        const MdWall *wall = &a->wall[face];
        if (wall->cutoff == 0) continue;
        const double side = md_wall_side(face);
        const double r = side * ((double)PORT_AT(a->external.x, i, face / 2) - wall->at);
        if (!(r < wall->cutoff)) continue;
        const MdWallTerm term = wall_term(a->kind, wall, r);
        if (r <= 0) md_fault_raise(&a->behind, i, 0);
        const double force = r > 0 ? side * term.force : (double)NAN;
        terms[0] += term.energy - wall->shift;
        terms[1 + face] = -force;
        md_external_push(&a->external, i, face / 2, force);
    }
}

#else

typedef struct {
    MdExternalFix external;
    MdWalls walls;
    MdValue epsilon[MD_FACES], sigma[MD_FACES];
    double cutoff[MD_FACES];
    bool may_be_periodic;
    PortLongs behind;
    double forces[MD_FACES]; /* in the order of the output */
} Wall;

extern const MdFixStyle md_fix_wall_lj93, md_fix_wall_lj126;

// clang-format off
#define FACE(keyword, face)                                                         \
    {keyword, "coord", MD_VALUE, MD_INTO(Wall, walls.at[face]), .words = "EDGE"},   \
    {keyword, "epsilon", MD_VALUE, MD_INTO(Wall, epsilon[face])},                   \
    {keyword, "sigma", MD_VALUE, MD_INTO(Wall, sigma[face])},                       \
    {keyword, "cutoff", MD_POSITIVE, MD_INTO(Wall, cutoff[face])}
// clang-format on
static const MdArgument arguments[] = {
    MD_EACH_FACE(FACE),
    {"units", "lattice|box", MD_UNITS, MD_INTO(Wall, walls.unit)},
    {"pbc", "yes|no", MD_YES_NO, MD_INTO(Wall, may_be_periodic)},
    {"fld", .kind = MD_ONLY_NO},
    {0}};

static Status define(MdFix *fix, MdSystem *system) {
    Wall *wall = (Wall *)fix;
    return md_walls_define(&wall->walls, system, wall->may_be_periodic);
}

static Status setup(MdFix *fix, MdSystem *system) {
    md_fault_clear(&((Wall *)fix)->behind, system->exec);
    return STATUS_OK;
}

static void post_force(MdFix *fix, MdSystem *system) {
    const Wall *self = (Wall *)fix;
    MdWallArgs args = {md_external_of(fix, system),
                       .kind = fix->style == &md_fix_wall_lj93    ? MD_WALL_LJ93
                               : fix->style == &md_fix_wall_lj126 ? MD_WALL_LJ126
                                                                  : MD_WALL_HARMONIC,
                       .behind = md_fault_note_of(self->behind, system)};
    for (int face = 0; face < MD_FACES; face++) {
        MdWall *wall = &args.wall[face];
        *wall = (MdWall){md_wall_position(&self->walls, face), self->epsilon[face].number,
                         self->sigma[face].number, .cutoff = self->cutoff[face]};
        if (wall->cutoff > 0) wall->shift = wall_term(args.kind, wall, wall->cutoff).energy;
    }
    MD_LAUNCH_EXTERNAL(md_wall_push, fix, system, &args);
}

static void output(MdFix *fix, MdSystem *system, MdQuantity *quantity) {
    Wall *wall = (Wall *)fix;
    const MdValue *at = wall->walls.at;
    md_external_output(fix, system, MD_FACES, quantity);
    quantity->rows = 0;
    for (int face = 0; face < MD_FACES; face++) {
        int earlier = 0;
        for (int other = 0; other < MD_FACES; other++)
            earlier += at[other].is_given && at[other].word < at[face].word;
        if (at[face].is_given) wall->forces[earlier] = quantity->values[face];
        quantity->rows += at[face].is_given;
    }
    quantity->values = wall->forces;
}

static Status find_fault(MdFix *fix, MdSystem *system) {
    int64_t fault[MD_FAULT_ITEMS];
    if (!md_fault_find(((Wall *)fix)->behind, system, fault)) return STATUS_OK;
    return RUN_FAILED("step %" PRId64 ": atom %" PRId64 " is on or behind a wall of fix %s",
                      fault[MD_FAULT_STEP], fault[MD_FAULT_ATOM], fix->id);
}

static void release(MdFix *fix, MdSystem *system) {
    (void)system;
    PORT_DESTROY(&((Wall *)fix)->behind);
}

#define STYLE(name)                                                                            \
    {                                                                                          \
        .syntax = {name, sizeof(Wall), arguments, .takes_group = true}, .has_potential = true, \
        .acts_in_minimize = true, .define = define, .setup = setup, .post_force = post_force,  \
        .output = output, .find_fault = find_fault, .release = release, .can_run_ahead = true  \
    }

const MdFixStyle md_fix_wall_lj93 = STYLE("wall/lj93"), md_fix_wall_lj126 = STYLE("wall/lj126"),
                 md_fix_wall_harmonic = STYLE("wall/harmonic");

#endif
