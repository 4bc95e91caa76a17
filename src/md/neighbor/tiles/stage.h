/* The first half of a tile's build, which decides the atoms that the tile will stage.
 *
 * A run is a row along x of the cells around the tile, and the atoms in the runs are the
 * candidates. Those within reach of the tile's box get slots, run by run, along y and then along z.
 * The part of a run that lies in one column is a stretch, whose atoms lie side by side. */
#ifndef MD_NEIGHBOR_TILES_STAGE_H
#define MD_NEIGHBOR_TILES_STAGE_H

#include "md/neighbor/tiles/build_tile.h"

/* The first slot of the run at these cell coordinates. */
PORT_KERNEL_INLINE int run_start(const Build *b, int y, int z) {
    const int *first = b->head->first_cell;
    const int run = (z - first[2]) * b->head->cell_count[1] + (y - first[1]);
    return PORT_ITEM(b->s.stretch_start, run * b->head->columns);
}

/* Brings a cell coordinate back into the box, and returns 1 plus the periods taken off. */
PORT_KERNEL_INLINE uint32_t wrap_cell(const MdBuildArgs *a, int axis, int *cell) {
    const int period = !a->wraps[axis] ? 0 : (*cell >= a->cells.count[axis]) - (*cell < 0);
    *cell -= period * a->cells.count[axis];
    return (uint32_t)(period + 1);
}

/* Finds a stretch, and returns its number of atoms. Its column, row and layer count from the first
 * that are near the tile. */
PORT_KERNEL_INLINE int find_stretch(const Build *b, int column, int row, int layer,
                                    MdStretch *stretch) {
    const MdCells *cells = &b->a->cells;
    const MdBuildHead *head = b->head;
    const int edge = (head->first_column + column) * cells->bundle[0];
    int x = column > 0 ? edge : head->first_cell[0];
    int y = head->first_cell[1] + row, z = head->first_cell[2] + layer;
    const int end = head->first_cell[0] + head->cell_count[0];
    const int count = (edge + cells->bundle[0] < end ? edge + cells->bundle[0] : end) - x;
    const uint32_t shift =
        wrap_cell(b->a, 0, &x) + 3 * wrap_cell(b->a, 1, &y) + 9 * wrap_cell(b->a, 2, &z);

    const bool owned = md_cell_is_owned(cells, x, y, z);
    int cell = owned ? md_cell_index(cells, x, y, z) : md_bin_index(cells, x, y, z);
    if (owned && md_cell_row_is_reversed(cells, y, z)) cell -= count - 1;
    const int32_t *start = owned ? PORT_ELEMENTS(cells->start, cell, count + 1)
                                 : PORT_ELEMENTS(cells->bin_start, cell, count + 1);
    stretch->first = (shift << MD_SHIFT_BIT) + (uint32_t)start[0];
    stretch->owned = owned;
    return start[count] - start[0];
}

/* Lists a stretch's atoms among the candidates, from `first` on. */
PORT_KERNEL_INLINE void list_stretch(const Build *b, MdStretch stretch, int count, int first) {
    uint32_t *to = PORT_ITEMS(b->s.candidates, first, count);
    const int row = md_staged_atom(stretch.first);
    if (stretch.owned) {
        for (int i = 0; i < count && !PORT_WIDE_TEAMS; i += 2)
            port_prefetch(MD_RECORD(b->a->tiles.x, row + i));
        PORT_NO_UNROLL
        for (int i = 0; i < count; i++) to[i] = stretch.first + (uint32_t)i;
    } else if (count > 0) {
        port_atomic_max_int(&b->head->boundary, 1);
        const int32_t *ghosts = PORT_ELEMENTS(b->a->cells.binned, row, count);
        PORT_NO_UNROLL
        for (int i = 0; i < count; i++) to[i] = stretch.first + (uint32_t)(ghosts[i] - row);
    }
}

PORT_KERNEL_INLINE bool is_near_an_own_atom(const Build *b, uint32_t staged) {
    const MdRecord record = md_tiles_shifted(&b->a->tiles, staged);
    for (int k = 0; k < b->count; k++) {
        const MdRecord own = *MD_RECORD(b->a->tiles.x, b->first + k);
        if (squared_distance(&own, &record) <= b->a->reach * b->a->reach) return true;
    }
    return false;
}

/* Takes a vector of candidates from `first` on, of which `count` are real. Puts their points into
 * `at`, and returns a bit for each that needs a slot. */
