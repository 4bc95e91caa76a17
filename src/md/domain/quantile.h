/* Finds where to cut a part of the box so that a given share of its atoms lies below the cut. */
#ifndef MD_DOMAIN_QUANTILE_H
#define MD_DOMAIN_QUANTILE_H

#include "md/domain/system.h"

enum { MD_ANY_AXIS = -1 };

typedef struct {
    MdPart part; /* all the atoms of its ranks count, and the cut falls within its fractions */
    double share;
    int axis;     /* with MD_ANY_AXIS, the one that gives the best balance and the fewest ghosts */
    double width; /* of the halo, roughly */
} MdQuantile;

/* Sets the cut's axis and place, which depend on nothing but the atoms' positions and ids. Returns
 * how often it has counted the atoms. All of the part's ranks call it, and no others. */
int md_quantile_find(const MdQuantile *quantile, MdSystem *system, MdCut *cut);

#endif
