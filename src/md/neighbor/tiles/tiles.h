/* The tuned engine's neighbor lists, and the accessors that know their layout in memory.
 *
 * A tile is a run of consecutive atoms in one column of cells, and so a compact block of space. One
 * team works on it. At each step the team first stages every atom within reach of the tile: it
 * copies the atom's position, with any periodic shift, into a numbered slot of its scratch. The
 * lists hold 16-bit slot numbers in place of atom indices. So they are small, and every neighbor is
 * read from on-chip memory. docs/kernels.md follows a tile through a step. */
#ifndef MD_NEIGHBOR_TILES_TILES_H
#define MD_NEIGHBOR_TILES_TILES_H

#include "md/atoms/atoms.h"
#include "md/domain/domain.h"
#include "portability/kernel.h"

#include <stdbool.h>

enum {
    /* A GPU's shared memory serves 16 doubles at once, one from each bank. Slot s is in bank s
     * % 16. The first 16 slots hold dummy atoms, too far away to interact, which pad the lists. */
    MD_BANKS = 16,
    MD_MAX_SLOTS = 1 << 14,
    MD_MAX_NARROW_SLOTS = 1 << 12,
    /* A list entry is a slot times 4, which is nearly a byte offset. If the lists tag types, the
     * neighbor's type is added to it. */
    MD_ENTRY_STEP = 4,
    MD_CHUNK = 8,        /* the entries in an MdChunk */
    MD_LEAST_CHUNKS = 2, /* every list has room for these, so they can be prefetched at once */
    /* A staged atom is 32 bits: its row in the positions, and from this bit up the code of its
     * periodic shift. */
    MD_SHIFT_BIT = 27,
    MD_SIMD_GROUP = 16, /* MD_GROUP on a CPU */
    MD_MAX_LANES = 320, /* of a team that has one lane for each atom */
    /* Where tiles are few, each atom's list is split into parts, and each part gets a lane. */
    MD_MAX_PARTS = 8,
    MD_MAX_SPLIT_LANES = 640
};

/* Defines a team kernel whose lanes get at most 64, 80 or 96 registers each on a GPU. */
#define MD_TILE_KERNEL(name, registers, team, a) \
    PORT_TEAM_BOUNDED(name, 512 / (registers)*128, 1, team, a)

typedef struct {
    int first, count; /* its atoms */
    int row;          /* of its first atom's list; a multiple of MD_GROUP */
    int slots;        /* how many it fills, with the dummies */
    bool boundary;    /* it stages a ghost, and so must wait for the halo */
    double center[4]; /* the fourth is 0 */
} MdTile;

/* Some of a tile's groups, and the slots that their lists need. A CPU's tile has two portions. The
 * inner one holds the groups that are out of reach of the halo, and the outer one holds the rest.
 */
enum { MD_OUTER, MD_INNER, MD_MAX_SIMD_ATOMS = 1536 };
typedef struct {
    int atoms;
    int first_slot, end_slot;
    uint8_t group[MD_MAX_SIMD_ATOMS / MD_SIMD_GROUP]; /* in order, so only the last may be short */
} MdPortion;

/* Eight entries of one atom's list: what a GPU lane loads at once. */
typedef union __attribute__((aligned(16))) {
    uint16_t entry[MD_CHUNK];
    uint32_t pair[MD_CHUNK / 2];
} MdChunk;

/* A row of the positions (x, y, z, type) as one aligned value, which takes fewer, wider loads. A
 * CPU computes with `all` four at once: compilers do not see that for themselves. */
#if defined(PORT_TARGET) && !PORT_WIDE_TEAMS
typedef double MdFour __attribute__((vector_size(32), aligned(8)));
typedef union __attribute__((aligned(16))) {
    double at[4];
    MdFour all;
} MdRecord;
#else
typedef struct __attribute__((aligned(16))) {
    double at[4];
} MdRecord;
#endif

#define MD_RECORD(positions, atom) ((MdRecord *)(void *)&PORT_AT(positions, atom, 0))

PORT_VIEW(MdTileView, MdTile, 1, PORT_LAYOUT_RIGHT, 0);
PORT_VIEW(MdPortions, MdPortion, 2, PORT_LAYOUT_RIGHT, 2);
PORT_VIEW(MdStaged, uint32_t, 1, PORT_LAYOUT_RIGHT, 0);
PORT_VIEW(MdChunks, MdChunk, 1, PORT_LAYOUT_RIGHT, 0);
PORT_VIEW(MdLengths, uint16_t, 1, PORT_LAYOUT_RIGHT, 0);

typedef struct {
    MdTileViewLean tile;
    MdStagedLean staged;  /* [tile][slot_room]: which atom goes into each slot */
    MdChunksLean chunks;  /* the lists, with chunk_room chunks for each row: see MdList */
    MdLengthsLean length; /* of each row's list, with any dummies inside it */
    int slot_room, chunk_room;
    bool is_narrow;            /* the lists are as narrow.h has them */
    MdPositionsLean x, shifts; /* as in MdSystem */
} MdTiles;

