/* The second half of a tile's build on a GPU, with one lane for each atom.
 *
 * A warp's atoms form a thin slab, so all its lanes test the same slots, and one load serves them
 * all. A pair's excess is its squared distance less the squared reach, so the sign bit of the
 * excess tells a neighbor, or hit. Each lane keeps these bits in one mask for each memory bank.
 *
 * The lane then orders its list so that entry k lies in bank (k ^ lane) % 16, as long as that bank
 * has a hit left. In the force kernel the lanes of a warp then seldom read the same bank at once,
 * which doubles its speed. */
#ifndef MD_NEIGHBOR_TILES_BUILD_LANES_H
#define MD_NEIGHBOR_TILES_BUILD_LANES_H

#include "md/neighbor/tiles/narrow.h"
#include "md/neighbor/tiles/stage.h"

/* A line is 16 consecutive slots, one in each bank. A window is as many lines as a mask has bits.
 */
enum { WINDOW = 64, LINE_STEP = MD_BANKS * MD_ENTRY_STEP };

typedef struct {
    const Build *b;
    int atom, slot, type; /* of the lane's own atom */
    MdPoint
        probe;   /* -2 p and p^2 for its point p: the squared distance to q is p^2 - 2 p.q + q^2 */
    float error; /* as in the Frame */
    MdList list;
    int chunks, neighbors; /* so far */
} Lane;

PORT_KERNEL_INLINE float excess_of(const Lane *lane, int slot, float reach) {
    const float *own = lane->probe.at;
    const MdPoint other = PORT_ITEM(lane->b->s.points, slot);
    const float rest = other.at[3] + (own[3] - reach);
    return fmaf(own[0], other.at[0], fmaf(own[1], other.at[1], fmaf(own[2], other.at[2], rest)));
}

/* Tests a line again, with its close calls in double, and returns a bit for each hit. */
PORT_KERNEL_INLINE uint32_t retest_line(const Lane *lane, int line, bool reaches_differ) {
    const Build *b = lane->b;
    uint32_t hits = 0;
    PORT_NO_UNROLL
    for (int bank = 0; bank < MD_BANKS; bank++) {
        const int slot = line * MD_BANKS + bank;
        const float excess =
            excess_of(lane, slot,
                      reaches_differ ? point_reach(b, lane->type, PORT_ITEM(b->s.types, slot)) : 1);
        const bool is_hit =
            fabsf(excess) < lane->error ? is_within_reach(b, lane->atom, slot) : excess < 0;
        hits |= (uint32_t)is_hit << bank;
    }
    return hits;
}

/* Tests up to 32 lines. Bit k of mask[bank] tells whether that slot of line first + k is a hit. */
PORT_KERNEL_INLINE void test_lines(const Lane *lane, int first, int end, bool reaches_differ,
                                   uint32_t mask[MD_BANKS]) {
    PORT_UNROLL
    for (int bank = 0; bank < MD_BANKS; bank++) mask[bank] = 0;
    PORT_NO_UNROLL
    for (int line = end - 1; line >= first; line--) {
        float closest = lane->error;
        MdChunk types = {{0}}; /* the whole line's, in one load */
        if (reaches_differ)
            types = *(const MdChunk *)PORT_ITEMS(lane->b->s.types, line * MD_BANKS, MD_BANKS);
        PORT_UNROLL
        for (int bank = 0; bank < MD_BANKS; bank++) {
            const int type = (int)(types.pair[bank / 4] >> bank % 4 * 8 & 0xff);
            const float reach = reaches_differ ? point_reach(lane->b, lane->type, type) : 1;
            const float excess = excess_of(lane, line * MD_BANKS + bank, reach);
            closest = fminf(closest, fabsf(excess));
            mask[bank] = port_shift_in_sign(mask[bank], excess);
        }
        if (closest >= lane->error) continue;
        const uint32_t hits = retest_line(lane, line, reaches_differ);
        PORT_UNROLL
        for (int bank = 0; bank < MD_BANKS; bank++)
            mask[bank] = (mask[bank] & ~1U) | (hits >> bank & 1);
    }
}

/* The same for a window, in two halves. It leaves out the lane's own atom. */
PORT_KERNEL_INLINE void test_window(const Lane *lane, int first, int end, uint64_t mask[MD_BANKS]) {
    PORT_UNROLL
    for (int bank = 0; bank < MD_BANKS; bank++) mask[bank] = 0;
    PORT_NO_UNROLL
    for (int from = first + WINDOW / 2; from >= first; from -= WINDOW / 2) {
        const int to = from + WINDOW / 2 < end ? from + WINDOW / 2 : end;
        uint32_t half[MD_BANKS];
        if (lane->b->a->reaches_differ)
            test_lines(lane, from, to, true, half);
        else
            test_lines(lane, from, to, false, half);
        const int own_line = lane->slot / MD_BANKS;
        const uint32_t self = own_line >= from && own_line < to ? 1U << (own_line - from) : 0;
        PORT_UNROLL
        for (int bank = 0; bank < MD_BANKS; bank++)
            mask[bank] =
                mask[bank] << 32 | (half[bank] & ~(bank == lane->slot % MD_BANKS ? self : 0));
    }
}

