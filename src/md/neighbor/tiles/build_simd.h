/* The second half of a tile's build on a CPU, which fills the lists group by group. A group of 16
 * atoms first gathers the few hundred slots near its own box. Its atoms then test just those nearby
 * slots, a vector at a time. A pair's excess is its squared distance less the squared reach, so the
 * sign bit of the excess tells a neighbor. */
#ifndef MD_NEIGHBOR_TILES_BUILD_SIMD_H
#define MD_NEIGHBOR_TILES_BUILD_SIMD_H

#include "md/neighbor/tiles/stage.h"

/* Tests the slots [first, end) against the box. Notes each vector with a slot that is near it,
 * after the `vectors` so far, and returns their new number. */
PORT_KERNEL_INLINE size_t sift_slots(const Build *b, const MdSearch *s, const PointBox *box,
                                     int first, int end, size_t vectors) {
    for (int64_t slot = first; slot < end; slot += WIDTH) {
        PortVf at[3];
        PORT_UNROLL
        for (int d = 0; d < 3; d++) at[d] = port_vf_load(coordinates(b, d, slot, WIDTH));
        const uint32_t near = near_box(box, at, end - (int)slot);
        PORT_ITEM(s->sifted, vectors) = (uint32_t)slot << 16 | near;
        vectors += near != 0;
    }
    return vectors;
}

/* Copies the slots that were sifted out to the nearby slots. It is a loop apart from the tests,
 * which keeps the chains of dependent instructions short in both. */
PORT_KERNEL_INLINE void gather_slots(const Build *b, MdSearch *s, size_t vectors) {
    const bool reaches_differ = b->a->reaches_differ;
    size_t count = 0;
    for (size_t v = 0; v < vectors; v++) {
        const uint32_t slot = PORT_ITEM(s->sifted, v) >> 16,
                       near = PORT_ITEM(s->sifted, v) & 0xffff;
        PORT_UNROLL
        for (int d = 0; d < 3; d++)
            port_vf_compress(PORT_ITEMS(s->at[d], count, WIDTH), near,
                             port_vf_load(coordinates(b, d, slot, WIDTH)));
        port_compress_shorts(PORT_ITEMS(s->entry, count, WIDTH), near,
                             PORT_ITEMS(s->slot_entry, slot, WIDTH));
        if (reaches_differ)
            port_vf_compress(PORT_ITEMS(s->type, count, WIDTH), near,
                             port_vf_load(PORT_ITEMS(s->slot_type, slot, WIDTH)));
        count += (size_t)port_popcount(near);
    }
    s->count = (int)count;
}

PORT_KERNEL_INLINE void find_nearby(const Build *b, const Frame *frame, MdSearch *s,
                                    const MdBox *group) {
    const PointBox box = point_box(frame, group);
    int first[3], last[3];
    for (int d = 1; d < 3; d++)
        cells_near(b->a, d, group->lo[d], group->hi[d], &first[d], &last[d]);
    size_t vectors = 0;
    for (int z = first[2]; z <= last[2]; z++)
        vectors = sift_slots(b, s, &box, run_start(b, first[1], z), run_start(b, last[1] + 1, z),
                             vectors);
    gather_slots(b, s, vectors);
    s->found = 0;
    for (int d = 0; d < 3; d++)
        port_vf_store(PORT_ITEMS(s->at[d], s->count, WIDTH), port_vf_splat(FAR_POINT));
    if (b->a->reaches_differ) port_vf_store(PORT_ITEMS(s->type, s->count, WIDTH), port_vf_splat(0));
}

PORT_KERNEL_INLINE size_t vectors_of(const MdSearch *s) {
    return ((size_t)s->count + WIDTH - 1) / WIDTH;
}

PORT_KERNEL_INLINE int slot_of(const MdSearch *s, int nearby) {
    return PORT_ITEM(s->entry, nearby) / MD_ENTRY_STEP;
}

