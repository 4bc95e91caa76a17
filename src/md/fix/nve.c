/* fix nve: velocity Verlet (Swope et al., J. Chem. Phys. 76, 637), which conserves the energy. A
 * step of length dt is a half kick, a drift, the forces, and another half kick:
 *
 *     v += dt / 2 * f / m;    x += dt * v;    f = F(x);    v += dt / 2 * f / m
 *
 * MdSystem.half_kick holds dt / 2m, with the factor that the script's units need. */
#include "md/fix/fix.h"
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

static void initial_integrate(MdFix *fix, MdSystem *system) {
    (void)fix;
    launch(system, md_nve_kick_drift, system->options.engine->kick_drift);
}

static void final_integrate(MdFix *fix, MdSystem *system) {
    (void)fix;
    launch(system, md_nve_kick, system->options.engine->kick);
}

const MdFixStyle md_fix_nve = {.syntax = {"nve", .size = sizeof(MdFix)},
                               .integrates = true,
                               .initial_integrate = initial_integrate,
                               .final_integrate = final_integrate,
                               .is_plain_verlet = true,
                               .can_run_ahead = true};

#endif
