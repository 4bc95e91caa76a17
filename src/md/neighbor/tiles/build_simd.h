/* The second half of a tile's build on a CPU. Each group of 16 atoms sifts out the few hundred
 * slots near its box, and each of its atoms then tests just those, a vector at a time. */
#ifndef MD_NEIGHBOR_TILES_BUILD_SIMD_H
#define MD_NEIGHBOR_TILES_BUILD_SIMD_H

#include "md/neighbor/tiles/stage_simd.h"

/* A group's candidates. */
typedef struct {
    float *at[3];
    float *excess; /* the candidate's square, less the reach's */
    uint16_t *entry;
    int count, found;
    uint16_t *slot_entry; /* the list entry of every slot */
    /* For each of two atoms, a bit for each neighbor: the likely ones, and then the rest. */
    uint32_t *near[2][2];
    uint16_t *hits; /* each atom's list. One that is too long spoils the next. */
    size_t hits_apart;
} Search;

PORT_KERNEL_INLINE Search search_in(const Build *b, char *scratch, int slots) {
    const size_t room = (size_t)b->a->tiles.slot_room + MD_SLOT_SLACK;
    float *floats = (float *)(scratch + b->a->scratch.search);
    uint32_t *bits = (uint32_t *)(floats + 4 * room);
    uint16_t *shorts = (uint16_t *)(bits + 4 * room);
    const Search search = {.at = {floats, floats + room, floats + 2 * room},
                           .excess = floats + 3 * room,
                           .entry = shorts,
                           .slot_entry = shorts + room,
                           .near = {{bits, bits + room}, {bits + 2 * room, bits + 3 * room}},
                           .hits = shorts + 2 * room,
                           .hits_apart = (size_t)b->a->tiles.chunk_room * MD_CHUNK + MD_SLOT_SLACK};
    for (int slot = 0; slot < slots; slot++)
        search.slot_entry[slot] = (uint16_t)(slot * MD_ENTRY_STEP);
    return search;
}

/* Keeps those of the slots [first, end) that are near the box. */
PORT_KERNEL_INLINE void sift(const Build *b, Search *s, const Box *box, int first, int end) {
    const float *const from[3] = {coordinates(b, 0), coordinates(b, 1), coordinates(b, 2)};
    size_t count = (size_t)s->count;
    for (int64_t slot = first; slot < end; slot += LANES) {
        const PortVf at[3] = {port_vf_load(from[0] + slot), port_vf_load(from[1] + slot),
                              port_vf_load(from[2] + slot)};
        const uint32_t near = near_box(box, at) & lanes_left(end - (int)slot);
        PORT_UNROLL
        for (int d = 0; d < 3; d++) port_vf_compress(s->at[d] + count, near, at[d]);
        port_compress_shorts(s->entry + count, near, s->slot_entry + slot);
        count += (size_t)port_popcount(near);
    }
    s->count = (int)count;
}

PORT_KERNEL_INLINE void find_candidates(const Build *b, const Frame *frame, Search *s,
                                        const Bounds *bounds) {
    const Box box = box_of(frame, bounds->lo, bounds->hi);
    int first[3], last[3];
    for (int d = 1; d < 3; d++)
        cells_near(b->a, d, bounds->lo[d], bounds->hi[d], &first[d], &last[d]);
    const MdBuildHead *head = b->head;
    s->count = s->found = 0;
    for (int z = first[2]; z <= last[2]; z++) {
        const int layer = (z - head->first_cell[2]) * head->cell_count[1] - head->first_cell[1];
        sift(b, s, &box, MD_BANKS + b->run_start[layer + first[1]],
             MD_BANKS + b->run_start[layer + last[1] + 1]);
    }
    for (int d = 0; d < 3; d++) port_vf_store(s->at[d] + s->count, port_vf_splat(FAR_POINT));
}

PORT_KERNEL_INLINE size_t vectors_of(const Search *s) {
    return ((size_t)s->count + LANES - 1) / LANES;
}

PORT_KERNEL_INLINE int slot_of(const Search *s, int candidate) {
    return s->entry[candidate] / MD_ENTRY_STEP;
}

