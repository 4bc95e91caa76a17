/* The host's side of the tiled neighbor lists, which tiles.h describes. None of these functions is
 * collective. */
#ifndef MD_NEIGHBOR_TILES_LISTS_H
#define MD_NEIGHBOR_TILES_LISTS_H

#include "comm/exchange.h"
#include "md/neighbor/neighbor.h"
#include "md/neighbor/tiles/build.h"
#include "portability/profile.h"

/* The size and shape of the tiles, which affect only the speed. */
typedef struct {
    MdCellShape shape;
    double density;  /* around a typical atom */
    int most_atoms;  /* in a tile */
    int least_tiles; /* in a column, so that every core has work */
    int axis;        /* along which a column is cut: z, or y if there is one cell along z */
    double height;   /* the most that a tile may have */
} MdPlan;

/* What the tiles do early if the halo's update is an errand. */
typedef struct {
    int split_every; /* one tile in so many is split into portions, if it is a boundary tile */
    bool hides_all;  /* the early work lasts as long as the errand */
} MdErrandPlan;

typedef struct {
    /* These five are as in MdTiles. */
    MdTileView tile;
    MdStaged staged;
    MdChunks chunks;
    MdLengths length;
    bool is_narrow;

    MdPortions portions; /* [tile][MD_OUTER or MD_INNER], if md_tiles_can_hide_halo */
    MdErrandPlan errand;

    MdPlan plan;
    int64_t report[MD_REPORT_LENGTH]; /* of the last build */
    int room[MD_NEEDS];               /* for the next build */
    double density;   /* of neighbors around a mean atom in this run's last build, or 0 */
    double skin;      /* with which reach_squared was filled */
    int group, lanes; /* MD_GROUP of the target, and the size of a team */
    PortLongs device_report;
    MdTypeTable reach_squared;
    bool reaches_differ;
} MdTileLists;

extern const MdListStyle md_tile_lists;

/* The lists for a kernel, with the present positions and box. */
MdTiles md_tile_lists_view(const MdNeighbor *neighbor);

/* For a profile: the bytes of the lists, of the staged atoms and of the positions. */
double md_tile_lists_bytes(const MdNeighbor *neighbor);

/* Whether one thread could update the halo while others compute the interior tiles. */
static inline bool md_tiles_can_hide_halo(const MdSystem *system) {
    return !system->exec->wide_teams && system->exec->threads > 1 && comm_has_peers(system->comm);
}

MdPlan md_plan_tiles(const MdNeighbor *neighbor, const MdTileLists *lists);
/* Chooses from the report of the last build, and fills in the lists' plan for an errand. */
MdHaloOverlap md_plan_overlap(const MdSystem *system, MdTileLists *lists);

/* Fails if one atom with so many neighbors does not fit into a tile. */
MUST_USE Status md_neighbor_limit_check(const MdNeighbor *neighbor, double neighbors);
/* The same for the box's mean density, before atoms are sorted or ghosts are made. */
MUST_USE Status md_neighbor_limit_check_early(const MdNeighbor *neighbor);
/* The same for a few of this rank's atoms, once the ghosts are there. */
MUST_USE Status md_neighbor_limit_check_sample(const MdNeighbor *neighbor);

#endif
