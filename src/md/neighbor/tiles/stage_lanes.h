/* The first half of a tile's build on a GPU: gives a slot to each atom within reach of it. */
#ifndef MD_NEIGHBOR_TILES_STAGE_LANES_H
#define MD_NEIGHBOR_TILES_STAGE_LANES_H

#include "md/neighbor/tiles/build_tile.h"

/* With its square, for a lane to load at once. */
typedef struct __attribute__((aligned(16))) {
    float at[4];
} Point;

PORT_KERNEL_INLINE Point point_at(const Build *b, int slot) {
    return ((const Point *)b->points)[slot];
}

PORT_KERNEL_INLINE void set_point(const Build *b, int slot, Point point, int type) {
    point.at[3] = point.at[0] * point.at[0] + point.at[1] * point.at[1] + point.at[2] * point.at[2];
    ((Point *)b->points)[slot] = point;
    b->types[slot] = (uint8_t)type;
}

PORT_KERNEL_INLINE void set_far_point(const Build *b, int slot) {
    const Point far = {{FAR_POINT, 0, 0, 0}};
    set_point(b, slot, far, 0);
}

PORT_KERNEL_INLINE Point point_of(const Frame *frame, const MdRecord *record) {
    Point point = {{0}};
    PORT_UNROLL
    for (int d = 0; d < 3; d++)
        point.at[d] = (float)((record->at[d] - frame->center[d]) * frame->scale);
    return point;
}

PORT_KERNEL_INLINE bool is_near_tile(const Build *b, const Frame *frame, const MdRecord *record) {
    const Point point = point_of(frame, record);
    float gap_squared = 0;
    PORT_UNROLL
    for (int d = 0; d < 3; d++) {
        const float beyond = fabsf(point.at[d]) - frame->half[d];
        const float twice_gap = beyond + fabsf(beyond);
        gap_squared += twice_gap * twice_gap;
    }
    const bool near_box = gap_squared <= 4 * (1 + frame->doubt);
    return b->a->scattered ? near_box && is_near_an_own_atom(b, record) : near_box;
}

PORT_KERNEL_INLINE void fill_slot(const Build *b, const Frame *frame, int slot, uint32_t staged,
                                  const MdRecord *record) {
    if (slot >= b->a->tiles.slot_room) return;
    b->staged[slot] = staged;
    set_point(b, slot, point_of(frame, record), (int)record->at[MD_TYPE_COLUMN]);
    const uint32_t own = own_atom(b, staged);
    if (own < (uint32_t)b->count) b->own_slot[own] = (uint16_t)slot;
}

/* Many lanes must count first, to know where to write. Returns whether there was room. */
PORT_KERNEL_INLINE bool stage_runs(PortTeam team, const Build *b, const Frame *frame, int runs) {
    int32_t *start = b->run_start;
    PORT_TEAM_RANGE (team, run, runs) start[run] = list_run(b, run, 0, -1);
    port_team_scan(team, start, runs);
    const int count = start[runs];
    PORT_TEAM_RANGE (team, once, 1) b->head->candidates = count;
    if (count > b->a->candidate_room) return false;
    PORT_TEAM_RANGE (team, run, runs) list_run(b, run, start[run], count);
    port_team_barrier(team);

    PORT_TEAM_RANGE (team, k, count) {
        const MdRecord record = md_tiles_shifted(&b->a->tiles, b->candidates[k]);
        b->ranks[k] = is_near_tile(b, frame, &record);
    }
    port_team_scan(team, b->ranks, count);
    PORT_TEAM_RANGE (team, k, count) {
        if (b->ranks[k + 1] == b->ranks[k]) continue;
        const MdRecord record = md_tiles_shifted(&b->a->tiles, b->candidates[k]);
        fill_slot(b, frame, MD_BANKS + b->ranks[k], b->candidates[k], &record);
    }
    PORT_TEAM_RANGE (team, run, runs + 1) start[run] = b->ranks[start[run]];
    port_team_barrier(team);
    return true;
}

/* Returns the number of slots, or 0 if there was no room to find out. */
PORT_KERNEL_INLINE int stage_tile(PortTeam team, const Build *b, const Frame *frame, int runs) {
    if (runs > b->a->run_room || !stage_runs(team, b, frame, runs)) return 0;
    const int slots = MD_BANKS + b->run_start[runs];
    PORT_TEAM_RANGE (team, k, MD_BANKS) {
        set_far_point(b, k);
        if (slots <= b->a->tiles.slot_room) set_far_point(b, slots + k);
    }
    port_team_barrier(team);
    return slots;
}

#endif
