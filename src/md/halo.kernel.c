#include "md/halo_kernels.h"

/* A peer was the last to read the buffer, so its cache lines are requested this many items early.
 */
enum { PREFETCH_ITEMS = 48 };

PORT_FOR(md_halo_pack_positions, item, a) {
    port_prefetch_to_write(&a->message[4 * (item + PREFETCH_ITEMS)]);
    const int atom = PORT_AT(a->item_atom, item), route = PORT_AT(a->item_route, item);
    MdPosition ghost[4];
    PORT_UNROLL
    for (int c = 0; c < 4; c++) /* the same for all four, which lets a CPU do them at once */
        ghost[c] =
            PORT_AT(a->x, atom, c) - (MdPosition)(PORT_AT(a->period, route, c) * a->length[c]);
    PORT_UNROLL
    for (int c = 0; c < 4; c++) a->message[4 * item + c] = ghost[c];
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
