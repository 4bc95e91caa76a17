/* The tuned engine's neighbor lists.
 *
 * A tile is a run of consecutive atoms in one column of cells, and so a compact block; one team
 * works on it. The tile stages every atom within reach of it: at each step it copies their
 * positions, with any periodic shift, into numbered slots of its scratch. The lists hold 16-bit
 * slots, so they are small, and a neighbor is never further away than on-chip memory. */
#ifndef MD_NEIGHBOR_TILES_TILES_H
#define MD_NEIGHBOR_TILES_TILES_H

#include "md/atoms/atoms.h"
#include "portability/kernel.h"

#include <stdbool.h>

enum {
    /* The first slots hold far-away dummies, which pad the lists: one in each memory bank. */
    MD_BANKS = 16,
    MD_MAX_SLOTS = 1 << 14,
    /* A list entry is a slot times this, plus the atom's type if the list is tagged. */
    MD_ENTRY_STEP = 4,
    MD_CHUNK = 8,
    MD_LEAST_CHUNKS = 2, /* that a list has room for, so that a lane may load them unasked */
    /* A staged atom is its row in the positions, with a shift in the bits above. */
    MD_SHIFT_BIT = 27,
    MD_SHIFTS = 27,
    MD_NO_SHIFT = 13,
    MD_SIMD_GROUP = 16,
    MD_MAX_LANES = 320,
    /* Room for two teams of this size is room for three of the usual 256, with 80 registers. */
    MD_ROOMY_LANES = 384
};

typedef struct {
    int first, count; /* its atoms */
    int row;          /* of its first atom's list: a multiple of the group size */
    int slots;        /* dummies included */
    bool boundary;    /* it stages a ghost */
    double center[4]; /* the fourth is 0 */
} MdTile;

/* Eight entries of one atom's list: what a GPU lane loads at once. */
typedef union __attribute__((aligned(16))) {
    uint16_t entry[MD_CHUNK];
    uint32_t pair[MD_CHUNK / 2];
} MdChunk;

/* A whole row of the positions, where they are doubles. It moves in fewer, wider pieces. */
typedef struct __attribute__((aligned(16))) {
    double at[4];
} MdRecord;

#define MD_RECORD(positions, atom) ((MdRecord *)(void *)&PORT_AT(positions, atom, 0))

PORT_VIEW(MdTileView, MdTile, 1, PORT_LAYOUT_RIGHT, 0);
PORT_VIEW(MdStaged, uint32_t, 1, PORT_LAYOUT_RIGHT, 0);
PORT_VIEW(MdChunks, MdChunk, 1, PORT_LAYOUT_RIGHT, 0);
PORT_VIEW(MdLengths, uint16_t, 1, PORT_LAYOUT_RIGHT, 0);

typedef struct {
    MdTileView tile;
    MdStaged staged;  /* [tile][slot_room] */
    MdChunks chunks;  /* for each group of rows, chunk_room chunks a row, interleaved */
    MdLengths length; /* for each row, with any padding inside the list */
    int slot_room, chunk_room;
    MdPositions x;
    double shift[MD_SHIFTS][4];
} MdTiles;

#ifdef PORT_TARGET
/* The rows that are walked in step, and whose lists are therefore interleaved. */
enum { MD_GROUP = PORT_WIDE_TEAMS ? PORT_WARP : MD_SIMD_GROUP };

/* The columns of a record to compute with. A CPU does four as quickly as one. */
enum { MD_RECORD_WIDTH = PORT_WIDE_TEAMS ? 3 : 4 };

/* On a GPU: a row's first chunk. The next lies MD_GROUP chunks further on. */
PORT_KERNEL_INLINE MdChunk *md_tiles_list(const MdTiles *tiles, int row) {
    const int64_t group = (unsigned)row / MD_GROUP;
    return &PORT_AT(tiles->chunks, group * tiles->chunk_room * MD_GROUP + (unsigned)row % MD_GROUP);
}

/* On a CPU: a row's first two entries. The next two lie 2 MD_GROUP entries further on. */
PORT_KERNEL_INLINE uint16_t *md_tiles_entries(const MdTiles *tiles, int row) {
    return (uint16_t *)md_tiles_list(tiles, row / MD_GROUP * MD_GROUP) + row % MD_GROUP * 2;
}

/* A tile's staged atoms, by slot. The dummies' are unset. */
PORT_KERNEL_INLINE uint32_t *md_tiles_staged(const MdTiles *tiles, int64_t tile) {
    return &PORT_AT(tiles->staged, tile * tiles->slot_room);
}

PORT_KERNEL_INLINE int md_staged_atom(uint32_t staged) {
    return (int)(staged & MD_MAX_RANK_ATOMS);
}

PORT_KERNEL_INLINE MdRecord md_tiles_record(const MdTiles *tiles, int atom) {
    return *MD_RECORD(tiles->x, atom);
}

/* A CPU spares an instruction: in 32 bits, multiplying by a record's size drops the shift too. */
PORT_KERNEL_INLINE const MdRecord *md_tiles_source(const MdTiles *tiles, uint32_t staged) {
#if PORT_WIDE_TEAMS || defined(PORT_DEBUG)
    return MD_RECORD(tiles->x, md_staged_atom(staged));
#else
    static_assert((uint64_t)sizeof(MdRecord) << MD_SHIFT_BIT == (uint64_t)1 << 32,
                  "the shift must just drop out");
    const uint32_t offset = staged * (uint32_t)sizeof(MdRecord);
    return (const MdRecord *)(const void *)((const char *)tiles->x.data + offset);
#endif
}

PORT_KERNEL_INLINE MdRecord md_tiles_shifted(const MdTiles *tiles, uint32_t staged) {
    MdRecord record = *md_tiles_source(tiles, staged);
    const double *shift = tiles->shift[staged >> MD_SHIFT_BIT];
    PORT_UNROLL
    for (int c = 0; c < MD_RECORD_WIDTH; c++) record.at[c] += shift[c];
    return record;
}
#endif

#endif
