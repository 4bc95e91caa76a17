/* The tiled neighbor lists as the host sees them: what it keeps between a build and the steps that
 * follow. tiles.h describes the lists themselves. */
#ifndef MD_NEIGHBOR_TILES_LISTS_H
#define MD_NEIGHBOR_TILES_LISTS_H

#include "md/neighbor/neighbor.h"
#include "md/neighbor/tiles/build.h"
#include "md/neighbor/tiles/plan.h"

typedef struct {
    MdTiles tiles;
    MdPlan plan;
    int64_t report[MD_REPORT_LENGTH]; /* of the last build */
    double neighbors;                 /* for each atom, in the last build */
    int group, lanes;

    int tile_room, row_room, run_room, candidate_room;
    PortLongs column_start, device_report;
    PortDoubles reach_squared;
    bool reaches_differ;
} MdTileLists;

extern const MdListStyle md_tile_lists;

/* The lists, with the present positions and box. */
MdTiles md_tile_lists_view(const MdNeighbor *neighbor);

#endif
