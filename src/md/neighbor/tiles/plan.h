/* Chooses the size and shape of the tiles. It affects speed alone. */
#ifndef MD_NEIGHBOR_TILES_PLAN_H
#define MD_NEIGHBOR_TILES_PLAN_H

#include "md/neighbor/neighbor.h"

typedef struct {
    MdCellShape shape;
    double density;  /* around a typical atom */
    int most_atoms;  /* in a tile */
    int least_tiles; /* in a column, so that every core has work */
    double height;   /* the most that a tile may have */
} MdPlan;

/* `neighbors` is the mean length of the last lists, or 0. */
MdPlan md_plan_tiles(const MdNeighbor *neighbor, int group, double neighbors);

#endif
