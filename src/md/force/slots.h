/* The layout of a team's scratch during a traversal, and the staging that fills it.
 *
 * A slot holds a position and a fourth number w, which is the sign or the value if one is staged.
 * In mixed precision the positions are floats that count from the tile's center, so that their
 * error does not grow with the box. */
#ifndef MD_FORCE_SLOTS_H
#define MD_FORCE_SLOTS_H

#include "md/force/pairs.h"
#include "md/force/portion.h"

/* A GPU lane loads at most 16 bytes at once, so it keeps doubles as (x, y) and then z or (z, w). */
enum { SPLITS_SLOTS = PORT_WIDE_TEAMS && !MIXED };

/* A GPU is short of scratch. On a CPU, a list entry is the byte offset of a 32-bit type. */
#if PORT_WIDE_TEAMS
typedef uint8_t SlotType;
#else
typedef int32_t SlotType;
#endif

/* The force on a slot's atom, in fixed point. */
typedef struct {
    int64_t at[4];
} Push;

typedef struct {
    const MdTraversal *t;
    int staging;
    MdTile tile;
    MdStagedAtoms staged;
    PORT_SPAN(Quad) xyzw;
    PORT_SPAN(Push) pushes;
    PORT_SPAN(Duo) xy, zw;
    PORT_SPAN(Real) z;
    PORT_SPAN(MdChunk) table; /* a chunk serves as any 16 bytes */
    PORT_SPAN(SlotType) types;
    WarpSums warp_sums;
} Slots;

/* A type travels for free in a slot's w, if the slot has one that holds nothing else. In plain
 * double precision, a CPU also lets it take the last bits of a value: one for two kinds, and three
 * for eight. */
PORT_KERNEL_INLINE bool types_are_in_values(int staging) {
    return staging & MD_STAGE_TYPE && staging & MD_STAGE_VALUE && !PORT_WIDE_TEAMS && !MIXED &&
           !EXACT;
}

PORT_KERNEL_INLINE bool types_are_apart(int staging) {
    return staging & MD_STAGE_TYPE && (SPLITS_SLOTS || staging & MD_STAGE_VALUE) &&
           !types_are_in_values(staging);
}

/* The arrays that a variant does not use are empty. */
PORT_KERNEL_INLINE Slots slots_in(PortTeam team, const MdTraversal *t, int staging) {
    const int room = t->slots, split = SPLITS_SLOTS ? room : 0;
    const int table = staging & MD_STAGE_TABLE ? (int)t->table_bytes : 0;
    PortScratch scratch = {team.scratch, 0};
    Slots slots;
    slots.t = t;
    slots.staging = staging;
    slots.tile = PORT_AT(t->tiles.tile, team.index);
    slots.staged = md_tiles_staged(&t->tiles, team.index);
    PORT_CARVE(&scratch, slots.xyzw, "slots", room - split);
    PORT_CARVE(&scratch, slots.pushes, "pushes on slots",
               staging & MD_STAGE_PUSHES && !PORT_WIDE_TEAMS ? room : 0);
    PORT_CARVE(&scratch, slots.xy, "x and y of slots", split);
    PORT_CARVE(&scratch, slots.zw, "z and w of slots", staging & MD_STAGE_VALUE ? split : 0);
    PORT_CARVE(&scratch, slots.z, "z of slots", staging & MD_STAGE_VALUE ? 0 : split);
    PORT_CARVE(&scratch, slots.types, "types of slots", types_are_apart(staging) ? room : 0);
    PORT_CARVE(&scratch, slots.table, "staged table", table / sizeof(MdChunk));
    PORT_CARVE(&scratch, slots.warp_sums, "sums of warps",
               md_epilogue_doubles(&t->epilogue, PORT_WARP));
    (void)PORT_INDEX("scratch of a traversal", 0, scratch.bytes, t->scratch_bytes);
    return slots;
}

/* The element that entry e of a segment names. An entry is 4 times its slot, so a byte offset takes
 * just one multiplication, which comes for free with a CPU's load or a GPU's unpacking. */
#if PORT_WIDE_TEAMS
#define ENTRY_TIMES(segment, e, factor) \
    port_half_word_times((segment).pair[(e) / 2], (e) % 2, factor)
