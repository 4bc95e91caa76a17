/* What thermostats and barostats share: targets that ramp, and the arrays that kernels move. */
#ifndef MD_FIX_MOTION_H
#define MD_FIX_MOTION_H

#include "md/domain/closing.h"
#include "md/fix/fix.h"
#include "md/math/sum.h"

/* A target that goes linearly from the first step of a run to its last. */
typedef struct {
    double start, stop;
} MdRamp;

double md_ramp_at(MdRamp ramp, const MdSystem *system, int64_t step);

typedef struct {
    MdPositionsLean x;
    MdVelocitiesLean v;
    MdForcesLean f;
    PortDoublesLean mass, half_kick;
    MdMembers members; /* of the fix's group */
    double timestep;
    MdDisplacementTest test; /* for a kernel that moves the atoms */
    MdClosing closing;
    int count; /* of atoms */
    bool one_mass, exact;
} MdMotion;

/* The result, which has no test, is valid until the next rebuild. */
MdMotion md_motion_of(const MdSystem *system, MdGroup group);

/* Adds up, over the ranks, whole MdSums that lie in device memory, and leaves them there. It waits
 * for the device only if the job's channel must. Collective. */
void md_motion_total(MdSystem *system, double *sums, int count);

#ifdef PORT_TARGET
/* The atom's row in `mass` and `half_kick`. */
PORT_KERNEL_INLINE int md_motion_mass_type(const MdMotion *motion, int64_t i) {
    return motion->one_mass ? 0 : MD_TYPE_OF(motion->x, i);
}

/* What half a step of an atom's force adds to one component of its velocity. */
PORT_KERNEL_INLINE double md_motion_kick(const MdMotion *motion, int64_t i, int type, int axis) {
    return PORT_AT(motion->half_kick, type) * (double)PORT_AT(motion->f, i, axis);
}

/* The element of `half_kick` for each atom of a block. */
PORT_KERNEL_INLINE PortVd md_motion_half_kicks(const MdMotion *motion, MdBlock block) {
    return md_block_look_up(motion->half_kick, motion->x, motion->one_mass, block);
}

/* The positions, velocities and forces of a block's atoms. */
typedef struct {
    PortVd x[MD_MOVED_COLUMNS], v[3], f[3];
} MdMoving;

PORT_KERNEL_INLINE MdMoving md_motion_load(const MdMotion *motion, MdBlock block) {
    MdMoving atoms;
    MD_BLOCK_LOAD(atoms.x, motion->x, block);
    MD_BLOCK_LOAD(atoms.v, motion->v, block);
    MD_BLOCK_LOAD(atoms.f, motion->f, block);
    return atoms;
}

/* Velocity Verlet for the atoms that `moves` marks with 1: the half kick that closes a step, the
 * half kick and the drift that open the next, or both. */
PORT_KERNEL_INLINE void md_motion_verlet(const MdMotion *motion, MdBlock block, MdMoving atoms,
                                         PortVd moves, bool closes, bool opens) {
    const MdOrigin origin = md_displacement_origin(&motion->test, block);
    const PortVd half_kick = md_motion_half_kicks(motion, block) * moves;
    PortVd kick[3], *x = atoms.x, *v = atoms.v;
    MD_EACH_AXIS (d) {
        kick[d] = half_kick * atoms.f[d];
        if (closes) v[d] = md_block_round(v[d] + kick[d], sizeof(MdVelocity));
    }
    md_closing_keep(&motion->closing, motion->f, block, x, v);
    if (opens) {
        MD_EACH_AXIS (d) {
            v[d] = md_block_round(v[d] + kick[d], sizeof(MdVelocity));
            x[d] = md_block_round(x[d] + motion->timestep * moves * v[d], sizeof(MdPosition));
        }
        md_displacement_check_some(&motion->test, block, origin, x, moves);
        MD_BLOCK_STORE(motion->x, block, atoms.x);
    }
    MD_BLOCK_STORE(motion->v, block, atoms.v);
}

/* A GPU takes the atoms in reverse. Its cache still holds the last atoms from the force kernel, and
 * will then hold the first ones for the next. */
PORT_KERNEL_INLINE int64_t md_motion_atom(const MdMotion *motion, int64_t index) {
    return PORT_WIDE_TEAMS ? motion->count - 1 - index : index;
}

#endif

#endif