PORT_KERNEL_INLINE uint32_t test_candidates(const Build *b, const Frame *frame, const PointBox *box,
                                            int first, int count, PortVf at[4]) {
    const uint32_t *staged = PORT_ITEMS(b->s.candidates, first, WIDTH);
    float points[WIDTH][4];
    const float *rows[WIDTH];
#if !PORT_WIDE_TEAMS /* on a GPU this would push the arrays out of registers */
    PORT_NO_UNROLL
#endif
    for (int k = 0; k < WIDTH; k++) {
        const MdRecord record = md_tiles_shifted(&b->a->tiles, staged[k]);
        find_point(frame, &record, points[k]);
    }
    PORT_UNROLL
    for (int k = 0; k < WIDTH; k++) rows[k] = points[k];
    port_vf_records(rows, at);
    uint32_t near = near_box(box, at, count);
    if (!b->a->scattered) return near;
    for (uint32_t left = near; left; left &= left - 1) {
        const int k = WIDTH > 1 ? port_lowest_bit(left) : 0;
        if (!is_near_an_own_atom(b, staged[k])) near -= 1U << k;
    }
    return near;
}

/* Notes the slot if it holds an atom of the tile. Others go to a spare place, to save a branch. */
PORT_KERNEL_INLINE void note_own_slot(const Build *b, int slot, uint32_t staged) {
    const uint32_t own = staged - ((uint32_t)MD_NO_SHIFT << MD_SHIFT_BIT) - (uint32_t)b->first;
    const uint32_t count = (uint32_t)b->count;
    if (own < count || !PORT_WIDE_TEAMS)
        PORT_ITEM(b->s.own_slot, own < count ? own : count) = (uint16_t)slot;
}

/* Both forms of assign_slots return the number of slots, or 0 if the candidates had no room. */
#if PORT_WIDE_TEAMS

PORT_KERNEL_INLINE void set_point(const Build *b, int slot, MdPoint point, int type) {
    point.at[3] = point.at[0] * point.at[0] + point.at[1] * point.at[1] + point.at[2] * point.at[2];
    PORT_ITEM(b->s.points, slot) = point;
    PORT_ITEM(b->s.types, slot) = (uint8_t)type;
}

PORT_KERNEL_INLINE void fill_slot(const Build *b, const Frame *frame, int slot, uint32_t staged,
                                  const MdRecord *record) {
    MdPoint point;
    find_point(frame, record, point.at);
    PORT_ITEM(b->staged, slot) = staged;
    set_point(b, slot, point, (int)record->at[MD_TYPE_COLUMN]);
    note_own_slot(b, slot, staged);
}

/* A lane takes the candidates in batches, whose loads overlap. Past the end it takes the first of
 * the batch again, which saves a branch. */
enum { BATCH = 4 };
typedef struct {
    int candidate[BATCH];
    uint32_t staged[BATCH];
    MdRecord record[BATCH];
} Batch;

PORT_KERNEL_INLINE Batch load_batch(PortTeam team, const Build *b, int first, int count) {
    const MdTiles *tiles = &b->a->tiles;
    Batch batch;
    uint32_t shifts = 0;
    PORT_UNROLL
    for (int n = 0; n < BATCH; n++) {
        batch.candidate[n] = first + n * team.lanes < count ? first + n * team.lanes : first;
        batch.staged[n] = PORT_ITEM(b->s.candidates, batch.candidate[n]);
        batch.record[n] = *md_tiles_source(tiles, batch.staged[n]);
        shifts |= batch.staged[n] ^ (uint32_t)MD_NO_SHIFT << MD_SHIFT_BIT;
    }
    if (shifts >> MD_SHIFT_BIT) {
        PORT_UNROLL
        for (int n = 0; n < BATCH; n++)
            batch.record[n] = md_tiles_shift(tiles, batch.staged[n], batch.record[n]);
    }
    return batch;
}

#define EACH_CANDIDATE(team, b, count, batch, n, statement)                      \
    PORT_LANES (team, lane)                                                      \
        for (int first = lane; first < (count); first += BATCH * (team).lanes) { \
            const Batch batch = load_batch(team, b, first, count);               \
            PORT_UNROLL                                                          \
            for (int n = 0; n < BATCH; n++) statement                            \
        }

PORT_KERNEL_INLINE bool needs_slot(const Build *b, const Frame *frame, const PointBox *box,
                                   uint32_t staged, const MdRecord *record) {
    float at[4];
    find_point(frame, record, at);
    return near_box(box, at, 1) && (!b->a->scattered || is_near_an_own_atom(b, staged));
}

