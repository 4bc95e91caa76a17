/* What thermostats and barostats share: targets that ramp, and the arrays that kernels move. */
#ifndef MD_FIX_MOTION_H
#define MD_FIX_MOTION_H

#include "md/fix/fix.h"
#include "md/math/sum.h"

/* A target that goes linearly from the first step of a run to its last. */
typedef struct {
    double start, stop;
} MdRamp;

double md_ramp_at(MdRamp ramp, const MdSystem *system, int64_t step);

typedef struct {
    MdPositions x;
    MdVelocities v;
    MdForces f;
    PortDoubles mass, half_kick;
    double timestep;
    bool one_mass; /* so that a pass over the velocities need not fetch the positions for types */
    bool exact;
} MdMotion;

/* The result is valid until the next rebuild. */
MdMotion md_motion_of(const MdSystem *system);

/* Adds up, over the ranks, sums that lie in device memory. A job of one rank does not wait for
 * them. */
void md_motion_total(MdSystem *system, MdSum *sums, int count);

/* The atom's row in `mass` and `half_kick`. */
PORT_INLINE int md_motion_mass_type(const MdMotion *motion, int64_t i) {
    return motion->one_mass ? 0 : MD_TYPE_OF(motion->x, i);
}

/* What half a step of an atom's force adds to one component of its velocity. */
PORT_INLINE double md_motion_kick(const MdMotion *motion, int64_t i, int type, int axis) {
    return PORT_AT(motion->half_kick, type) * (double)PORT_AT(motion->f, i, axis);
}

/* An atom in registers. Loading all of it before any store lets the loads overlap. */
typedef struct {
    double x[3], v[3], kick[3];
    int type;
} MdMovingAtom;

PORT_INLINE MdMovingAtom md_motion_load(const MdMotion *motion, int64_t i) {
    MdMovingAtom atom;
    atom.type = MD_TYPE_OF(motion->x, i);
    PORT_UNROLL
    for (int k = 0; k < 3; k++) {
        atom.x[k] = (double)PORT_AT(motion->x, i, k);
        atom.v[k] = (double)PORT_AT(motion->v, i, k);
        atom.kick[k] = md_motion_kick(motion, i, atom.type, k);
    }
    return atom;
}

/* Stores the velocity, and the position if it has `moved`. */
PORT_INLINE void md_motion_store(const MdMotion *motion, int64_t i, const MdMovingAtom *atom,
                                 bool moved) {
    PORT_UNROLL
    for (int k = 0; k < 3; k++) PORT_AT(motion->v, i, k) = (MdVelocity)atom->v[k];
    if (!moved) return;
    PORT_UNROLL
    for (int k = 0; k < 3; k++) PORT_AT(motion->x, i, k) = (MdPosition)atom->x[k];
}

#endif