/* Clears the hits in groups that the lane's atom ignores. The masks take turns in the first place,
 * so that they stay in registers though the loop is not unrolled. */
PORT_KERNEL_INLINE void drop_excluded(const Lane *lane, int first_line, uint64_t mask[MD_BANKS]) {
    const Build *b = lane->b;
    const uint32_t ignored = md_excluder_ignored_by(&b->a->excluder, b->first + lane->atom);
    if (!ignored) return;
    PORT_NO_UNROLL
    for (int bank = 0; bank < MD_BANKS; bank++) {
        uint64_t kept = mask[0];
        for (uint64_t left = kept; left; left &= left - 1) {
            const int line = port_lowest_bit(left);
            if (is_in_groups(b, (first_line + line) * MD_BANKS + bank, ignored))
                kept -= (uint64_t)1 << line;
        }
        PORT_UNROLL
        for (int k = 1; k < MD_BANKS; k++) mask[k - 1] = mask[k];
        mask[MD_BANKS - 1] = kept;
    }
}

/* Moves the mask of bank k ^ twist to place k. Every index is a compile-time constant, so that the
 * masks stay in registers. */
PORT_KERNEL_INLINE void twist_masks(uint64_t mask[MD_BANKS], int twist) {
    PORT_UNROLL
    for (int level = 0; level < 4; level++) {
        const int bit = 1 << level;
        PORT_UNROLL
        for (int k = 0; k < MD_BANKS; k++) {
            if (k & bit) continue;
            const uint64_t low = mask[k], high = mask[k | bit];
            mask[k] = twist & bit ? high : low;
            mask[k | bit] = twist & bit ? low : high;
        }
    }
}

/* How many places of a list of this length belong to the k-th mask. */
PORT_KERNEL_INLINE int places_for(int k, int length) {
    return (length + MD_BANKS - 1 - k) / MD_BANKS;
}

/* How many hits find no place of their own bank in a list of this length. */
PORT_KERNEL_INLINE int count_spare(const uint64_t mask[MD_BANKS], int length) {
    int spare = 0;
    PORT_UNROLL
    for (int k = 0; k < MD_BANKS; k++) {
        const int over = port_popcount(mask[k]) - places_for(k, length);
        spare += over > 0 ? over : 0;
    }
    return spare;
}

/* Removes a hit from the k-th mask, and returns its entry; anything if there is none. `base` is the
 * entry of the first mask in the window's first line. */
PORT_KERNEL_INLINE uint32_t take_entry(uint64_t *mask, int k, uint32_t base) {
    const uint32_t high = (uint32_t)(*mask >> 32), low = (uint32_t)*mask;
    const int line = port_highest_bit((high ? high : low) | 1);
    const uint32_t others = ~(1U << line);
    *mask = (uint64_t)(high & others) << 32 | (high ? low : low & others);
    return ((uint32_t)line * LINE_STEP + (high ? base + 32 * LINE_STEP : base)) ^
           (uint32_t)k * MD_ENTRY_STEP;
}

PORT_KERNEL_INLINE void store_chunk(Lane *lane, MdChunk chunk) {
    const MdTiles *tiles = &lane->b->a->tiles;
    const int k = lane->chunks++;
    if (k >= tiles->chunk_room) return;
    if (tiles->is_narrow)
        narrow_store(narrow_words(tiles, lane->b->row + lane->atom, k), chunk);
    else
        *md_list_segments(lane->list, k, 1) = chunk;
}

/* Appends `length` entries to the list. A bank with too few hits leaves holes, and one with too
 * many has spare hits. The spare hits fill the last holes, so that the bank conflicts of all lanes
 * fall on the same few reads. Dummies fill the other holes. */
PORT_KERNEL_INLINE void append(Lane *lane, uint64_t mask[MD_BANKS], int first_line, int hits,
                               int length) {
    const uint32_t dummy = (uint32_t)lane->atom % MD_BANKS * MD_ENTRY_STEP,
                   base = (uint32_t)first_line * LINE_STEP + dummy;
    PORT_SPAN(uint16_t) spare; /* this lane's column */
    PORT_SPAN_OVER(spare, "spare entries", lane->b->s.spare.data + lane->atom,
                   lane->b->s.spare.extent - lane->atom);
    int spare_end = 0;
    PORT_UNROLL
    for (int k = 0; k < MD_BANKS; k++) {
        PORT_NO_UNROLL
        for (int over = port_popcount(mask[k]) - places_for(k, length); over > 0;
             over--, spare_end += MD_MAX_LANES)
            PORT_ITEM(spare, spare_end) = (uint16_t)take_entry(&mask[k], k, base);
    }
    /* It counts down at each hole: first through the dummies, and then through the spare hits. */
    int filler = spare_end + (length - hits) * MD_MAX_LANES;
    PORT_NO_UNROLL
    for (int done = 0; done < length; done += MD_BANKS) {
        MdChunk chunk = {{0}};
        PORT_UNROLL
        for (int k = 0; k < MD_BANKS; k++) {
            if (k == MD_CHUNK && done + k == length) break;
            const bool hole = (mask[k] >> 32 ? (uint32_t)(mask[k] >> 32) : (uint32_t)mask[k]) == 0;
            const uint32_t hit = take_entry(&mask[k], k, base);
            filler -= hole ? MD_MAX_LANES : 0;
            uint32_t entry = hole ? dummy ^ (uint32_t)k * MD_ENTRY_STEP : hit;
            if (hole && filler < spare_end) entry = PORT_ITEM(spare, filler);
            uint32_t *pair = &chunk.pair[k % MD_CHUNK / 2];
            *pair = k % 2 ? *pair + (entry << 16) : entry;
            if (k % MD_CHUNK == MD_CHUNK - 1) store_chunk(lane, chunk);
        }
    }
}

