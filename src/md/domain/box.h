/* The orthogonal box, and any other block of space with its faces along the axes. */
#ifndef MD_DOMAIN_BOX_H
#define MD_DOMAIN_BOX_H

#include "portability/target.h"

#include <math.h>
#include <stdbool.h>

/* Holds the points with lo <= x < hi. */
typedef struct {
    double lo[3], hi[3];
} MdBox;

static inline MdBox md_box_everywhere(void) {
    const MdBox box = {{-HUGE_VAL, -HUGE_VAL, -HUGE_VAL}, {HUGE_VAL, HUGE_VAL, HUGE_VAL}};
    return box;
}

PORT_INLINE double md_box_length(const MdBox *box, int axis) {
    return box->hi[axis] - box->lo[axis];
}

PORT_INLINE double md_box_volume(const MdBox *box) {
    return md_box_length(box, 0) * md_box_length(box, 1) * md_box_length(box, 2);
}

PORT_INLINE bool md_box_holds(const MdBox *box, const double x[3]) {
    return x[0] >= box->lo[0] && x[0] < box->hi[0] && x[1] >= box->lo[1] && x[1] < box->hi[1] &&
           x[2] >= box->lo[2] && x[2] < box->hi[2];
}

/* Whether a coordinate is not finite, or more than a box length outside the box. */
PORT_INLINE bool md_box_has_lost(const MdBox *box, int axis, double x) {
    const double length = md_box_length(box, axis);
    return !((x >= box->lo[axis] - length) & (x < box->hi[axis] + length));
}

/* A set of axes is an int with the bit 1 << axis for each. */
enum { MD_ALL_AXES = 7 };

PORT_INLINE bool md_axes_have(int axes, int axis) {
    return axes >> axis & 1;
}

PORT_INLINE int md_axes_count(int axes) {
    return (axes & 1) + (axes >> 1 & 1) + (axes >> 2 & 1);
}

PORT_INLINE void md_box_copy_axes(MdBox *box, const MdBox *from, int axes) {
    for (int d = 0; d < 3; d++) {
        if (!md_axes_have(axes, d)) continue;
        box->lo[d] = from->lo[d];
        box->hi[d] = from->hi[d];
    }
}

/* A periodic shift of (i, j, k) box lengths, each -1, 0 or 1, has the code 13 + i + 3 j + 9 k. */
enum { MD_SHIFTS = 27, MD_NO_SHIFT = 13 };

PORT_INLINE double md_box_shift(const MdBox *box, int code, int axis) {
    const int digit = (axis == 0 ? code : axis == 1 ? code / 3 : code / 9) % 3;
    return (digit - 1) * md_box_length(box, axis);
}

#endif