/* Finds the part of each excess that is the same for all atoms of one type. */
PORT_KERNEL_INLINE void find_excesses(const Build *b, const MdSearch *s, int type) {
    const bool differ = b->a->reaches_differ,
               selects = differ && b->a->types <= PORT_VF_CHOICES && WIDTH > 1;
    for (int k = 0; k < s->count; k += WIDTH) {
        PortVf excess = port_vf_splat(differ ? 0 : -1);
        if (selects)
            excess = -port_vf_select(PORT_ITEMS(b->s.reaches, type * b->a->types, MD_SLACK),
                                     port_vf_load(PORT_ITEMS(s->type, k, WIDTH)));
        PORT_UNROLL
        for (int d = 0; d < 3; d++) {
            const PortVf x = port_vf_load(PORT_ITEMS(s->at[d], k, WIDTH));
            excess = port_vf_fma(x, x, excess);
        }
        port_vf_store(PORT_ITEMS(s->excess, k, WIDTH), excess);
    }
    if (!differ || selects) return;
    for (int k = 0; k < s->count; k++)
        PORT_ITEM(s->excess, k) -= point_reach(b, type, (int)PORT_ITEM(s->type, k));
}

/* The place of a slot among the nearby ones. The slots between two atoms of a group are seldom
 * dropped, so the last one found gives a good guess. Otherwise it takes a binary search. */
PORT_KERNEL_INLINE int find_slot(const MdSearch *s, int slot) {
    const int guess = s->found + slot - slot_of(s, s->found);
    if (guess >= 0 && guess < s->count && slot_of(s, guess) == slot) return guess;
    int first = 0;
    for (int left = s->count; left > 1; left -= left / 2)
        first += slot_of(s, first + left / 2) <= slot ? left / 2 : 0;
    return first;
}

/* An atom at the point p, as -2 p and p^2. Its squared distance to q is p^2 - 2 p.q + q^2. */
typedef struct {
    PortVf factor[3], square;
} Probe;

PORT_KERNEL_INLINE Probe probe_of(const Build *b, int atom) {
    Probe probe;
    float square = 0;
    PORT_UNROLL
    for (int d = 0; d < 3; d++) {
        const float x = *coordinates(b, d, PORT_ITEM(b->s.own_slot, atom), 1);
        probe.factor[d] = port_vf_splat(-2 * x);
        square += x * x;
    }
    probe.square = port_vf_splat(square);
    return probe;
}

PORT_KERNEL_INLINE PortVf excess_of(const MdSearch *s, const Probe *probe, size_t vector) {
    PortVf excess = port_vf_load(PORT_ITEMS(s->excess, vector * WIDTH, WIDTH)) + probe->square;
    PORT_UNROLL
    for (int d = 0; d < 3; d++)
        excess = port_vf_fma(probe->factor[d],
                             port_vf_load(PORT_ITEMS(s->at[d], vector * WIDTH, WIDTH)), excess);
    return excess;
}

/* Tests two atoms, which share the loads. Returns whether rounding may have decided any pair. */
PORT_KERNEL_INLINE bool test_atoms(const MdSearch *s, const Probe probes[2], float error,
                                   float band) {
    PortVf closest[2] = {port_vf_splat(error), port_vf_splat(error)};
    for (size_t v = 0, vectors = vectors_of(s); v < vectors; v++) {
        const PortVf excess[2] = {excess_of(s, &probes[0], v), excess_of(s, &probes[1], v)};
        PORT_UNROLL
        for (int k = 0; k < 2; k++) {
            closest[k] = port_vf_min(port_vf_abs(excess[k]), closest[k]);
            const uint32_t near = port_vf_signs(excess[k]);
            const uint32_t likely =
                band > 0 ? port_vf_signs(excess[k] + port_vf_splat(band)) : near;
            PORT_ITEM(s->near[k][0], v) = likely;
            if (band > 0) PORT_ITEM(s->near[k][1], v) = near & ~likely;
        }
    }
    return port_vf_signs(port_vf_min(closest[0], closest[1]) - port_vf_splat(error));
}

PORT_KERNEL_INLINE void set_bit(const MdWordSpan near[2], int nearby, bool is_near) {
    const uint32_t bit = 1U << nearby % WIDTH;
    uint32_t *likely = &PORT_ITEM(near[0], nearby / WIDTH);
    PORT_ITEM(near[1], nearby / WIDTH) &= ~bit;
    *likely = (*likely & ~bit) | is_near * bit;
}

