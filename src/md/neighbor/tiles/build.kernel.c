/* Builds the lists, with one team for each tile. The team finds the box around the tile's atoms,
 * gives a slot to every atom within reach of it, and searches the slots for each atom's neighbors.
 */
#include "md/neighbor/tiles/build.h"

#if PORT_WIDE_TEAMS
#include "md/neighbor/tiles/build_lanes.h"
#else
#include "md/neighbor/tiles/build_simd.h"
#endif

PORT_KERNEL_INLINE void report(const Build *b, int stretches, int slots) {
    const MdBuildHead *head = b->head;
    int64_t *item = PORT_ELEMENTS(b->a->report, 0, MD_REPORT_LENGTH);
    b->tile->slots = slots;
    b->tile->boundary = head->boundary;
    bool wide = false;
    for (int d = 0; d < 3; d++) wide |= head->box.hi[d] - head->center[d] > b->a->float_radius;
    port_atomic_max_long(&item[MD_NEED_STRETCHES], stretches);
    port_atomic_max_long(&item[MD_NEED_CANDIDATES], head->candidates);
    port_atomic_max_long(&item[MD_NEED_SLOTS], slots);
    port_atomic_max_long(&item[MD_NEED_CHUNKS], (head->longest + MD_CHUNK - 1) / MD_CHUNK);
    port_atomic_add_long(&item[MD_COUNT_NEIGHBORS], head->neighbors);
    if (head->boundary) port_atomic_add_long(&item[MD_COUNT_BOUNDARY_TILES], 1);
    if (wide) port_atomic_add_long(&item[MD_COUNT_WIDE_TILES], 1);
    if (!b->a->is_profiled) return;
    port_atomic_add_long(&item[MD_COUNT_ENTRIES],
                         PORT_WIDE_TEAMS ? head->entries : head->neighbors);
    port_atomic_add_long(&item[MD_COUNT_SLOTS], slots);
    port_atomic_add_long(&item[MD_COUNT_TESTS], head->tests);
}

#if !PORT_WIDE_TEAMS
/* Ghosts lie only in the margins of the grid of cells. */
PORT_KERNEL_INLINE void add_to_portion(const Build *b, int group, MdPortion portions[2]) {
    const MdBox *box = &PORT_ITEM(b->s.group_box, group);
    const MdCells *cells = &b->a->cells;
    int first[3], last[3];
    bool is_inner = true;
    for (int d = 0; d < 3; d++) {
        cells_near(b->a, d, box->lo[d], box->hi[d], &first[d], &last[d]);
        is_inner &= !cells->margin[d] || (first[d] >= 0 && last[d] < cells->count[d]);
    }
    MdPortion *portion = &portions[is_inner ? MD_INNER : MD_OUTER];
    const int from = run_start(b, first[1], first[2]), to = run_start(b, last[1] + 1, last[2]);
    if (portion->atoms == 0 || from < portion->first_slot) portion->first_slot = from;
    if (to > portion->end_slot) portion->end_slot = to;
    portion->group[portion->atoms / MD_GROUP] = (uint8_t)group;
    portion->atoms += (int)port_least(b->count - group * MD_GROUP, MD_GROUP);
}

PORT_KERNEL_INLINE void find_portions(const Build *b, int64_t tile) {
    MdPortion portions[2] = {0};
    for (int group = 0; group * MD_GROUP < b->count; group++) add_to_portion(b, group, portions);
    for (int k = 0; k < 2; k++) PORT_AT(b->a->portions, tile, k) = portions[k];
    port_atomic_add_long(&PORT_AT(b->a->report, MD_COUNT_INNER_ATOMS), portions[MD_INNER].atoms);
}
#endif

/* Two teams of 384 lanes leave 80 registers to a lane on NVIDIA's GPUs. */
PORT_TEAM_BOUNDED(md_tiles_build, 384, 2, team, a) {
    if (team.index >= PORT_AT(a->report, MD_NEED_TILES) ||
        PORT_AT(a->report, MD_NEED_ROWS) > a->room[MD_NEED_ROWS])
        return;
    MdTile *tile = &PORT_AT(a->tiles.tile, team.index);
    PortScratch scratch = {team.scratch, 0};
    const MdBuildScratch s = md_build_carve(&scratch, a, PORT_WIDE_TEAMS, MD_GROUP);
    const MdStagedAtoms staged = md_tiles_staged(&a->tiles, team.index);
    const Build b = {a, tile, tile->first, tile->count, tile->row, staged, s.head.data, s, scratch};
    find_reaches(team, &b);
    find_boxes(team, &b);
    const Frame frame = frame_of(&b);
    const int stretches = b.head->columns * b.head->cell_count[1] * b.head->cell_count[2];
    const int slots =
        stretches > a->room[MD_NEED_STRETCHES] ? 0 : assign_slots(team, &b, &frame, stretches);
    if (slots > 0 && slots <= a->tiles.slot_room && slots <= MD_MAX_SLOTS) {
        list_tile(team, &b, &frame, slots);
#if !PORT_WIDE_TEAMS
        if (a->portions.data) find_portions(&b, team.index);
#endif
    }
    port_team_barrier(team);
    PORT_TEAM_RANGE (team, once, 1) report(&b, stretches, slots);
}
