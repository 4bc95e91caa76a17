#include "md/routes_kernels.h"

PORT_FOR(md_routes_mask_atoms, index, a) {
    const int64_t chunk = index / a->routes.interval_count;
    const MdAxisInterval along = PORT_AT(a->routes.intervals, index % a->routes.interval_count);
    const int first = a->first + (int)chunk * MD_CHUNK_ATOMS;
    const int count = (int)port_least(a->end - first, MD_CHUNK_ATOMS);
    const uint32_t all = UINT32_MAX >> (MD_CHUNK_ATOMS - count);
    uint32_t past_lo = 0, past_hi = 0;
    for (int k = along.axis < 0 ? 0 : count; k-- > 0;) {
        const double x = (double)PORT_AT(a->x, first + k, along.axis);
        past_lo += past_lo + (x >= along.interval.lo);
        past_hi += past_hi + (x >= along.interval.hi);
    }
    const bool inverted = along.axis < 0 || along.interval.lo > along.interval.hi;
    PORT_AT(a->routes.masks, index) = past_lo ^ past_hi ^ (inverted ? all : 0);
}

PORT_KERNEL_INLINE uint32_t atoms_on(const MdRoutes *routes, int64_t route, int64_t chunk) {
    uint32_t atoms = UINT32_MAX;
    PORT_UNROLL
    for (int d = 0; d < 3; d++)
        atoms &= PORT_AT(routes->masks,
                         chunk * routes->interval_count + PORT_AT(routes->interval_of, route, d));
    return atoms;
}

PORT_FOR(md_routes_count_items, index, a) {
    PORT_AT(a->routes.chunk_items, index) =
        port_popcount(atoms_on(&a->routes, index / a->chunks, index % a->chunks));
}

PORT_FOR(md_routes_find_first_items, route, a) {
    PORT_AT(a->routes.first_item, route) = PORT_AT(a->routes.chunk_items, route * a->chunks);
}

PORT_FOR(md_routes_list_items, index, a) {
    const MdRoutes *routes = &a->routes;
    int64_t item = PORT_AT(routes->chunk_items, index);
    if (item == PORT_AT(routes->chunk_items, index + 1)) return;
    const int64_t route = index / a->chunks, chunk = index % a->chunks;
    for (uint32_t left = atoms_on(routes, route, chunk); left; left &= left - 1, item++) {
        PORT_AT(routes->item_atom, item) =
            a->first + (int)chunk * MD_CHUNK_ATOMS + port_lowest_bit(left);
        PORT_AT(routes->item_route, item) = (int32_t)route;
    }
}