/* A GPU's lanes count, scan the counts and then write: first the candidates, and then the slots. */
PORT_KERNEL_INLINE int assign_slots(PortTeam team, const Build *b, const Frame *frame,
                                    int stretches) {
    int32_t *start = PORT_ITEMS(b->s.stretch_start, 0, stretches + 1);
    const unsigned columns = (unsigned)b->head->columns, rows = (unsigned)b->head->cell_count[1];
    PORT_TEAM_RANGE (team, k, stretches)
        start[k] = find_stretch(b, (int)(k % columns), (int)(k / columns % rows),
                                (int)(k / columns / rows), &PORT_ITEM(b->s.stretches, k));
    port_team_scan(team, start, stretches);
    const int count = start[stretches];
    PORT_TEAM_RANGE (team, once, 1) b->head->candidates = count;
    if (count > b->a->room[MD_NEED_CANDIDATES]) return 0;
    PORT_TEAM_RANGE (team, k, stretches)
        list_stretch(b, PORT_ITEM(b->s.stretches, k), start[k + 1] - start[k], start[k]);
    port_team_barrier(team);

    int32_t *rank = PORT_ITEMS(b->s.ranks, 0, count + 1);
    const PointBox box = point_box(frame, &b->head->box);
    EACH_CANDIDATE(team, b, count, batch, n, {
        rank[batch.candidate[n]] = needs_slot(b, frame, &box, batch.staged[n], &batch.record[n]);
    })
    port_team_scan(team, rank, count);
    const int slots = MD_BANKS + rank[count];
    if (slots > b->a->tiles.slot_room) return slots;
    EACH_CANDIDATE(team, b, count, batch, n, {
        const int k = batch.candidate[n];
        if (rank[k + 1] != rank[k])
            fill_slot(b, frame, MD_BANKS + rank[k], batch.staged[n], &batch.record[n]);
    })
    PORT_TEAM_RANGE (team, k, stretches + 1) start[k] = MD_BANKS + PORT_ITEM(b->s.ranks, start[k]);

    const MdPoint far = {{FAR_POINT, 0, 0, 0}};
    PORT_TEAM_RANGE (team, k, MD_BANKS) { /* the dummies, and padding for the last line */
        set_point(b, k, far, 0);
        set_point(b, slots + k, far, 0);
    }
    port_team_barrier(team);
    return slots;
}

#else

/* One coordinate of the points of `count` slots. */
PORT_KERNEL_INLINE float *coordinates(const Build *b, int axis, int64_t slot,
                                      PORT_UNUSED int count) {
    const MdFloatSpan all = axis == 0 ? b->s.x : axis == 1 ? b->s.y : b->s.z;
    return PORT_ITEMS(all, slot, count);
}

/* Moves those of the candidates [slot, end) that need a slot to the front of that range, and
 * returns the slot after them. Past the room for slots, it only counts. */
PORT_KERNEL_INLINE int keep_near(const Build *b, const Frame *frame, int slot, int end) {
    const PointBox box = point_box(frame, &b->head->box);
    MdFloatSpan bits; /* the candidates again, since only floats can be compressed */
    PORT_SPAN_OVER(bits, "candidates", b->s.candidates.data, b->s.candidates.extent);
    for (int k = 0; k < WIDTH; k++) PORT_ITEM(b->s.candidates, end + k) = (uint32_t)b->first;
    for (int first = slot; first < end; first += WIDTH) {
        PortVf at[4];
        const uint32_t near = test_candidates(b, frame, &box, first, end - first, at);
        if (slot <= b->a->tiles.slot_room) {
            PORT_UNROLL
            for (int d = 0; d < 3; d++)
                port_vf_compress(coordinates(b, d, slot, WIDTH), near, at[d]);
            port_vf_compress(PORT_ITEMS(bits, slot, WIDTH), near,
                             port_vf_load(PORT_ITEMS(bits, first, WIDTH)));
        }
        slot += port_popcount(near);
    }
    return slot;
}

/* A CPU takes one run at a time: it appends the run's candidates, and drops those too far away. */
PORT_KERNEL_INLINE int assign_slots(PORT_UNUSED PortTeam team, const Build *b, const Frame *frame,
                                    int stretches) {
    const int room = b->a->room[MD_NEED_CANDIDATES] - WIDTH;
    const int columns = b->head->columns, rows = b->head->cell_count[1];
    int slots = MD_BANKS, most = 0;
    for (int run = 0; run * columns < stretches; run++) {
        int end = PORT_ITEM(b->s.stretch_start, run * columns) = slots;
        for (int column = 0; column < columns; column++) {
            MdStretch stretch;
            const int count = find_stretch(b, column, run % rows, run / rows, &stretch);
            if (end + count <= room) list_stretch(b, stretch, count, end);
            end += count;
        }
        slots = end <= room ? keep_near(b, frame, slots, end) : end;
        most = end > most ? end : most;
    }
    PORT_ITEM(b->s.stretch_start, stretches) = slots;
    b->head->candidates = most + WIDTH;
    if (most > room) return 0;
    if (slots > b->a->tiles.slot_room) return slots;

    uint32_t *staged = PORT_ITEMS(b->staged, 0, slots);
    for (int slot = MD_BANKS; slot < slots; slot++) staged[slot] = PORT_ITEM(b->s.candidates, slot);
    for (int slot = MD_BANKS; slot < slots; slot++) note_own_slot(b, slot, staged[slot]);
    PORT_UNROLL
    for (int d = 0; d < 3; d++)
        port_vf_store(coordinates(b, d, slots, WIDTH), port_vf_splat(FAR_POINT));
    return slots;
}

#endif

#endif