#else
#define ENTRY_TIMES(segment, e, factor) ((size_t)MD_ENTRY(segment, e) * (factor))
#endif
#define SLOT_AT(slots, array, segment, e)                                               \
    ((void)PORT_INDEX("staged slots", MD_ENTRY(segment, e) / MD_ENTRY_STEP, 1,          \
                      (slots)->tile.slots),                                             \
     (__typeof__((slots)->array.data))((char *)(slots)->array.data +                    \
                                       (sizeof *(slots)->array.data < MD_ENTRY_STEP     \
                                            ? MD_ENTRY(segment, e) / MD_ENTRY_STEP      \
                                            : ENTRY_TIMES(segment, e,                   \
                                                          sizeof *(slots)->array.data / \
                                                              MD_ENTRY_STEP))))

/* Loads x, y, z and w from entry e of each atom's segment, and the types if they are staged. */
PORT_KERNEL_INLINE void slots_get(const Slots *slots, const MdSegment segment[PACK], int e,
                                  Pack out[4], int32_t type[PACK]) {
#if PORT_WIDE_TEAMS
    /* A GPU's lists carry the sign in the lowest bit of each entry, which saves a load. */
    const bool tagged = slots->staging & MD_STAGE_SIGN;
    MdSegment plain = segment[0];
    if (tagged || slots->staging & MD_STAGE_ROLES) plain.pair[e / 2] &= ~0x00010001U;
    if (SPLITS_SLOTS) {
        const Duo xy = *SLOT_AT(slots, xy, plain, e);
        Duo zw = {{0, 0}};
        if (slots->staging & MD_STAGE_VALUE)
            zw = *SLOT_AT(slots, zw, plain, e);
        else
            zw.at[0] = *SLOT_AT(slots, z, plain, e);
        for (int c = 0; c < 4; c++) out[c] = c < 2 ? xy.at[c] : zw.at[c - 2];
    } else {
        const Quad quad = *SLOT_AT(slots, xyzw, plain, e);
        for (int c = 0; c < 4; c++) out[c] = quad.at[c];
    }
    if (tagged) out[3] = segment[0].pair[e / 2] & 1U << e % 2 * 16 ? 1 : -1;
#else
    const Real *at[PACK];
    PORT_UNROLL
    for (int k = 0; k < PACK; k++) at[k] = SLOT_AT(slots, xyzw, segment[k], e)->at;
    pack_records(at, out);
#endif
    if (types_are_apart(slots->staging)) {
        PORT_UNROLL
        for (int k = 0; k < PACK; k++) type[k] = *SLOT_AT(slots, types, segment[k], e);
    } else if (types_are_in_values(slots->staging)) {
        PortVu bits, kinds;
        __builtin_memcpy(&bits, &out[3], sizeof out[3]);
        kinds = bits & slots->t->kind_bits;
        bits ^= kinds;
        __builtin_memcpy(&out[3], &bits, sizeof out[3]);
        port_vu_narrow(kinds, type);
    } else if (slots->staging & MD_STAGE_TYPE) {
        pack_floor(out[3], type);
    }
}

/* Loads the neighbor in entry e of each atom's segment, and finds its distance. A CPU keeps the
 * result in memory, so this stores only what the variant uses. */
PORT_KERNEL_INLINE void pairs_load(Pairs *pairs, Variant variant, const Slots *slots,
                                   const Pack position[3], const MdSegment segment[PACK], int e) {
    Pack neighbor[4], d[3];
    int32_t type[PACK];
    slots_get(slots, segment, e, neighbor, type);
    PORT_UNROLL
    for (int c = 0; c < 3; c++) d[c] = position[c] - neighbor[c];
    pairs->r2 = pack_fma(d[2], d[2], pack_fma(d[1], d[1], d[0] * d[0]));
    for (int c = 0; c < 3 && variant.directed; c++) pairs->d[c] = d[c];
    if (slots->staging & (MD_STAGE_SIGN | MD_STAGE_VALUE) || variant.selects)
        pairs->w = neighbor[3];
    if (slots->staging & MD_STAGE_TYPE && !variant.selects)
        __builtin_memcpy(pairs->type, type, sizeof type);
}

