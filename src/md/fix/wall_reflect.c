/* fix wall/reflect: an atom that has passed a wall is put back as its mirror image, and the
 * component of its velocity across the wall changes sign. */
#include "md/fix/walls.h"
#include "portability/kernel.h"

typedef struct {
    MdPositionsLean x;
    MdVelocitiesLean v;
    MdMembers members;
    double at[MD_FACES]; /* infinitely far out where there is no wall */
} MdReflectArgs;

PORT_DECLARE_FOR(md_wall_reflect, MdReflectArgs);

#ifdef PORT_TARGET

PORT_FOR(md_wall_reflect, i, a) {
    PORT_UNROLL
    for (int face = 0; face < MD_FACES; face++) {
        const int d = face / 2;
        const double beyond = a->at[face] - (double)PORT_AT(a->x, i, d);
        if (!(md_wall_side(face) * beyond > 0 && md_is_member(&a->members, i))) continue;
        PORT_AT(a->x, i, d) = (MdPosition)(a->at[face] + beyond);
        PORT_AT(a->v, i, d) = -PORT_AT(a->v, i, d);
    }
}

#else

typedef struct {
    MdFix fix;
    MdWalls walls;
} Reflect;

#define FACE(keyword, face) \
    { keyword, "coord", MD_VALUE, MD_INTO(Reflect, walls.at[face]), .words = "EDGE" }
static const MdArgument arguments[] = {
    MD_EACH_FACE(FACE), {"units", "lattice|box", MD_UNITS, MD_INTO(Reflect, walls.unit)}, {0}};

static Status define(MdFix *fix, MdSystem *system) {
    return md_walls_define(&((Reflect *)fix)->walls, system, false);
}

static void post_integrate(MdFix *fix, MdSystem *system) {
    const MdWalls *walls = &((Reflect *)fix)->walls;
    const MdAtoms *atoms = &system->atoms;
    MdReflectArgs args = {atoms->x.lean, atoms->v.lean,
                          .members = md_members_of(atoms, fix->group)};
    for (int face = 0; face < MD_FACES; face++)
        args.at[face] = walls->at[face].is_given ? md_wall_position(walls, face)
                                                 : -md_wall_side(face) * HUGE_VAL;
    md_wall_reflect(system->exec, atoms->count, &args);
}

const MdFixStyle md_fix_wall_reflect = {
    .syntax = {"wall/reflect", sizeof(Reflect), arguments, .takes_group = true},
    .define = define,
    .post_integrate = post_integrate,
    .can_run_ahead = true};

#endif
