/* Where a GPU has more lanes than atoms, each list is split into parts, and each part gets a lane.
 * A warp walks the same part of the lists of one group. The lanes leave their sums in scratch, and
 * after a barrier one lane adds up those of each atom, always in the same order. */
#ifndef MD_FORCE_PARTS_H
#define MD_FORCE_PARTS_H

#include "md/force/slots.h"
#include "md/force/sums.h"

/* The warps of a group's parts follow one another. */
typedef struct {
    int bits; /* a list has 2^bits parts */
    int work; /* how many lanes, or on a CPU packs, have some */
    int lanes;
    PORT_SPAN(Sum) sums;     /* [sum][lane] */
    PORT_SPAN(Pack) squares; /* likewise */
} Parts;

PORT_KERNEL_INLINE Parts parts_in(const Slots *slots, Variant variant) {
    Parts parts;
    parts.lanes = PORT_WIDE_TEAMS ? slots->t->split_lanes : 0;
    parts.bits = 0;
    parts.work = (slots->tile.count + PACK - 1) / PACK;
    if (parts.lanes) {
        parts.work = (parts.work + MD_GROUP - 1) & -MD_GROUP;
        for (; 2 * parts.work <= parts.lanes && 1 << parts.bits < MD_MAX_PARTS; parts.work *= 2)
            parts.bits++;
    }
    PortScratch scratch = slots->rest;
    const int squares = variant.tally ? 2 : 1;
    const int sums = (variant.tally ? MD_TALLY_PART_SUMS : MD_PART_SUMS) - squares;
    PORT_CARVE(&scratch, parts.sums, "sums of parts", sums * parts.lanes);
    PORT_CARVE(&scratch, parts.squares, "squares of parts", squares * parts.lanes);
    (void)PORT_INDEX("scratch of a traversal", 0, scratch.bytes, slots->t->scratch_bytes);
    return parts;
}

PORT_KERNEL_INLINE int parts_atom(const Parts *parts, unsigned lane) {
    return (int)((lane / MD_GROUP >> parts->bits) * MD_GROUP + lane % MD_GROUP) * PACK;
}

PORT_KERNEL_INLINE int parts_part(const Parts *parts, unsigned lane) {
    return (int)(lane / MD_GROUP & ((1U << parts->bits) - 1));
}

PORT_KERNEL_INLINE int parts_lane(const Parts *parts, unsigned atom, unsigned part) {
    return (int)(((atom / MD_GROUP << parts->bits) + part) * MD_GROUP + atom % MD_GROUP);
}

/* Stores a lane's sums, or with `adds` adds the stored ones to `forces`. */
PORT_KERNEL_INLINE void parts_exchange(const Parts *parts, Variant variant, int lane,
                                       Forces *forces, bool adds) {
#define EXCHANGE(span, row, value)                                  \
    (adds ? ((value) += PORT_ITEM(span, (row)*parts->lanes + lane)) \
          : (PORT_ITEM(span, (row)*parts->lanes + lane) = (value)))
    if (!variant.directed) {
        EXCHANGE(parts->sums, 0, forces->density);
        if (EXACT) EXCHANGE(parts->squares, 0, forces->density_squares);
        return;
    }
    PORT_UNROLL
    for (int d = 0; d < 3; d++) EXCHANGE(parts->sums, d, forces->force[d]);
    if (EXACT) EXCHANGE(parts->squares, 0, forces->force_squares);
    if (!variant.tally) return;
    EXCHANGE(parts->sums, 3, forces->energy);
    PORT_UNROLL
    for (int c = 0; c < 6; c++)
        if (is_summed(variant, c)) EXCHANGE(parts->sums, 4 + c, forces->virial[c]);
    if (EXACT) EXCHANGE(parts->squares, 1, forces->energy_squares);
#undef EXCHANGE
}

#endif
