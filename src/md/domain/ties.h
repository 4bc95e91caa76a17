/* A plane of a lattice can hold more atoms than a balanced cut may be wrong by. So where atoms are
 * sorted onto the two sides of a cut, each counts as displaced by a tiny amount that depends on its
 * id. A cut can then divide a plane. An atom may thus lie outside its subdomain, but by little more
 * than rounding. */
#ifndef MD_DOMAIN_TIES_H
#define MD_DOMAIN_TIES_H

#include "md/domain/system.h"

/* The largest such displacement. */
static inline double md_tie_width(const MdSystem *system, int axis) {
    return fmin(0x1p-40 * md_box_length(&system->domain.box, axis), 1e-9 * system->units.skin);
}

/* The id times the root of 2 or of 3, or the golden ratio, spreads the atoms evenly over the width.
 * The constants are the fractions of those numbers, in 64 bits. */
PORT_INLINE MdPosition md_tie_break(MdPosition x, int64_t id, int axis, double width) {
    const uint64_t turn = axis == 0   ? 0x6a09e667f3bcc909
                          : axis == 1 ? 0xbb67ae8584caa73b
                                      : 0x9e3779b97f4a7c15;
    return x + (MdPosition)(width * 0x1p-32 * (double)(turn * (uint64_t)id >> 32));
}

#endif
