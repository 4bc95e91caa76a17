/* The kernels that cut the columns into tiles and fill their lists. They never write past the room
 * that they are given, but report what they need, so that the host can make room and try again. */
#ifndef MD_NEIGHBOR_TILES_BUILD_H
#define MD_NEIGHBOR_TILES_BUILD_H

#include "md/domain/domain.h"
#include "md/neighbor/neighbor.h"
#include "md/neighbor/tiles/tiles.h"

/* The items of a build's report. The first MD_NEEDS also index the room that it was given. */
typedef enum {
    MD_NEED_TILES,
    MD_NEED_ROWS,       /* of lists: one for each atom, and more to fill each tile's last group */
    MD_NEED_STRETCHES,  /* the most stretches of cells that a tile looks at: see stage.h */
    MD_NEED_CANDIDATES, /* the most atoms in them */
    MD_NEED_SLOTS,      /* the most in a tile */
    MD_NEED_CHUNKS,     /* of the longest list */
    MD_NEEDS,
    MD_COUNT_NEIGHBORS = MD_NEEDS,
    MD_COUNT_BOUNDARY_TILES,
    MD_COUNT_INNER_ATOMS, /* in the inner portions */
    MD_COUNT_WIDE_TILES,  /* too wide for floats */
    /* For a profile only: the entries of the lists with their dummies, the slots, and the distances
     * that the search has tested. */
    MD_COUNT_ENTRIES,
    MD_COUNT_SLOTS,
    MD_COUNT_TESTS,
    MD_REPORT_LENGTH
} MdReportItem;

typedef struct {
    MdCells cells;
    MdOriginsLean x; /* where the atoms were when they were sorted */
    MdTileViewLean tile;
    PortLongsLean report;
    int axis; /* as in MdPlan; the layers of a column lie across it */
    int columns, most_atoms, least_tiles, most_layers;
    int tile_room;
} MdCutArgs;

/* For one team, with scratch for 2 (columns + 1) ints. */
PORT_DECLARE_TEAM(md_tiles_cut, MdCutArgs);
enum { MD_CUT_LANES = 512 };

typedef struct {
    MdTiles tiles;
    MdPortionsLean portions; /* with NULL data if they are not wanted */
    MdCells cells;
    PortLongsLean report;
    MdTypeTableLean reach_squared; /* of each pair of types */
    MdExcluder excluder;           /* for the groups; excluded types have no reach */
    double reach;                  /* the longest */
    double cell_reach;             /* within which the cells of an atom's neighbors lie */
    double float_radius; /* the largest half width of a tile that mixed precision allows */
    /* A CPU lists last the pairs with r^2 > (1 - unlikely_band) reach^2, which seldom interact. */
    float unlikely_band;
    bool wraps[3];
    bool is_sheet, reaches_differ, tags_types, is_profiled;
    bool scattered; /* a tile's atoms may lie far apart, so being near their box is not enough */
    int types, most_atoms, room[MD_NEEDS];
} MdBuildArgs;

PORT_DECLARE_TEAM(md_tiles_build, MdBuildArgs);

/* --- The layout of the build's scratch. The host carves it too, to learn its size. */

typedef struct {
    MdBox box; /* around the tile's atoms */
    double center[3];
    int first_cell[3], cell_count[3]; /* the block of cells within reach of the box */
    int first_column, columns;        /* that the block meets along x */
    int32_t boundary, neighbors, longest, candidates, entries, tests; /* for the report */
} MdBuildHead;

/* The search works on points: positions as floats that count from the tile's center, in units of
 * the reach. A GPU keeps each with its square, (x, y, z, x^2 + y^2 + z^2), for a single load. */
typedef struct __attribute__((aligned(16))) {
    float at[4];
} MdPoint;

/* Owned atoms that lie side by side in the positions, or ghosts that do in the cells' `binned`. */
typedef struct {
    uint32_t first; /* coded as a staged atom */
    bool owned;
} MdStretch;

typedef PORT_SPAN(float) MdFloatSpan;
typedef PORT_SPAN(uint32_t) MdWordSpan;

enum {
    MD_MOST_SPARE = 28, /* how many list entries a GPU lane can set aside */
    MD_SLACK = 32       /* extra elements, so that a whole vector may pass the end of an array */
};

typedef struct {
    PORT_SPAN(MdBuildHead) head;
    PORT_SPAN(MdBox) group_box;
    PORT_SPAN(int32_t)
    stretch_start;                /* the first slot of each stretch, and then the number of slots */
    MdWordSpan candidates;        /* the atoms in the runs, coded as staged atoms */
    PORT_SPAN(uint16_t) own_slot; /* of each atom of the tile */
    MdFloatSpan reaches;          /* if they differ: [type][type], squared, in units of points */
    /* Only on a GPU: */
    PORT_SPAN(MdStretch) stretches; /* they reuse the ranks */
    PORT_SPAN(int32_t) ranks;       /* for each candidate, how many before it are near the tile */
    PORT_SPAN(uint16_t) spare;      /* [MD_MOST_SPARE][lane]; it reuses the candidates and ranks */
    PORT_SPAN(MdPoint) points;      /* of each slot */
    PORT_SPAN(uint8_t) types;       /* of each slot */
    /* Only on a CPU: */
    MdFloatSpan x, y, z; /* of each slot's point */
} MdBuildScratch;

