/* The periodic orthogonal box, and how it is cut into one subdomain for each rank. */
#ifndef MD_DOMAIN_DOMAIN_H
#define MD_DOMAIN_DOMAIN_H

#include "comm/comm.h"
#include "portability/target.h"

#include <stdbool.h>

/* Holds the points with lo <= x < hi. */
typedef struct {
    double lo[3], hi[3];
} MdBox;

typedef struct {
    MdBox box;       /* a barostat may change it at any step; the cuts follow */
    int grid[3];     /* ranks along each axis; x varies fastest with the rank */
    int place[3];    /* this rank's coordinates in the grid */
    double *cuts[3]; /* grid + 1 fractions of the box, from 0 to 1; NULL until there is a box */
} MdDomain;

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

/* A periodic shift of (i, j, k) box lengths, each -1, 0 or 1, has the code 13 + i + 3 j + 9 k. */
enum { MD_SHIFTS = 27, MD_NO_SHIFT = 13 };

PORT_INLINE double md_box_shift(const MdBox *box, int code, int axis) {
    const int digit = (axis == 0 ? code : axis == 1 ? code / 3 : code / 9) % 3;
    return (digit - 1) * md_box_length(box, axis);
}

/* Chooses the grid of ranks that gives the subdomains the least surface, among those that match
 * the nonzero entries of `wanted`. If any rank has a weight, the box is instead cut into slabs as
 * thick as the weights, where 0 counts as 1. Collective. */
MUST_USE Status md_domain_create(MdDomain *domain, Comm *comm, MdBox box, const int wanted[3],
                                 double weight);
void md_domain_destroy(MdDomain *domain);

/* The coordinate of a boundary between subdomains. Indices beyond [0, grid] continue into the
 * periodic images. */
double md_domain_cut(const MdDomain *domain, int axis, int index);

/* Which periodic image of the box the subdomain at such an index lies in: 0 for the box itself. */
int md_domain_period(const MdDomain *domain, int axis, int index);

/* This rank's subdomain. The subdomains cover the box exactly once. */
MdBox md_domain_own(const MdDomain *domain);

/* The rank at this offset from ours in the periodic grid. */
int md_domain_neighbor(const MdDomain *domain, const int offset[3]);

#endif
