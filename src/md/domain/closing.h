/* A step opens with its first half kick and closes with its second. A fused step does the one
 * straight after the other, so it never stores the velocity with which a step closes. If the step
 * has output, the kernel keeps that velocity for the thermo sums. It takes the place of the force,
 * which has been used by then. */
#ifndef MD_DOMAIN_CLOSING_H
#define MD_DOMAIN_CLOSING_H

#include "md/atoms/block.h"
#include "md/domain/system.h"

#include <math.h>

typedef struct {
    bool is_kept;
    MdBox box;
} MdClosing;

static inline MdClosing md_closing_of(const MdSystem *system) {
    const MdClosing closing = {system->keeps_closing, md_system_yardstick(system)};
    return closing;
}

#ifdef PORT_TARGET
/* The values, but NaN for an atom that is lost along this axis. */
PORT_KERNEL_INLINE PortVd md_nan_if_lost(const MdBox *box, int axis, PortVd x, PortVd values) {
    double position[MD_BLOCK], value[MD_BLOCK];
    port_vd_store(position, x);
    port_vd_store(value, values);
    MD_EACH_OF_BLOCK (k, MD_BLOCK)
        value[k] = md_box_has_lost(box, axis, position[k]) ? (double)NAN : value[k];
    return port_vd_load(value);
}

/* The position is about to change too, so a lost atom gets a velocity of NaN to show it. */
PORT_KERNEL_INLINE void md_closing_keep(const MdClosing *closing, MdForcesLean f, MdBlock block,
                                        const PortVd x[3], const PortVd v[3]) {
    if (!closing->is_kept) return;
    PortVd kept[3];
    MD_EACH_AXIS (d) kept[d] = md_nan_if_lost(&closing->box, d, x[d], v[d]);
    MD_BLOCK_STORE(f, block, kept);
}
#endif

#endif
