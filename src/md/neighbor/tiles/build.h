/* The kernels that cut the columns into tiles and fill their lists. They never write past the room
 * they are given, but report what they would need, so that the host can make room and try again. */
#ifndef MD_NEIGHBOR_TILES_BUILD_H
#define MD_NEIGHBOR_TILES_BUILD_H

#include "md/neighbor/cells.h"
#include "md/neighbor/tiles/tiles.h"

typedef enum {
    MD_NEED_TILES,
    MD_NEED_ROWS,
    MD_NEED_RUNS,       /* the most rows of cells that a tile looks at */
    MD_NEED_CANDIDATES, /* the most atoms in those cells */
    MD_NEED_SLOTS,      /* the most in a tile */
    MD_NEED_LENGTH,     /* of the longest list */
    MD_COUNT_NEIGHBORS,
    MD_COUNT_BOUNDARY_TILES,
    MD_COUNT_WIDE_TILES, /* too wide for floats */
    MD_REPORT_LENGTH
} MdReportItem;

typedef struct {
    MdCells cells;
    MdPositions x;
    MdTileView tile;
    PortLongs
        column_start; /* tiles in the upper half and rows in the lower, to scan both at once */
    PortLongs report;
    int columns, most_atoms, least_tiles, most_layers;
    int tile_room, row_room;
} MdCutArgs;

PORT_DECLARE_FOR(md_tiles_count_in_column, MdCutArgs);
PORT_DECLARE_FOR(md_tiles_cut_column, MdCutArgs);

/* Where the build keeps things in its scratch, in bytes. */
typedef struct {
    int bounds, run_start, candidates, ranks, own_slot, points, types, search, size;
} MdBuildScratch;

typedef struct {
    MdTiles tiles;
    MdCells cells;
    PortLongs report;
    PortDoubles reach_squared; /* [type][MD_MAX_TYPES] */
    double reach;              /* the longest */
    double float_radius;       /* the largest tile that mixed precision allows */
    float unlikely_band; /* on a CPU, pairs this near the squared reach go last; as a part of it */
    bool wraps[3];
    bool reaches_differ, tags_types;
    bool scattered; /* a tile's atoms may lie far apart, so that its box says little */
    int run_room, candidate_room, row_room;
    MdBuildScratch scratch;
} MdBuildArgs;

PORT_DECLARE_TEAM(md_tiles_build, MdBuildArgs);

/* The scratch starts with this. */
typedef struct {
    double lo[3], hi[3], center[3]; /* of the tile's atoms */
    int first_cell[3], cell_count[3];
    int32_t boundary, neighbors, longest;
    int32_t candidates;
} MdBuildHead;

/* How many entries a lane can set aside. They take the place of the candidates and their ranks. */
enum { MD_MOST_SPARE = 28 };

/* The SIMD search keeps so many bytes for each slot, and then a group's lists. Each list, and each
 * array of slots, has some slack. */
enum {
    MD_SEARCH_BYTES = 4 * sizeof(float) + 4 * sizeof(uint32_t) + 3 * sizeof(uint16_t),
    MD_SLOT_SLACK = 32
};

#endif