#ifdef PORT_TARGET
/* A group is the atoms whose lists are walked in step: a warp, or a few SIMD vectors. */
enum { MD_GROUP = PORT_WIDE_TEAMS ? PORT_WARP : MD_SIMD_GROUP };

/* A list is stored in segments: of eight entries on a GPU, and of two on a CPU. A group's lists are
 * interleaved, with the first segments of all its atoms side by side, then the second, and so on.
 */
enum { MD_SEGMENTS_IN_CHUNK = PORT_WIDE_TEAMS ? 1 : MD_CHUNK / 2 };
#if PORT_WIDE_TEAMS
typedef MdChunk MdSegment;
#define MD_ENTRY(segment, e) port_half_word_times((segment).pair[(e) / 2], (e) % 2, 1)
#else
typedef union {
    uint16_t entry[2];
    float as_float; /* for SIMD shuffles */
} MdSegment;
#define MD_ENTRY(segment, e) (segment).entry[e]
#endif

/* A segment whose entry 0 is this one. */
PORT_KERNEL_INLINE MdSegment md_segment_of(uint16_t entry) {
    MdSegment segment = {{0}};
#if PORT_WIDE_TEAMS
    segment.pair[0] = entry;
#else
    segment.entry[0] = entry;
#endif
    return segment;
}

/* One atom's list. It spans the group's memory from that atom's first segment on. */
typedef PORT_SPAN(MdSegment) MdList;

PORT_KERNEL_INLINE int md_tiles_segment_room(const MdTiles *tiles) {
    return tiles->chunk_room * MD_SEGMENTS_IN_CHUNK;
}

PORT_KERNEL_INLINE MdList md_tiles_list(const MdTiles *tiles, int row) {
    const int64_t group = (unsigned)row / MD_GROUP, place = (unsigned)row % MD_GROUP;
    MdChunk *start = PORT_ELEMENTS(tiles->chunks, group * tiles->chunk_room * MD_GROUP,
                                   tiles->chunk_room * MD_GROUP);
    MdList list;
    PORT_SPAN_OVER(list, "neighbor list", (MdSegment *)start + place,
                   md_tiles_segment_room(tiles) * MD_GROUP - place);
    return list;
}

/* Segment k of this list and of the next `atoms` - 1 lists of its group, which lie side by side. */
PORT_KERNEL_INLINE MdSegment *md_list_segments(MdList list, int64_t k, PORT_UNUSED int atoms) {
    return PORT_ITEMS(list, k * MD_GROUP, atoms);
}

/* Where segment k is or would be, for a prefetch. Past the list's room lies the next group's. */
PORT_KERNEL_INLINE const MdSegment *md_list_address(MdList list, int64_t k) {
    return list.data + k * MD_GROUP;
}

PORT_KERNEL_INLINE void md_list_drop(MdList *list, int64_t segments) {
    PORT_SPAN_OVER(*list, list->label, list->data + segments * MD_GROUP,
                   list->extent - segments * MD_GROUP);
}

/* A tile's staged atoms, by slot. Those of the dummy slots are not set. */
typedef PORT_SPAN(uint32_t) MdStagedAtoms;

PORT_KERNEL_INLINE MdStagedAtoms md_tiles_staged(const MdTiles *tiles, int64_t tile) {
    MdStagedAtoms staged;
    PORT_SPAN_OVER(staged, "staged atoms",
                   PORT_ELEMENTS(tiles->staged, tile * tiles->slot_room, tiles->slot_room),
                   tiles->slot_room);
    return staged;
}

PORT_KERNEL_INLINE int md_staged_atom(uint32_t staged) {
    return (int)(staged & MD_MAX_RANK_ATOMS);
}

/* A staged atom's position before its shift. A CPU need not mask off the shift code, which
 * overflows when the 32 bits are multiplied by the size of a record. */
PORT_KERNEL_INLINE const MdRecord *md_tiles_source(const MdTiles *tiles, uint32_t staged) {
#if PORT_WIDE_TEAMS || defined(PORT_DEBUG)
    return MD_RECORD(tiles->x, md_staged_atom(staged));
#else
    static_assert((uint64_t)sizeof(MdRecord) << MD_SHIFT_BIT == (uint64_t)1 << 32,
                  "the shift code must overflow");
    const uint32_t offset = staged * (uint32_t)sizeof(MdRecord);
    return (const MdRecord *)(const void *)((const char *)tiles->x.data + offset);
#endif
}

/* Moves a staged atom's position to its periodic image. */
PORT_KERNEL_INLINE MdRecord md_tiles_shift(const MdTiles *tiles, uint32_t staged, MdRecord record) {
    const MdRecord *shift = MD_RECORD(tiles->shifts, staged >> MD_SHIFT_BIT);
#if PORT_WIDE_TEAMS
    PORT_UNROLL
    for (int c = 0; c < 3; c++) record.at[c] += shift->at[c];
#else
    record.all += shift->all;
#endif
    return record;
}

/* The position of the periodic image that is staged. */
PORT_KERNEL_INLINE MdRecord md_tiles_shifted(const MdTiles *tiles, uint32_t staged) {
    return md_tiles_shift(tiles, staged, *md_tiles_source(tiles, staged));
}
#endif

#endif