/* Readies the candidates for atoms of one type. */
PORT_KERNEL_INLINE void find_excesses(const Build *b, const Search *s, int type) {
    for (int k = 0; k < s->count; k += LANES) {
        PortVf excess = port_vf_splat(b->a->reaches_differ ? 0 : -1);
        PORT_UNROLL
        for (int d = 0; d < 3; d++)
            excess = port_vf_fma(port_vf_load(s->at[d] + k), port_vf_load(s->at[d] + k), excess);
        port_vf_store(s->excess + k, excess);
    }
    if (!b->a->reaches_differ) return;
    for (int k = 0; k < s->count; k++)
        s->excess[k] -= point_reach(b, type, b->types[slot_of(s, k)]);
}

/* Between two atoms of a group there are seldom gaps, so the last one found gives a good guess. */
PORT_KERNEL_INLINE int candidate_in_slot(const Search *s, int slot) {
    const int guess = s->found + slot - slot_of(s, s->found);
    if (guess >= 0 && guess < s->count && slot_of(s, guess) == slot) return guess;
    int first = 0;
    for (int left = s->count; left > 1; left -= left / 2)
        first += slot_of(s, first + left / 2) <= slot ? left / 2 : 0;
    return first;
}

/* An atom, ready for tests. */
typedef struct {
    PortVf factor[3], square;
} Probe;

PORT_KERNEL_INLINE Probe probe_of(const Build *b, int atom) {
    Probe probe;
    float square = 0;
    PORT_UNROLL
    for (int d = 0; d < 3; d++) {
        const float x = coordinates(b, d)[b->own_slot[atom]];
        probe.factor[d] = port_vf_splat(-2 * x);
        square += x * x;
    }
    probe.square = port_vf_splat(square);
    return probe;
}

/* The squared distances to a vector of candidates, less the squared reach. */
PORT_KERNEL_INLINE PortVf excess_of(const Search *s, const Probe *probe, size_t vector) {
    PortVf excess = port_vf_load(s->excess + vector * LANES) + probe->square;
    PORT_UNROLL
    for (int d = 0; d < 3; d++)
        excess = port_vf_fma(probe->factor[d], port_vf_load(s->at[d] + vector * LANES), excess);
    return excess;
}

/* Tests two atoms, which share the loads. Returns whether any pair is in doubt. */
PORT_KERNEL_INLINE bool test_atoms(const Search *s, const Probe probes[2], float doubt,
                                   float band) {
    PortVf closest[2] = {port_vf_splat(doubt), port_vf_splat(doubt)};
    for (size_t v = 0, vectors = vectors_of(s); v < vectors; v++) {
        const PortVf excess[2] = {excess_of(s, &probes[0], v), excess_of(s, &probes[1], v)};
        PORT_UNROLL
        for (int k = 0; k < 2; k++) {
            closest[k] = port_vf_min(port_vf_abs(excess[k]), closest[k]);
            const uint32_t near = port_vf_signs(excess[k]);
            const uint32_t likely =
                band > 0 ? port_vf_signs(excess[k] + port_vf_splat(band)) : near;
            s->near[k][0][v] = likely;
            if (band > 0) s->near[k][1][v] = near & ~likely;
        }
    }
    return port_vf_signs(port_vf_min(closest[0], closest[1]) - port_vf_splat(doubt));
}

PORT_KERNEL_INLINE void set_bit(uint32_t *const near[2], int candidate, bool is_near) {
    const uint32_t bit = 1U << candidate % LANES;
    near[1][candidate / LANES] &= ~bit;
    near[0][candidate / LANES] = (near[0][candidate / LANES] & ~bit) | is_near * bit;
}

PORT_KERNEL_INLINE void settle_doubts(const Build *b, const Search *s, int atom, float doubt,
                                      uint32_t *const near[2]) {
    const Probe probe = probe_of(b, atom);
    for (size_t v = 0; v < vectors_of(s); v++) {
        const PortVf margin = port_vf_abs(excess_of(s, &probe, v)) - port_vf_splat(doubt);
        for (uint32_t left = port_vf_signs(margin); left; left &= left - 1) {
            const int candidate = (int)v * LANES + port_lowest_bit(left);
            set_bit(near, candidate, is_within_reach(b, b->first + atom, slot_of(s, candidate)));
        }
    }
}

/* Extends two atoms' lists. It is a loop apart from the tests, which keeps both chains short. */
PORT_KERNEL_INLINE void add_hits(const Search *s, int part, uint16_t *end[2]) {
    for (size_t v = 0; v < vectors_of(s); v++) {
        uint16_t entries[LANES];
        __builtin_memcpy(entries, s->entry + v * LANES, sizeof entries);
        PORT_UNROLL
        for (int k = 0; k < 2; k++) {
            const uint32_t bits = s->near[k][part][v];
            port_compress_shorts(end[k], bits, entries);
            end[k] += port_popcount(bits);
        }
    }
}

