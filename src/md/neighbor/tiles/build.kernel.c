#include "md/neighbor/tiles/build.h"

#if PORT_WIDE_TEAMS
#include "md/neighbor/tiles/build_lanes.h"
#else
#include "md/neighbor/tiles/build_simd.h"
#endif

PORT_KERNEL_INLINE Build build_of(PortTeam team, const MdBuildArgs *a) {
    MdTile *tile = &PORT_AT(a->tiles.tile, team.index);
    const Build b = {a,
                     tile,
                     tile->first,
                     tile->count,
                     tile->row,
                     md_tiles_staged(&a->tiles, team.index),
                     (MdBuildHead *)team.scratch,
                     (Bounds *)(team.scratch + a->scratch.bounds),
                     (int32_t *)(team.scratch + a->scratch.run_start),
                     (uint32_t *)(team.scratch + a->scratch.candidates),
                     (int32_t *)(team.scratch + a->scratch.ranks),
                     (uint16_t *)(team.scratch + a->scratch.own_slot),
                     (float *)(team.scratch + a->scratch.points),
                     (uint8_t *)(team.scratch + a->scratch.types)};
    return b;
}

PORT_KERNEL_INLINE void report(const Build *b, int runs, int slots) {
    const MdBuildHead *head = b->head;
    int64_t *item = &PORT_AT(b->a->report, 0);
    b->tile->slots = slots;
    b->tile->boundary = head->boundary;
    bool wide = false;
    for (int d = 0; d < 3; d++) wide |= head->hi[d] - head->center[d] > b->a->float_radius;
    port_atomic_max_long(&item[MD_NEED_RUNS], runs);
    port_atomic_max_long(&item[MD_NEED_CANDIDATES], head->candidates);
    port_atomic_max_long(&item[MD_NEED_SLOTS], slots);
    port_atomic_max_long(&item[MD_NEED_LENGTH], head->longest);
    port_atomic_add_long(&item[MD_COUNT_NEIGHBORS], head->neighbors);
    if (head->boundary) port_atomic_add_long(&item[MD_COUNT_BOUNDARY_TILES], 1);
    if (wide) port_atomic_add_long(&item[MD_COUNT_WIDE_TILES], 1);
}

PORT_TEAM_BOUNDED(md_tiles_build, MD_ROOMY_LANES, 2, team, a) {
    if (team.index >= PORT_AT(a->report, MD_NEED_TILES) ||
        PORT_AT(a->report, MD_NEED_ROWS) > a->row_room)
        return;
    const Build b = build_of(team, a);
    find_bounds(team, &b);
    const Frame frame = frame_of(&b);
    const int runs = b.head->cell_count[1] * b.head->cell_count[2];
    const int slots = stage_tile(team, &b, &frame, runs);
    if (slots > 0 && slots <= a->tiles.slot_room && slots <= MD_MAX_SLOTS)
        list_tile(team, &b, &frame, slots);
    port_team_barrier(team);
    PORT_TEAM_RANGE (team, once, 1) report(&b, runs, slots);
}