/* Adds each neighbor's type to its entry. */
PORT_KERNEL_INLINE void tag_types(const Lane *lane) {
    for (int c = 0; c < lane->chunks && c < lane->b->a->tiles.chunk_room; c++) {
        MdChunk chunk = *md_list_segments(lane->list, c, 1);
        PORT_UNROLL
        for (int e = 0; e < MD_CHUNK; e += 2) {
            const uint32_t low = PORT_ITEM(lane->b->s.types, MD_ENTRY(chunk, e) / MD_ENTRY_STEP);
            const uint32_t high =
                PORT_ITEM(lane->b->s.types, MD_ENTRY(chunk, e + 1) / MD_ENTRY_STEP);
            chunk.pair[e / 2] += low + (high << 16);
        }
        *md_list_segments(lane->list, c, 1) = chunk;
    }
}

PORT_KERNEL_INLINE void list_window(Lane *lane, int first_line, int end_line) {
    uint64_t mask[MD_BANKS];
    test_window(lane, first_line, end_line, mask);
    if (lane->b->a->excluder.by_group) drop_excluded(lane, first_line, mask);
    twist_masks(mask, lane->atom % MD_BANKS);
    int hits = 0;
    PORT_UNROLL
    for (int k = 0; k < MD_BANKS; k++) hits += port_popcount(mask[k]);
    lane->neighbors += hits;

    const int step = end_line - first_line > WINDOW ? MD_BANKS : MD_CHUNK;
    /* The warp will walk as far as its longest list, so holes up to that length cost nothing. */
    const int lanes = lane->b->count - lane->atom / MD_GROUP * MD_GROUP;
    int length = (port_warp_max_hint(hits + (hits == 0), lanes) + step - 1) & -step;
    while (count_spare(mask, length) > MD_MOST_SPARE) length += step;
    append(lane, mask, first_line, hits, length);
}

PORT_KERNEL_INLINE void list_atom(const Build *b, const Frame *frame, int atom) {
    const int slot = PORT_ITEM(b->s.own_slot, atom), type = PORT_ITEM(b->s.types, slot);
    const MdPoint point = PORT_ITEM(b->s.points, slot);
    const MdList list = md_tiles_list(&b->a->tiles, b->row + atom);
    Lane lane = {b, atom, slot, type, point, frame->error, list, 0, 0};
    PORT_UNROLL
    for (int d = 0; d < 3; d++) lane.probe.at[d] *= -2;

    const MdBox *slab = &PORT_ITEM(b->s.group_box, atom / MD_GROUP);
    int bottom, top;
    cells_near(b->a, 2, slab->lo[2], slab->hi[2], &bottom, &top);
    int front = b->head->first_cell[1], back = front + b->head->cell_count[1] - 1;
    if (b->a->is_sheet) cells_near(b->a, 1, slab->lo[1], slab->hi[1], &front, &back);
    const int end_line = (run_start(b, back + 1, top) + MD_BANKS - 1) / MD_BANKS;
    const int first_line = run_start(b, front, bottom) / MD_BANKS;
    if (b->a->is_profiled) port_atomic_add_int(&b->head->tests, (end_line - first_line) * MD_BANKS);
    for (int line = first_line; line < end_line; line += WINDOW) list_window(&lane, line, end_line);

    if (b->a->tags_types) tag_types(&lane);

    PORT_AT(b->a->tiles.length, b->row + atom) = (uint16_t)(lane.chunks * MD_CHUNK);
    port_atomic_add_int(&b->head->neighbors, lane.neighbors);
    port_atomic_max_int(&b->head->longest, lane.chunks * MD_CHUNK);
    if (b->a->is_profiled) port_atomic_add_int(&b->head->entries, lane.chunks * MD_CHUNK);
}

PORT_KERNEL_INLINE void list_tile(PORT_UNUSED PortTeam team, const Build *b, const Frame *frame,
                                  PORT_UNUSED int slots) {
    PORT_TEAM_RANGE (team, atom, b->count) list_atom(b, frame, atom);
}

#endif