PORT_KERNEL_INLINE void slots_set(const Slots *slots, int64_t slot, Quad quad, int type) {
    const uint8_t kind = slots->staging & MD_STAGE_TYPE ? slots->t->kind_of[type] : 0;
    if (types_are_apart(slots->staging)) PORT_ITEM(slots->types, slot) = kind;
    if (!SPLITS_SLOTS) {
        PORT_ITEM(slots->xyzw, slot) = quad;
        Real *w = &PORT_ITEM(slots->xyzw, slot).at[3];
        if (types_are_in_values(slots->staging)) {
            uint64_t bits = 0;
            __builtin_memcpy(&bits, &quad.at[3], sizeof *w);
            bits = (bits & ~slots->t->kind_bits) | kind;
            __builtin_memcpy(w, &bits, sizeof *w);
        } else if (slots->staging & MD_STAGE_TYPE && !types_are_apart(slots->staging)) {
            *w = kind;
        }
        return;
    }
    const Duo xy = {{quad.at[0], quad.at[1]}}, zw = {{quad.at[2], quad.at[3]}};
    PORT_ITEM(slots->xy, slot) = xy;
    if (slots->staging & MD_STAGE_VALUE)
        PORT_ITEM(slots->zw, slot) = zw;
    else
        PORT_ITEM(slots->z, slot) = quad.at[2];
}

PORT_KERNEL_INLINE double value_of(const Slots *slots, int atom) {
    return slots->staging & MD_STAGE_VALUE ? PORT_AT(slots->t->values, atom) : 0;
}

/* What a slot holds for an atom with this position and value. */
PORT_KERNEL_INLINE Quad quad_of(const Slots *slots, const MdRecord *record, double value) {
    Quad quad;
#if PORT_WIDE_TEAMS
    PORT_UNROLL
    for (int c = 0; c < 3; c++) {
        const double x = record->at[c];
        quad.at[c] = (Real)(MIXED ? (x - slots->tile.center[c]) * slots->t->scale[c] : x);
    }
    quad.at[3] = slots->staging & MD_STAGE_VALUE ? (Real)value : 0;
#else
    const MdFour to_sign = {0, 0, 0, 0.5}; /* subtracted from the types 0 and 1 */
    MdFour x = record->all;
    if (slots->staging & MD_STAGE_SIGN) x -= to_sign;
    if (MIXED) x = (x - *(const MdFour *)slots->tile.center) * *(const MdFour *)slots->t->scale;
    quad.all = __builtin_convertvector(x, __typeof__(quad.all));
    if (slots->staging & MD_STAGE_VALUE) quad.all[3] = (Real)value;
#endif
    return quad;
}

#if PORT_WIDE_TEAMS
/* Stages a batch of slots that lie a warp apart. It starts all their loads before it waits for one.
 * A branch would prevent that, so in place of a slot past the end it stages the first again. */
enum { BATCH = 3 };
PORT_KERNEL_INLINE void stage_batch(const Slots *slots, MdStagedAtoms staged, int first) {
    const MdTiles *tiles = &slots->t->tiles;
    int slot[BATCH];
    uint32_t source[BATCH], shifts = 0;
    MdRecord record[BATCH];
    double value[BATCH];
    PORT_UNROLL
    for (int k = 0; k < BATCH; k++) {
        slot[k] = first + k * PORT_WARP < slots->tile.slots ? first + k * PORT_WARP : first;
        source[k] = PORT_ITEM(staged, slot[k]);
        record[k] = *md_tiles_source(tiles, source[k]);
        value[k] = value_of(slots, md_staged_atom(source[k]));
        shifts |= source[k] ^ (uint32_t)MD_NO_SHIFT << MD_SHIFT_BIT;
    }
    if (shifts >> MD_SHIFT_BIT) { /* few batches of a large system have any */
        PORT_UNROLL
        for (int k = 0; k < BATCH; k++) record[k] = md_tiles_shift(tiles, source[k], record[k]);
    }
    PORT_UNROLL
    for (int k = 0; k < BATCH; k++)
        slots_set(slots, slot[k], quad_of(slots, &record[k], value[k]),
                  (int)record[k].at[MD_TYPE_COLUMN]);
}
#else
PORT_KERNEL_INLINE void stage_slot(const Slots *slots, MdStagedAtoms staged, int slot, int rows) {
    const uint32_t source = PORT_ITEM(staged, slot);
    if (md_staged_atom(source) >= rows) return;
    const int type = (int)md_tiles_source(&slots->t->tiles, source)->at[MD_TYPE_COLUMN];
    const MdRecord image = md_tiles_shifted(&slots->t->tiles, source);
    slots_set(slots, slot, quad_of(slots, &image, value_of(slots, md_staged_atom(source))), type);
}