PORT_KERNEL_INLINE void retest_in_double(const Build *b, const MdSearch *s, int atom, float error,
                                         const MdWordSpan near[2]) {
    const Probe probe = probe_of(b, atom);
    for (size_t v = 0; v < vectors_of(s); v++) {
        const PortVf margin = port_vf_abs(excess_of(s, &probe, v)) - port_vf_splat(error);
        for (uint32_t left = port_vf_signs(margin); left; left &= left - 1) {
            const int nearby = (int)v * WIDTH + port_lowest_bit(left);
            set_bit(near, nearby, is_within_reach(b, atom, slot_of(s, nearby)));
        }
    }
}

/* Clears the bits of the neighbors in groups that the atom ignores. */
PORT_KERNEL_INLINE void drop_excluded(const Build *b, const MdSearch *s, int atom,
                                      const MdWordSpan near[2]) {
    const uint32_t ignored = md_excluder_ignored_by(&b->a->excluder, b->first + atom);
    for (size_t v = 0; ignored && v < vectors_of(s); v++) {
        uint32_t left = PORT_ITEM(near[0], v);
        if (b->a->unlikely_band > 0) left |= PORT_ITEM(near[1], v);
        for (; left; left &= left - 1) {
            const int nearby = (int)v * WIDTH + port_lowest_bit(left);
            if (is_in_groups(b, slot_of(s, nearby), ignored)) set_bit(near, nearby, false);
        }
    }
}

/* A place in an atom's list in `hits`. */
PORT_KERNEL_INLINE uint16_t *hits_of(const MdSearch *s, int atom, size_t e, PORT_UNUSED int count) {
    return PORT_ITEMS(s->hits, (unsigned)atom % MD_GROUP * s->hits_apart + e, count);
}

/* Turns two atoms' bits into list entries. It is a loop apart from the tests, which keeps the
 * chains of dependent instructions short in both. */
PORT_KERNEL_INLINE void add_hits(const MdSearch *s, int part, uint16_t *end[2]) {
    for (size_t v = 0; v < vectors_of(s); v++) {
        uint16_t entries[WIDTH];
        __builtin_memcpy(entries, PORT_ITEMS(s->entry, v * WIDTH, WIDTH), sizeof entries);
        PORT_UNROLL
        for (int k = 0; k < 2; k++) {
            const uint32_t bits = PORT_ITEM(s->near[k][part], v);
            (void)PORT_ITEMS(s->hits, end[k] - s->hits.data, WIDTH); /* for its check */
            port_compress_shorts(end[k], bits, entries);
            end[k] += port_popcount(bits);
        }
    }
}

/* Makes the lists of two atoms, which may be the same one. */
PORT_KERNEL_INLINE void list_atoms(const Build *b, const Frame *frame, MdSearch *s,
                                   const int atoms[2]) {
    const Probe probes[2] = {probe_of(b, atoms[0]), probe_of(b, atoms[1])};
    int own[2];
    for (int k = 0; k < 2; k++)
        own[k] = s->found = find_slot(s, PORT_ITEM(b->s.own_slot, atoms[k]));
    const float band = b->a->unlikely_band;
    const bool is_close = band > 0 ? test_atoms(s, probes, frame->error, band)
                                   : test_atoms(s, probes, frame->error, 0);
    PORT_UNROLL
    for (int k = 0; k < 2; k++) {
        if (is_close) retest_in_double(b, s, atoms[k], frame->error, s->near[k]);
        set_bit(s->near[k], own[k], false); /* an atom is not its own neighbor */
        if (b->a->excluder.by_group) drop_excluded(b, s, atoms[k], s->near[k]);
    }
    uint16_t *end[2] = {hits_of(s, atoms[0], 0, 0), hits_of(s, atoms[1], 0, 0)};
    add_hits(s, 0, end);
    if (band > 0) add_hits(s, 1, end);
    for (int k = 0; k < 2; k++)
        PORT_AT(b->a->tiles.length, b->row + atoms[k]) =
            (uint16_t)(end[k] - hits_of(s, atoms[k], 0, 0));
}

