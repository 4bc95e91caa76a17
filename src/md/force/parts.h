/* Where a GPU has more lanes than atoms, each list is split into parts, and each part gets a lane.
 * A warp walks the same part of the lists of one group. The lanes leave their sums in scratch, and
 * after a barrier one lane adds up those of each atom, always in the same order. */
#ifndef MD_FORCE_PARTS_H
#define MD_FORCE_PARTS_H

#include "md/force/slots.h"
#include "md/force/sums.h"

/* Lane k works on part k / rows of atom k % rows. */
typedef struct {
    int count; /* of each list */
    int rows;  /* the tile's atoms, rounded up to whole groups if lists are split */
    int lanes;
    PORT_SPAN(Sum) sums;     /* [sum][lane] */
    PORT_SPAN(Pack) squares; /* likewise */
} Parts;

PORT_KERNEL_INLINE Parts parts_in(const Slots *slots, Variant variant) {
    Parts parts;
    parts.lanes = PORT_WIDE_TEAMS ? slots->t->split_lanes : 0;
    parts.count = 1;
    parts.rows = (slots->tile.count + PACK - 1) / PACK;
    if (parts.lanes) {
        parts.rows = (parts.rows + MD_GROUP - 1) & -MD_GROUP;
        parts.count = (int)port_least(parts.lanes / parts.rows, MD_MAX_PARTS);
    }
    PortScratch scratch = slots->rest;
    const int squares = variant.tally ? 2 : 1;
    const int sums = (variant.tally ? MD_TALLY_PART_SUMS : MD_PART_SUMS) - squares;
    PORT_CARVE(&scratch, parts.sums, "sums of parts", sums * parts.lanes);
    PORT_CARVE(&scratch, parts.squares, "squares of parts", squares * parts.lanes);
    (void)PORT_INDEX("scratch of a traversal", 0, scratch.bytes, slots->t->scratch_bytes);
    return parts;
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
    for (int c = 0; c < 6; c++) EXCHANGE(parts->sums, 4 + c, forces->virial[c]);
    if (EXACT) EXCHANGE(parts->squares, 1, forces->energy_squares);
#undef EXCHANGE
}

#endif