/* Stages those slots of the portion whose atoms are in the first `rows` rows. It prefetches well
 * ahead, for every other atom: most share a cache line with the next. */
PORT_KERNEL_INLINE void stage_portion(const Slots *slots, const Portion *portion, int rows) {
    enum { LEAD = 64 };
    const MdStagedAtoms staged = slots->staged;
    const int end = portion->end_slot;
    int slot = portion->first_slot;
    for (; slot + LEAD < end; slot += 2) {
        const uint32_t ahead = PORT_ITEM(staged, slot + LEAD);
        if (md_staged_atom(ahead) < rows) port_prefetch(md_tiles_source(&slots->t->tiles, ahead));
        stage_slot(slots, staged, slot, rows);
        stage_slot(slots, staged, slot + 1, rows);
    }
    for (; slot < end; slot++) stage_slot(slots, staged, slot, rows);
}
#endif

/* Stages the dummies, any table, and the atoms that a portion of the tile needs. A GPU's
 * portion is the whole tile. */
PORT_KERNEL_INLINE void slots_fill(PortTeam team, const Slots *slots,
                                   PORT_UNUSED const Portion *portion) {
    const MdTraversal *t = slots->t;
    const Quad dummy = {{MIXED ? (Real)1e8 : (Real)1e18, 0, 0, 0}};
    PORT_TEAM_RANGE (team, slot, MD_BANKS) slots_set(slots, slot, dummy, 0);
    if (slots->staging & MD_STAGE_TABLE) {
        PORT_TEAM_RANGE (team, k, (int)t->table_bytes / (int)sizeof(MdChunk))
            PORT_ITEM(slots->table, k) = TABLE_AT(MdChunk, *t, t->table, k);
    }
#if PORT_WIDE_TEAMS
    const MdStagedAtoms staged = slots->staged;
    PORT_LANES (team, lane) {
        const int start = (lane & -PORT_WARP) * BATCH + (lane & (PORT_WARP - 1));
        for (int slot = MD_BANKS + start; slot < slots->tile.slots; slot += BATCH * team.lanes)
            stage_batch(slots, staged, slot);
    }
#else
    if (port_team_is_early(team) && slots->tile.boundary)
        stage_portion(slots, portion, t->first_ghost);
    else
        stage_portion(slots, portion, INT32_MAX);
#endif
    port_team_barrier(team);
}

/* Loads the pack that starts with this atom of the tile, and the x, y, z and w of its atoms. */
PORT_KERNEL_INLINE void atoms_load(Atoms *atoms, const Slots *slots, int first, Pack position[4]) {
    atoms->first = slots->tile.first + first;
    atoms->count = slots->tile.count - first < PACK ? slots->tile.count - first : PACK;
    atoms->warp_sums = slots->warp_sums;
    atoms->table = slots->staging & MD_STAGE_TABLE ? slots->table.data : slots->t->table;
    const bool replaces_type = PORT_WIDE_TEAMS || slots->staging & (MD_STAGE_SIGN | MD_STAGE_VALUE);
    Quad quads[PACK];
    const Real *at[PACK];
    PORT_UNROLL
    for (int k = 0; k < PACK; k++) {
        const int atom = atoms->first + (k == 0 || k < atoms->count ? k : atoms->count - 1);
        const MdRecord *record = MD_RECORD(slots->t->tiles.x, atom);
        if (PORT_WIDE_TEAMS) {
            atoms->record = *record;
            record = &atoms->record;
        }
        quads[k] = quad_of(slots, record, value_of(slots, atom));
        if (PORT_WIDE_TEAMS && slots->staging & MD_STAGE_SIGN)
            quads[k].at[3] = (Real)(record->at[MD_TYPE_COLUMN] - 0.5);
        if (replaces_type) atoms->type[k] = (int)record->at[MD_TYPE_COLUMN];
    }
    PORT_UNROLL
    for (int k = 0; k < PACK; k++) at[k] = quads[k].at;
    pack_records(at, position);
    atoms->w = position[3];
    if (!replaces_type) pack_floor(atoms->w, atoms->type);
}

#endif