PORT_INLINE MdBuildScratch md_build_carve(PortScratch *scratch, const MdBuildArgs *a, bool wide,
                                          int group) {
    const int slots = a->tiles.slot_room + MD_SLACK, candidates = a->room[MD_NEED_CANDIDATES];
    MdBuildScratch s;
    PORT_CARVE(scratch, s.head, "build head", 1);
    port_scratch_align(scratch, PORT_SCRATCH_ALIGNMENT);
    PortScratch reused = *scratch;
    PORT_CARVE(&reused, s.spare, "spare entries", wide ? MD_MOST_SPARE * MD_MAX_LANES : 0);
    PORT_CARVE(scratch, s.candidates, "candidates", candidates);
    PortScratch before_ranks = *scratch;
    PORT_CARVE(&before_ranks, s.stretches, "stretches", wide ? a->room[MD_NEED_STRETCHES] : 0);
    PORT_CARVE(scratch, s.ranks, "ranks of candidates", wide ? candidates + 1 : 0);
    if (scratch->bytes < reused.bytes) scratch->bytes = reused.bytes;
    if (scratch->bytes < before_ranks.bytes) scratch->bytes = before_ranks.bytes;
    PORT_CARVE(scratch, s.points, "points", wide ? slots : 0);
    PORT_CARVE(scratch, s.x, "x of points", wide ? 0 : slots);
    PORT_CARVE(scratch, s.y, "y of points", wide ? 0 : slots);
    PORT_CARVE(scratch, s.z, "z of points", wide ? 0 : slots);
    PORT_CARVE(scratch, s.types, "types of slots", wide ? slots : 0);
    PORT_CARVE(scratch, s.reaches, "reaches of points",
               a->reaches_differ ? a->types * a->types + MD_SLACK : 0);
    PORT_CARVE(scratch, s.group_box, "boxes of groups", (unsigned)a->most_atoms / group + 1);
    PORT_CARVE(scratch, s.stretch_start, "stretch starts", a->room[MD_NEED_STRETCHES] + 1);
    PORT_CARVE(scratch, s.own_slot, "slots of own atoms", a->most_atoms + 1);
    return s;
}

/* What a CPU carves after that, to search the slots near one group of atoms: see build_simd.h. */
typedef struct {
    PORT_SPAN(uint16_t) slot_entry; /* the list entry of every slot of the tile */
    MdFloatSpan slot_type;          /* and its type, if reaches differ */
    MdWordSpan sifted; /* a vector's first slot times 2^16, plus a bit for each that is nearby */
    /* For each nearby slot: its entry, its point, that type, and the point's square less the
     * squared reach. */
    PORT_SPAN(uint16_t) entry;
    MdFloatSpan at[3], type, excess;
    MdWordSpan near[2][2];    /* [atom of two][likely, unlikely][vector]: a bit for each neighbor */
    PORT_SPAN(uint16_t) hits; /* [atom][hits_apart]: the lists before they are interleaved */
    size_t hits_apart;
    int count; /* of nearby slots */
    int found; /* the one among them that held the last own atom */
} MdSearch;

PORT_INLINE MdSearch md_search_carve(PortScratch *scratch, const MdBuildArgs *a) {
    const int slots = a->tiles.slot_room + MD_SLACK;
    MdSearch s;
    port_scratch_align(scratch, PORT_SCRATCH_ALIGNMENT);
    PORT_UNROLL
    for (int d = 0; d < 3; d++) PORT_CARVE(scratch, s.at[d], "nearby points", slots);
    PORT_CARVE(scratch, s.type, "nearby types", a->reaches_differ ? slots : 0);
    PORT_CARVE(scratch, s.slot_type, "types of slots", a->reaches_differ ? slots : 0);
    PORT_CARVE(scratch, s.excess, "nearby squares", slots);
    PORT_UNROLL
    for (int k = 0; k < 4; k++) PORT_CARVE(scratch, s.near[k / 2][k % 2], "neighbor bits", slots);
    PORT_CARVE(scratch, s.sifted, "vectors with nearby slots", slots);
    PORT_CARVE(scratch, s.entry, "nearby entries", slots);
    PORT_CARVE(scratch, s.slot_entry, "entries of slots", slots);
    /* A list that is too long runs into the next. The build then reports it, and is repeated. */
    s.hits_apart = (size_t)a->tiles.chunk_room * MD_CHUNK + MD_SLACK;
    PORT_CARVE(scratch, s.hits, "lists of a group", MD_SIMD_GROUP * s.hits_apart + slots);
    s.count = s.found = 0;
    return s;
}

#endif
