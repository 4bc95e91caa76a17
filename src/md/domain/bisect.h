/* Places cuts so that each part of the box gets its share of the atoms: recursive coordinate
 * bisection (Berger and Bokhari, IEEE Trans. Comput. C-36, 570). */
#ifndef MD_DOMAIN_BISECT_H
#define MD_DOMAIN_BISECT_H

#include "md/domain/system.h"

typedef struct {
    MdCut *cuts; /* a tree as domain.h has it */
    int parts;   /* its leaves, each of which stands for ranks / parts consecutive ranks */
    /* Each cut halves its part's ranks, along the axis that suits the atoms. Otherwise the cuts
     * keep their axes and their ranks, and only move. */
    bool chooses_axes;
    double width; /* of the halo, roughly */
} MdBisection;

/* Fills in the cuts, for atoms that lie in the box but on any rank. They depend on nothing but the
 * positions. Returns how often it has counted the atoms. Collective. */
int md_bisect(const MdBisection *bisection, MdSystem *system);

#endif
