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
    double timestep;
    MdDisplacementTest test; /* for a kernel that moves the atoms */
    MdClosing closing;
    int count; /* of atoms */
    bool one_mass, exact;
} MdMotion;

/* The result, which has no test, is valid until the next rebuild. */
MdMotion md_motion_of(const MdSystem *system);

/* Adds up, over the ranks, sums that lie in device memory, and leaves them there as one row of
 * whole MdSums. A job of one rank leaves them as they are, and does not wait. */
void md_motion_total(MdSystem *system, MdPartialSums *sums);

#ifdef PORT_TARGET
/* The atom's row in `mass` and `half_kick`. */
PORT_KERNEL_INLINE int md_motion_mass_type(const MdMotion *motion, int64_t i) {
    return motion->one_mass ? 0 : MD_TYPE_OF(motion->x, i);
}

/* What half a step of an atom's force adds to one component of its velocity. */
PORT_KERNEL_INLINE double md_motion_kick(const MdMotion *motion, int64_t i, int type, int axis) {
    return PORT_AT(motion->half_kick, type) * (double)PORT_AT(motion->f, i, axis);
}

/* An atom in registers. Loading all of it before any store lets the loads overlap. */
typedef struct {
    double x[3], v[3], kick[3];
    MdOrigin origin;
} MdMovingAtom;

PORT_KERNEL_INLINE MdMovingAtom md_motion_load(const MdMotion *motion, int64_t i) {
    MdMovingAtom atom;
    atom.origin = md_displacement_origin(&motion->test, i);
    const int type = md_motion_mass_type(motion, i);
    PORT_UNROLL
    for (int k = 0; k < 3; k++) {
        atom.x[k] = (double)PORT_AT(motion->x, i, k);
        atom.v[k] = (double)PORT_AT(motion->v, i, k);
        atom.kick[k] = md_motion_kick(motion, i, type, k);
    }
    return atom;
}

/* A GPU takes the atoms in reverse. Its cache still holds the last atoms from the force kernel, and
 * will then hold the first ones for the next. */
PORT_KERNEL_INLINE int64_t md_motion_atom(const MdMotion *motion, int64_t index) {
    return PORT_WIDE_TEAMS ? motion->count - 1 - index : index;
}

/* Stores the velocity. If the atom has `moved`, it also tests the position and stores that. */
PORT_KERNEL_INLINE void md_motion_store(const MdMotion *motion, const MdDisplacementTest *test,
                                        int64_t i, const MdMovingAtom *atom, bool moved) {
    const double x[3] = {(double)(MdPosition)atom->x[0], (double)(MdPosition)atom->x[1],
                         (double)(MdPosition)atom->x[2]};
    if (moved) md_displacement_test_atom(test, i, atom->origin, x);
    PORT_UNROLL
    for (int k = 0; k < 3; k++) PORT_AT(motion->v, i, k) = (MdVelocity)atom->v[k];
    if (!moved) return;
    PORT_UNROLL
    for (int k = 0; k < 3; k++) PORT_AT(motion->x, i, k) = (MdPosition)x[k];
}
#endif

#endif
