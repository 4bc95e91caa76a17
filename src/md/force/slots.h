/* A tile's slots during a traversal. In mixed precision they hold floats that count from the
 * tile's center, so that their error does not grow with the box. */
#ifndef MD_FORCE_SLOTS_H
#define MD_FORCE_SLOTS_H

#include "md/force/pack.h"

typedef struct __attribute__((aligned(2 * sizeof(Real)))) {
    Real at[2];
} Duo;

/* A GPU loads at most 16 bytes at once, so it keeps doubles as (x, y) and then z or (z, w). */
enum { SPLITS_SLOTS = PORT_WIDE_TEAMS && !MIXED };

typedef struct {
    const MdTraversal *t;
    int staging;
    MdTile tile;
    char *first, *second;
    uint8_t *types;
    Quad *table;
} Slots;

PORT_KERNEL_INLINE Slots slots_in(PortTeam team, const MdTraversal *t, int staging) {
    const size_t reals = md_slot_reals(PORT_WIDE_TEAMS, MIXED, staging);
    uint8_t *types = (uint8_t *)team.scratch + t->slots * reals * sizeof(Real);
    const Slots slots = {t,
                         staging,
                         PORT_AT(t->tiles.tile, team.index),
                         team.scratch,
                         team.scratch + t->slots * sizeof(Duo),
                         types,
                         (Quad *)(types + (staging & MD_STAGE_TYPE ? t->slots : 0))};
    return slots;
}

PORT_KERNEL_INLINE Quad quad_of(const Slots *slots, const MdRecord *record, int atom) {
    Quad quad;
    PORT_UNROLL
    for (int c = 0; c < 4; c++) /* the same for all four, which lets a CPU do them at once */
        quad.at[c] = (Real)(MIXED ? (record->at[c] - slots->tile.center[c]) * slots->t->scale[c]
                                  : record->at[c]);
    if (slots->staging & MD_STAGE_VALUE)
        quad.at[3] = (Real)PORT_AT(slots->t->values, atom);
    else if (PORT_WIDE_TEAMS)
        quad.at[3] = 0;
    return quad;
}

PORT_KERNEL_INLINE void slots_set(const Slots *slots, int64_t slot, Quad quad, int type) {
    if (slots->staging & MD_STAGE_TYPE) slots->types[slot] = (uint8_t)type;
    if (!SPLITS_SLOTS) {
        ((Quad *)slots->first)[slot] = quad;
        return;
    }
    const Duo xy = {{quad.at[0], quad.at[1]}}, zw = {{quad.at[2], quad.at[3]}};
    ((Duo *)slots->first)[slot] = xy;
    if (slots->staging & MD_STAGE_VALUE)
        ((Duo *)slots->second)[slot] = zw;
    else
        ((Real *)slots->second)[slot] = quad.at[2];
}

#if PORT_WIDE_TEAMS
/* A lane starts several loads before it waits for the first. */
PORT_KERNEL_INLINE void stage_atoms(PortTeam team, const Slots *slots, const uint32_t *staged) {
    enum { BATCH = MIXED ? 6 : 3 };
    const int end = slots->tile.slots, step = team.lanes;
    PORT_LANES (team, lane) {
        for (int first = MD_BANKS + lane; first < end; first += BATCH * step) {
            Quad quad[BATCH];
            int type[BATCH];
            PORT_UNROLL
            for (int k = 0; k < BATCH; k++) {
                const uint32_t source = staged[first + k * step < end ? first + k * step : first];
                const MdRecord record = md_tiles_shifted(&slots->t->tiles, source);
                quad[k] = quad_of(slots, &record, md_staged_atom(source));
                type[k] = (int)record.at[MD_TYPE_COLUMN];
            }
            PORT_UNROLL
            for (int k = 0; k < BATCH; k++)
                if (first + k * step < end) slots_set(slots, first + k * step, quad[k], type[k]);
        }
    }
}
#else
PORT_KERNEL_INLINE void stage_atom(const Slots *slots, int64_t slot, uint32_t source) {
    const MdRecord record = md_tiles_shifted(&slots->t->tiles, source);
    slots_set(slots, slot, quad_of(slots, &record, md_staged_atom(source)),
              (int)record.at[MD_TYPE_COLUMN]);
}

