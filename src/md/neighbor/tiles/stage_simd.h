/* The first half of a tile's build on a CPU: gives a slot to each atom within reach of it. */
#ifndef MD_NEIGHBOR_TILES_STAGE_SIMD_H
#define MD_NEIGHBOR_TILES_STAGE_SIMD_H

#include "md/neighbor/tiles/build_tile.h"
#include "portability/simd.h"

enum { LANES = PORT_VF_LANES };

/* One coordinate of every slot's point. */
PORT_KERNEL_INLINE float *coordinates(const Build *b, int axis) {
    return b->points + (size_t)axis * (b->a->tiles.slot_room + MD_SLOT_SLACK);
}

/* A bit for each lane of a vector that starts so far before the end. */
PORT_KERNEL_INLINE uint32_t lanes_left(int left) {
    return (1U << (left < LANES ? left : LANES)) - 1;
}

typedef struct {
    PortVf middle[3], half[3];
    PortVf limit; /* the squared reach, negated */
} Box;

/* A bit for each point that is within reach of the box. */
PORT_KERNEL_INLINE uint32_t near_box(const Box *box, const PortVf at[3]) {
    PortVf excess = box->limit;
    PORT_UNROLL
    for (int d = 0; d < 3; d++) {
        const PortVf gap =
            port_vf_max(port_vf_abs(at[d] - box->middle[d]) - box->half[d], port_vf_splat(0));
        excess = port_vf_fma(gap, gap, excess);
    }
    return port_vf_signs(excess);
}

PORT_KERNEL_INLINE Box box_of(const Frame *frame, const double lo[3], const double hi[3]) {
    Box box = {.limit = port_vf_splat(-1 - frame->doubt)};
    for (int d = 0; d < 3; d++) {
        const double middle = 0.5 * (lo[d] + hi[d]) - frame->center[d];
        box.middle[d] = port_vf_splat((float)(middle * frame->scale));
        box.half[d] = port_vf_splat((float)(0.5 * (hi[d] - lo[d]) * frame->scale));
    }
    return box;
}

/* Makes points of a vector of staged atoms. */
PORT_KERNEL_INLINE void load_points(const Build *b, const Frame *frame, const uint32_t *staged,
                                    PortVf at[4]) {
    float points[LANES][4];
    const float *rows[LANES];
    PORT_NO_UNROLL
    for (int k = 0; k < LANES; k++) {
        const MdRecord record = md_tiles_shifted(&b->a->tiles, staged[k]);
        for (int c = 0; c < 4; c++) /* all four at once */
            points[k][c] = (float)((record.at[c] - frame->center[c]) * frame->scale);
    }
    PORT_UNROLL
    for (int k = 0; k < LANES; k++) rows[k] = points[k];
    port_vf_records(rows, at);
}

PORT_KERNEL_INLINE uint32_t near_own_atoms(const Build *b, const uint32_t *staged, uint32_t near) {
    for (uint32_t left = near; left; left &= left - 1) {
        const int lane = port_lowest_bit(left);
        const MdRecord record = md_tiles_shifted(&b->a->tiles, staged[lane]);
        if (!is_near_an_own_atom(b, &record)) near -= 1U << lane;
    }
    return near;
}

/* Keeps those of the candidates [slot, end) that are near the tile, side by side, and returns the
 * slot after them. Past the room for slots, it only counts. */
PORT_KERNEL_INLINE int keep_near(const Build *b, const Frame *frame, int slot, int end) {
    const Box box = box_of(frame, b->head->lo, b->head->hi);
    uint32_t *const candidates = b->candidates;
    for (int k = 0; k < LANES; k++) candidates[end + k] = (uint32_t)b->first;
    for (int first = slot; first < end; first += LANES) {
        PortVf at[4];
        load_points(b, frame, candidates + first, at);
        uint32_t near = near_box(&box, at) & lanes_left(end - first);
        if (b->a->scattered) near = near_own_atoms(b, candidates + first, near);
        if (slot <= b->a->tiles.slot_room) {
            PORT_UNROLL
            for (int d = 0; d < 3; d++) port_vf_compress(coordinates(b, d) + slot, near, at[d]);
            port_vf_compress((float *)candidates + slot, near,
                             port_vf_load((const float *)candidates + first));
        }
        slot += port_popcount(near);
    }
    return slot;
}

/* Returns the number of slots, or 0 if there was no room to find out. */
PORT_KERNEL_INLINE int stage_tile(PORT_UNUSED PortTeam team, const Build *b, const Frame *frame,
                                  int runs) {
    if (runs > b->a->run_room) return 0;
    const int room = b->a->candidate_room - LANES;
    int slots = MD_BANKS, most = 0;
    for (int run = 0; run < runs; run++) {
        b->run_start[run] = slots - MD_BANKS;
        const int end = slots + list_run(b, run, slots, room);
        slots = end <= room ? keep_near(b, frame, slots, end) : end;
        most = end > most ? end : most;
    }
    b->run_start[runs] = slots - MD_BANKS;
    b->head->candidates = most + LANES;
    if (most > room) return 0;
    if (slots > b->a->tiles.slot_room) return slots;

    for (int slot = MD_BANKS; slot < slots; slot++) b->staged[slot] = b->candidates[slot];
    for (int slot = MD_BANKS; slot < slots; slot++) {
        const uint32_t own = own_atom(b, b->staged[slot]);
        b->own_slot[own < (uint32_t)b->count ? own : (uint32_t)b->count] = (uint16_t)slot;
    }
    for (int slot = MD_BANKS; slot < slots && b->a->reaches_differ; slot++)
        b->types[slot] = (uint8_t)MD_TYPE_OF(b->a->tiles.x, md_staged_atom(b->staged[slot]));
    for (int d = 0; d < 3; d++) port_vf_store(coordinates(b, d) + slots, port_vf_splat(FAR_POINT));
    return slots;
}

#endif
