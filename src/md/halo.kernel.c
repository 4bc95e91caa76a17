#include "md/halo_kernels.h"

/* How many items ahead a core asks for the lines that another has had last. */
enum { LEAD = 48 };

PORT_KERNEL_INLINE void make_ghost(const MdGhostSource *s, int64_t item, MdPosition *to) {
    const int atom = PORT_AT(s->item_atom, item), route = PORT_AT(s->item_route, item);
    MdPosition ghost[4];
    PORT_UNROLL
    for (int c = 0; c < 4; c++) /* the same for all four, which lets a CPU do them at once */
        ghost[c] =
            PORT_AT(s->x, atom, c) - (MdPosition)(PORT_AT(s->period, route, c) * s->length[c]);
    PORT_UNROLL
    for (int c = 0; c < 4; c++) to[c] = ghost[c];
}

PORT_FOR(md_halo_pack_positions, item, a) {
    port_prefetch_to_write(&a->message[4 * (item + LEAD)]);
    make_ghost(&a->source, item, &a->message[4 * item]);
}

PORT_TEAM(md_halo_fetch_positions, team, a) {
    for (int k = 0; k < a->count; k++) {
        const CommPiece part = comm_batch_part(a, k, team.index);
        if (part.count == 0) continue;
        const MdGhostSource source = *(const MdGhostSource *)(const void *)part.sheet;
        for (int64_t i = -LEAD; i < part.count; i++) {
            if (i + LEAD < part.count)
                port_prefetch(
                    PORT_ADDRESS(source.x, PORT_AT(source.item_atom, part.first + i + LEAD), 0));
            if (i >= 0) make_ghost(&source, part.first + i, (MdPosition *)(void *)part.to + 4 * i);
        }
    }
}

PORT_FOR(md_halo_pack_values, item, a) {
    a->message[item] = PORT_AT(a->values, PORT_AT(a->item_atom, item));
}

PORT_FOR(md_halo_pack_forces, ghost, a) {
    for (int d = 0; d < 3; d++) a->message[3 * ghost + d] = PORT_AT(a->f, a->first + ghost, d);
}

PORT_FOR(md_halo_add_forces, k, a) {
    const int64_t item = a->first + k;
    for (int d = 0; d < 3; d++)
        PORT_AT(a->f, PORT_AT(a->item_atom, item), d) += a->message[3 * item + d];
}
