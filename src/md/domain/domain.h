/* How the box is cut into one subdomain for each rank.
 *
 * A first cut divides the box in two, and gives the lower ranks the lower part. Each part is cut
 * again in the same way, until it has one rank. So the cuts form a binary tree, whose leaves are
 * the subdomains. A regular grid is one such tree, and balance.h makes others. Every rank holds the
 * whole tree, and only md_domain_create is collective. */
#ifndef MD_DOMAIN_DOMAIN_H
#define MD_DOMAIN_DOMAIN_H

#include "comm/comm.h"
#include "md/domain/space.h"

typedef struct {
    double at; /* as a fraction of the box, so that it follows a barostat */
    int axis;
    int below; /* how many ranks the lower part gets */
} MdCut;

/* A node of the tree: a part of the box, and the ranks that share it. */
typedef struct {
    int first, ranks;
    int cut;         /* the index of the one that divides it, if it has several ranks */
    MdBox fractions; /* of the box */
} MdPart;

typedef struct {
    MdBox box; /* a barostat may change it at any step */
    MdSpace space;
    MdBox given_box;     /* as the script last set it: an m face never moves inside this */
    double clearance[3]; /* between a shrink-wrapped face and the outermost atom */
    int rank, ranks;
    double *shares; /* for each rank, and one more: the share of the atoms due to the lower ranks */

    /* The grid from which the cuts start. x varies fastest with the rank. */
    int grid[3];
    double *planes[3];  /* grid + 1 fractions, from 0 to 1 */
    bool is_grid_given; /* by the user, so that balancing must keep it */
    bool spares_axes;   /* it was chosen for lists that need no ghosts along an uncut axis */

    /* ranks - 1 cuts. Each is followed by those of its lower part, and then by those of the upper.
     */
    MdCut *cuts;
    bool are_cuts_given; /* by the user, so that they do not follow the atoms by default */
    /* What md_domain_set_cuts works out from them. */
    MdBox own;          /* this rank's fractions */
    int depth;          /* the most cuts that lead to one subdomain */
    double thinnest[3]; /* the least fraction that a subdomain spans; 1 if the axis is not cut */
} MdDomain;

/* Cuts the box into the grid that gives the subdomains the least surface, among those that match
 * the nonzero entries of `wanted`. If the lists wrap around the box, an axis that is not cut adds
 * none. If any rank has a weight, the box is instead cut into slabs as thick as the weights, where
 * 0 counts as 1. */
MUST_USE Status md_domain_create(MdDomain *domain, Comm *comm, MdBox box, MdSpace space,
                                 const int wanted[3], double weight, bool wraps);
void md_domain_destroy(MdDomain *domain);

/* Fails if the boundaries do not suit the number of dimensions. */
MUST_USE Status md_space_check(const MdSpace *space);

/* Takes a box that the script gives, and keeps the cuts. As in LAMMPS, the clearance is 1e-4 of its
 * lengths, and each s face starts that much further out. */
MUST_USE Status md_domain_set_box(MdDomain *domain, MdBox box);

/* The cuts that make a grid with these planes, in new memory. */
MdCut *md_cuts_of_grid(const int grid[3], double *const planes[3]);
/* Changes to the grid that has the least surface when all faces count, which is the one that LAMMPS
 * scripts expect. It does not change the cuts. */
void md_domain_take_usual_grid(MdDomain *domain);
/* Spaces the planes along an axis as they are at the start. It does not change the cuts. */
void md_domain_space_evenly(MdDomain *domain, int axis);
/* Takes the cuts over. The atoms must then migrate. */
void md_domain_set_cuts(MdDomain *domain, MdCut *cuts);

/* The root of a tree, and one of the two parts into which a part is cut. */
MdPart md_part_whole(int ranks);
MdPart md_part_half(MdPart part, const MdCut *cuts, bool upper);

/* The coordinate at a fraction of the box, which may lie in a periodic image. */
double md_domain_coordinate(const MdDomain *domain, int axis, double fraction);

/* This rank's subdomain. The subdomains cover the box exactly once. */
MdBox md_domain_own(const MdDomain *domain);

/* Where the atoms belong to a part with these fractions of the box. Beyond an open face of the box,
 * that has no end. */
MdBox md_domain_territory(const MdDomain *domain, const MdBox *fractions);

static inline double md_domain_own_share(const MdDomain *domain) {
    return domain->shares[domain->rank + 1] - domain->shares[domain->rank];
}

static inline bool md_domain_is_cut(const MdDomain *domain, int axis) {
    return domain->thinnest[axis] < 1;
}

/* Whether anything that atoms interact with lies beyond a subdomain along this axis. */
static inline bool md_domain_has_beyond(const MdDomain *domain, int axis) {
    return md_space_is_periodic(&domain->space, axis) || md_domain_is_cut(domain, axis);
}

/* `wraps` marks the axes along which the caller finds the periodic images by itself. */
static inline bool md_domain_has_ghosts(const MdDomain *domain, const bool wraps[3], int axis) {
    return !wraps[axis] && md_domain_has_beyond(domain, axis);
}

#endif