/* Pads the group's lists with dummies and interleaves them. A segment moves as one float. */
PORT_KERNEL_INLINE void write_group(const Build *b, const MdSearch *s, int first) {
    const MdTiles *tiles = &b->a->tiles;
    uint16_t *length = PORT_ELEMENTS(tiles->length, b->row + first, MD_GROUP);
    for (int k = b->count - first; k < MD_GROUP; k++) length[k] = 0;
    int longest = 0, neighbors = 0;
    for (int k = 0; k < MD_GROUP; k++) {
        longest = length[k] > longest ? length[k] : longest;
        neighbors += length[k];
    }
    b->head->neighbors += neighbors;
    if (longest > b->head->longest) b->head->longest = longest;
    if (longest > tiles->chunk_room * MD_CHUNK) return;

    for (int k = 0; k < MD_GROUP; k++) {
        int e = length[k];
        do __builtin_memset(hits_of(s, k, e, MD_SLACK), 0, MD_SLACK * sizeof(uint16_t));
        while ((e += MD_SLACK) <= longest);
    }
    for (int row = 0; row < MD_GROUP; row += WIDTH) {
        MdList list = md_tiles_list(tiles, b->row + first + row);
        for (size_t e = 0; e < (size_t)longest; e += MD_CHUNK) {
            const float *chunks[WIDTH];
            PORT_UNROLL
            for (int k = 0; k < WIDTH; k++)
                chunks[k] = (const float *)hits_of(s, row + k, e, MD_CHUNK);
            PortVf segments[4];
            port_vf_records(chunks, segments);
            PORT_UNROLL
            for (int k = 0; k < 4; k++) {
                port_vf_store(&md_list_segments(list, 0, WIDTH)->as_float, segments[k]);
                md_list_drop(&list, 1);
            }
        }
    }
}

/* Atoms of one kind have the same reaches, and so can be tested together. */
PORT_KERNEL_INLINE int kind_of(const Build *b, int atom) {
    return b->a->reaches_differ ? MD_TYPE_OF(b->a->tiles.x, b->first + atom) : 0;
}

PORT_KERNEL_INLINE void list_kind(const Build *b, const Frame *frame, MdSearch *s, int first,
                                  int end, int kind) {
    int atoms[MD_GROUP] = {0}, count = 0;
    for (int atom = first; atom < end; atom++) {
        atoms[count] = atom;
        count += kind_of(b, atom) == kind;
    }
    find_excesses(b, s, kind);
    for (int k = 0; k < count; k += 2)
        list_atoms(b, frame, s, (const int[2]){atoms[k], atoms[k + 1 < count ? k + 1 : k]});
}

PORT_KERNEL_INLINE void list_tile(PORT_UNUSED PortTeam team, const Build *b, const Frame *frame,
                                  int slots) {
    PortScratch scratch = b->rest;
    MdSearch search = md_search_carve(&scratch, b->a);
    for (int slot = 0; slot < slots; slot++)
        PORT_ITEM(search.slot_entry, slot) = (uint16_t)(slot * MD_ENTRY_STEP);
    for (int slot = MD_BANKS; slot < slots && b->a->reaches_differ; slot++)
        PORT_ITEM(search.slot_type, slot) =
            (float)md_tiles_source(&b->a->tiles, PORT_ITEM(b->staged, slot))->at[MD_TYPE_COLUMN];
    for (int first = 0; first < b->count; first += MD_GROUP) {
        const int end = first + MD_GROUP < b->count ? first + MD_GROUP : b->count;
        find_nearby(b, frame, &search, &PORT_ITEM(b->s.group_box, first / MD_GROUP));
        b->head->tests += (end - first) * (int)vectors_of(&search) * WIDTH;
        const MdList list = md_tiles_list(&b->a->tiles, b->row + first);
        for (int k = 0; 2 * k < b->head->longest && k < md_tiles_segment_room(&b->a->tiles); k++)
            port_prefetch_to_write(md_list_address(list, k));
        uint64_t kinds = 0;
        for (int atom = first; atom < end; atom++) kinds |= (uint64_t)1 << kind_of(b, atom);
        for (; kinds; kinds &= kinds - 1)
            list_kind(b, frame, &search, first, end, port_lowest_bit(kinds));
        write_group(b, &search, first);
    }
}

#endif
