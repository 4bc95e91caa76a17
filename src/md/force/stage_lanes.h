/* Part of slots.h: how a GPU fills the slots. Two lanes share a slot: one takes (x, y), and the
 * other (z, type). A warp's load then touches each line of the cache once, which is what its time
 * depends on. */
#ifndef MD_FORCE_STAGE_LANES_H
#define MD_FORCE_STAGE_LANES_H

/* Half of an MdRecord. */
typedef struct __attribute__((aligned(16))) {
    double at[2];
} Half;

PORT_KERNEL_INLINE void set_half(const Slots *slots, int slot, int half, Half x, double value) {
    const double *center = slots->tile.center, scale = slots->t->scale[0];
    Duo duo = {{(Real)(MIXED ? (x.at[0] - (half ? center[2] : center[0])) * scale : x.at[0]),
                (Real)(MIXED ? (x.at[1] - center[1]) * scale : x.at[1])}};
    if (half && slots->staging & MD_STAGE_VALUE) duo.at[1] = (Real)value;
    if (half && slots->staging & MD_STAGE_TYPE) {
        const uint8_t kind = slots->t->kind_of[(int)x.at[1]];
        if (types_are_apart(slots->staging))
            PORT_ITEM(slots->types, slot) = kind;
        else
            duo.at[1] = kind;
    }
    if (!SPLITS_SLOTS)
        ((Duo *)&PORT_ITEM(slots->xyzw, slot))[half] = duo;
    else if (slots->staging & MD_STAGE_VALUE)
        *(half ? &PORT_ITEM(slots->zw, slot) : &PORT_ITEM(slots->xy, slot)) = duo;
    else if (half)
        PORT_ITEM(slots->z, slot) = duo.at[0];
    else
        PORT_ITEM(slots->xy, slot) = duo;
}

/* Each lane takes one half of a batch of slots, and starts all their loads before it waits for one.
 * A branch would prevent that, so in place of a slot past the end it stages its first again. */
PORT_KERNEL_INLINE void stage_halves(PortTeam team, const Slots *slots, MdStagedAtoms staged) {
    enum { BATCH = 6, STEP = PORT_WARP / 2 };
    const MdTiles *tiles = &slots->t->tiles;
    PORT_LANES (team, lane) {
        const int half = lane & 1, end = slots->tile.slots;
        const int start =
            (int)((unsigned)lane / PORT_WARP * BATCH * STEP + (unsigned)lane % PORT_WARP / 2);
        PORT_NO_UNROLL
        for (int first = MD_BANKS + start; first < end; first += BATCH * (team.lanes >> 1)) {
            int slot[BATCH];
            uint32_t source[BATCH];
            Half x[BATCH];
            double value[BATCH];
            PORT_UNROLL
            for (int k = 0; k < BATCH; k++) {
                slot[k] = first + k * STEP < end ? first + k * STEP : first;
                source[k] = PORT_ITEM(staged, slot[k]);
                x[k] = ((const Half *)md_tiles_source(tiles, source[k]))[half];
                value[k] = half ? value_of(slots, md_staged_atom(source[k])) : 0;
            }
            uint32_t shifts = 0;
            PORT_UNROLL
            for (int k = 0; k < BATCH; k++) shifts |= source[k] ^ (uint32_t)MD_NO_SHIFT << MD_SHIFT_BIT;
            if (shifts >> MD_SHIFT_BIT) {
                PORT_UNROLL
                for (int k = 0; k < BATCH; k++) {
                    const Half shift = ((const Half *)MD_RECORD(tiles->shifts, source[k] >> MD_SHIFT_BIT))[half];
                    x[k].at[0] += shift.at[0];
                    x[k].at[1] += shift.at[1];
                }
            }
            PORT_UNROLL
            for (int k = 0; k < BATCH; k++) set_half(slots, slot[k], half, x[k], value[k]);
        }
    }
}

#endif
