/* An atom and all its neighbors must fit into one tile. A build finds out that they do not only by
 * trying ever smaller tiles, which is slow. These checks find most such inputs at once, and refuse
 * none that would fit. None of them is collective. */
#ifndef MD_NEIGHBOR_TILES_NEIGHBOR_LIMIT_H
#define MD_NEIGHBOR_TILES_NEIGHBOR_LIMIT_H

#include "md/neighbor/neighbor.h"
#include "md/neighbor/tiles/tiles.h"

enum { MD_MAX_NEIGHBORS = MD_MAX_SLOTS - MD_BANKS - 1 };

/* Fails if so many neighbors of one atom are too many. */
MUST_USE Status md_neighbor_limit_check(const MdNeighbor *neighbor, double neighbors);

/* Finds a box that is too dense as a whole, before atoms are sorted or ghosts are made. */
MUST_USE Status md_neighbor_limit_check_early(const MdNeighbor *neighbor);

/* Counts the neighbors of a few of this rank's atoms. Call it once the ghosts are there. */
MUST_USE Status md_neighbor_limit_check_sample(const MdNeighbor *neighbor);

#endif