PORT_KERNEL_INLINE uint16_t *hits_of(const Search *s, int atom) {
    return s->hits + (unsigned)atom % MD_GROUP * s->hits_apart;
}

/* The two may be the same. */
PORT_KERNEL_INLINE void list_atoms(const Build *b, const Frame *frame, Search *s,
                                   const int atoms[2]) {
    const Probe probes[2] = {probe_of(b, atoms[0]), probe_of(b, atoms[1])};
    const float band = b->a->unlikely_band;
    const bool doubts = band > 0 ? test_atoms(s, probes, frame->doubt, band)
                                 : test_atoms(s, probes, frame->doubt, 0);
    PORT_UNROLL
    for (int k = 0; k < 2; k++) {
        if (doubts) settle_doubts(b, s, atoms[k], frame->doubt, s->near[k]);
        s->found = candidate_in_slot(s, b->own_slot[atoms[k]]);
        set_bit(s->near[k], s->found, false);
    }
    uint16_t *end[2] = {hits_of(s, atoms[0]), hits_of(s, atoms[1])};
    add_hits(s, 0, end);
    if (band > 0) add_hits(s, 1, end);
    for (int k = 0; k < 2; k++)
        PORT_AT(b->a->tiles.length, b->row + atoms[k]) = (uint16_t)(end[k] - hits_of(s, atoms[k]));
}

/* Pads the group's lists with dummies and interleaves them, two entries moving as one float. */
PORT_KERNEL_INLINE void write_group(const Build *b, const Search *s, int first) {
    const MdTiles *tiles = &b->a->tiles;
    uint16_t *length = &PORT_AT(tiles->length, b->row + first);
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
        do __builtin_memset(hits_of(s, k) + e, 0, MD_SLOT_SLACK * sizeof *s->hits);
        while ((e += MD_SLOT_SLACK) <= longest);
    }
    for (int row = 0; row < MD_GROUP; row += LANES) {
        uint16_t *entries = md_tiles_entries(tiles, b->row + first + row);
        for (size_t e = 0; e < (size_t)longest; e += MD_CHUNK) {
            const float *chunks[LANES];
            PORT_UNROLL
            for (int k = 0; k < LANES; k++) chunks[k] = (const float *)(hits_of(s, row + k) + e);
            PortVf strides[4];
            port_vf_records(chunks, strides);
            PORT_UNROLL
            for (size_t k = 0; k < 4; k++)
                port_vf_store((float *)(entries + (e + 2 * k) * MD_GROUP), strides[k]);
        }
    }
}

/* Atoms of one kind have the same reaches. */
PORT_KERNEL_INLINE int kind_of(const Build *b, int atom) {
    return b->a->reaches_differ ? b->types[b->own_slot[atom]] : 0;
}

PORT_KERNEL_INLINE void list_kind(const Build *b, const Frame *frame, Search *s, int first, int end,
                                  int kind) {
    int atoms[MD_GROUP] = {0}, count = 0;
    for (int atom = first; atom < end; atom++) {
        atoms[count] = atom;
        count += kind_of(b, atom) == kind;
    }
    find_excesses(b, s, kind);
    for (int k = 0; k < count; k += 2)
        list_atoms(b, frame, s, (const int[2]){atoms[k], atoms[k + 1 < count ? k + 1 : k]});
}

PORT_KERNEL_INLINE void list_tile(PortTeam team, const Build *b, const Frame *frame, int slots) {
    Search search = search_in(b, team.scratch, slots);
    for (int first = 0; first < b->count; first += MD_GROUP) {
        const int end = first + MD_GROUP < b->count ? first + MD_GROUP : b->count;
        find_candidates(b, frame, &search, &b->bounds[first / MD_GROUP]);
        const uint16_t *entries = md_tiles_entries(&b->a->tiles, b->row + first);
        for (int e = 0; e < b->head->longest && e < b->a->tiles.chunk_room * MD_CHUNK; e += 2)
            port_prefetch_to_write(entries + e * MD_GROUP);
        uint64_t kinds = 0;
        for (int atom = first; atom < end; atom++) kinds |= (uint64_t)1 << kind_of(b, atom);
        for (; kinds; kinds &= kinds - 1)
            list_kind(b, frame, &search, first, end, port_lowest_bit(kinds));
        write_group(b, &search, first);
    }
}

#endif
