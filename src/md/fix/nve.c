/* fix nve: velocity Verlet (Swope et al., J. Chem. Phys. 76, 637), which conserves the energy. A
 * step of length dt is a half kick, a drift, the forces, and another half kick:
 *
 *     v += dt / 2 * f / m;    x += dt * v;    f = F(x);    v += dt / 2 * f / m
 *
 * MdSystem.half_kick holds dt / 2m, with the factor that the script's units need. */
#include "md/fix/motion.h"
#include "md/force/engine.h"
#include "portability/kernel.h"

/* Lean views are just a pointer and strides. A GPU starts a kernel sooner if its arguments are few.
 */
typedef struct {
    MdPositionsLean x;
    MdVelocitiesLean v;
    MdForcesLean f;
    PortDoublesLean half_kick; /* for each type */
    double timestep;
} MdNveArgs;

PORT_DECLARE_FOR(md_nve_kick_drift, MdNveArgs);
PORT_DECLARE_FOR(md_nve_kick, MdNveArgs);

/* The same for a group, and for a step that is fused with the next. */
typedef struct {
    MdMotion motion;
    bool closes, opens;
} MdNvePassArgs;

PORT_DECLARE_FOR(md_nve_pass, MdNvePassArgs);

#ifdef PORT_TARGET

/* All loads come before the stores, since a compiler cannot know that the views do not overlap. */
PORT_KERNEL_INLINE void advance(const MdNveArgs *a, int64_t i, bool drifts) {
    const MdVelocity half_kick = (MdVelocity)PORT_AT(a->half_kick, MD_TYPE_OF(a->x, i));
    MdVelocity v[3];
    MdPosition x[3];
    PORT_UNROLL
    for (int d = 0; d < 3; d++) {
        v[d] = PORT_AT(a->v, i, d) + half_kick * (MdVelocity)PORT_AT(a->f, i, d);
        x[d] = PORT_AT(a->x, i, d) + (MdPosition)a->timestep * (MdPosition)v[d];
    }
    PORT_UNROLL
    for (int d = 0; d < 3; d++) PORT_AT(a->v, i, d) = v[d];
    if (!drifts) return;
    PORT_UNROLL
    for (int d = 0; d < 3; d++) PORT_AT(a->x, i, d) = x[d];
}

PORT_FOR(md_nve_kick_drift, i, a) {
    advance(a, i, true);
}

PORT_FOR(md_nve_kick, i, a) {
    advance(a, i, false);
}

PORT_KERNEL_INLINE void pass_block(const MdNvePassArgs *a, MdBlock block) {
    const PortVd moves = md_block_members(&a->motion.members, block);
    if (md_block_any(moves))
        md_motion_verlet(&a->motion, block, md_motion_load(&a->motion, block), moves, a->closes,
                         a->opens);
}

PORT_FOR(md_nve_pass, index, a) {
    const int64_t i = md_motion_atom(&a->motion, index);
    MD_AT_BLOCK(i, a->motion.count, pass_block, a);
}

#else

/* The ref and native engines bring hand-written loops, `own`, for the timing tables to compare with
 * these kernels. */
static void launch(MdSystem *system, void (*kernel)(PortExec *, int64_t, const MdNveArgs *),
                   void (*own)(MdSystem *)) {
    const MdAtoms *atoms = &system->atoms;
    const MdNveArgs args = {atoms->x.lean, atoms->v.lean, atoms->f.lean, system->half_kick.lean,
                            system->timestep};
    if (own)
        own(system);
    else
        kernel(system->exec, atoms->count, &args);
}

static void pass(MdFix *fix, MdSystem *system, bool closes, bool opens) {
    MdNvePassArgs args = {md_motion_of(system, fix->group), closes, opens};
    if (opens) args.motion.test = md_neighbor_test_for(fix->neighbor, system->step + closes);
    md_nve_pass(system->exec, system->atoms.count, &args);
}

static void initial_integrate(MdFix *fix, MdSystem *system) {
    if (fix->group == MD_ALL)
        launch(system, md_nve_kick_drift, system->options.engine->kick_drift);
    else
        pass(fix, system, false, true);
}

static void final_integrate(MdFix *fix, MdSystem *system) {
    if (fix->group == MD_ALL)
        launch(system, md_nve_kick, system->options.engine->kick);
    else
        pass(fix, system, true, false);
}

static void fused_pass(MdFix *fix, MdSystem *system) {
    pass(fix, system, true, true);
}

const MdFixStyle md_fix_nve = {.syntax = {"nve", .size = sizeof(MdFix), .takes_group = true},
                               .integrates = true,
                               .initial_integrate = initial_integrate,
                               .final_integrate = final_integrate,
                               .is_plain_verlet = true,
                               .can_run_ahead = true,
                               .fused_pass = fused_pass};

#endif
