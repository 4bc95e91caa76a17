/* A step opens with its first half kick and closes with its second. A fused step does the one
 * straight after the other, so it never stores the velocity with which a step closes. If the step
 * has output, the kernel keeps that velocity for the thermo sums. It takes the place of the force,
 * which has been used by then. */
#ifndef MD_DOMAIN_CLOSING_H
#define MD_DOMAIN_CLOSING_H

#include "md/domain/system.h"

#include <math.h>

typedef struct {
    bool is_kept;
    MdBox box;
} MdClosing;

static inline MdClosing md_closing_of(const MdSystem *system) {
    const MdClosing closing = {system->keeps_closing, system->domain.box};
    return closing;
}

/* The position is about to change too, so a lost atom gets a velocity of NaN to show it. */
PORT_INLINE void md_closing_keep(const MdClosing *closing, MdForcesLean f, int64_t i, int axis,
                                 double x, double v) {
    if (closing->is_kept)
        PORT_AT(f, i, axis) = (MdForce)(md_box_has_lost(&closing->box, axis, x) ? (double)NAN : v);
}

#endif