/* A core asks well ahead, for every other atom: most share a cache line with the next. */
PORT_KERNEL_INLINE void stage_atoms(PORT_UNUSED PortTeam team, const Slots *slots,
                                    const uint32_t *staged) {
    enum { LEAD = 64 };
    int64_t slot = MD_BANKS;
    for (; slot + LEAD < slots->tile.slots; slot += 2) {
        port_prefetch(md_tiles_source(&slots->t->tiles, staged[slot + LEAD]));
        stage_atom(slots, slot, staged[slot]);
        stage_atom(slots, slot + 1, staged[slot + 1]);
    }
    for (; slot < slots->tile.slots; slot++) stage_atom(slots, slot, staged[slot]);
}
#endif

PORT_KERNEL_INLINE void slots_fill(PortTeam team, const Slots *slots) {
    const Quad dummy = {{MIXED ? (Real)1e8 : (Real)1e18, 0, 0, 0}};
    PORT_TEAM_RANGE (team, slot, MD_BANKS) slots_set(slots, slot, dummy, 0);
    if (slots->staging & MD_STAGE_TABLE) {
        PORT_TEAM_RANGE (team, k, slots->t->table_bytes / (int)sizeof(MdChunk))
            ((MdChunk *)slots->table)[k] = ((const MdChunk *)slots->t->table)[k];
    }
    stage_atoms(team, slots, md_tiles_staged(&slots->t->tiles, team.index));
    port_team_barrier(team);
}

/* Loads the pack that starts with this atom of the tile. */
PORT_KERNEL_INLINE void atoms_load(Atoms *atoms, const Slots *slots, int first, Pack position[3]) {
    atoms->first = slots->tile.first + first;
    atoms->count = slots->tile.count - first < PACK ? slots->tile.count - first : PACK;
    atoms->table = slots->staging & MD_STAGE_TABLE ? slots->table : slots->t->table;
    Quad quads[PACK];
    const Real *at[PACK];
    PORT_UNROLL
    for (int k = 0; k < PACK; k++) {
        const int atom = atoms->first + (k == 0 || k < atoms->count ? k : atoms->count - 1);
        const MdRecord record = md_tiles_record(&slots->t->tiles, atom);
        atoms->record = record;
        quads[k] = quad_of(slots, &record, atom);
        if (slots->staging & MD_STAGE_SIGN)
            quads[k].at[3] = (Real)(record.at[MD_TYPE_COLUMN] - 0.5);
        atoms->type[k] = (int)record.at[MD_TYPE_COLUMN];
    }
    PORT_UNROLL
    for (int k = 0; k < PACK; k++) at[k] = quads[k].at;
    Pack columns[4];
    pack_records(at, columns);
    PORT_UNROLL
    for (int d = 0; d < 3; d++) position[d] = columns[d];
    atoms->w = columns[3];
}

/* At each pack, a CPU asks for a part of what the next tile will stage. */
PORT_KERNEL_INLINE void prefetch_next_tile(const Slots *slots, int64_t next, int first_atom) {
    if (PORT_WIDE_TEAMS || next >= slots->t->prefetched_tiles) return;
    const MdTiles *tiles = &slots->t->tiles;
    const uint32_t *staged = md_tiles_staged(tiles, next) + MD_BANKS;
    const int count = PORT_AT(tiles->tile, next).slots - MD_BANKS, atoms = slots->tile.count;
    const int end = (int)port_least((first_atom + PACK) * count / atoms, count);
    for (int k = first_atom * count / atoms; k < end; k += 2)
        port_prefetch_for_later(md_tiles_source(tiles, staged[k]));
}

PORT_KERNEL_INLINE void pairs_measure(Pairs *pairs, const Pack position[3],
                                      const Pack neighbor[4]) {
    PORT_UNROLL
    for (int d = 0; d < 3; d++) pairs->d[d] = position[d] - neighbor[d];
    const Pack *d = pairs->d;
    pairs->r2 = pack_fma(d[2], d[2], pack_fma(d[1], d[1], d[0] * d[0]));
}

#endif
