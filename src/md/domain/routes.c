#include "md/domain/routes.h"

#include "base/memory.h"
#include "portability/kernel.h"

#include <stdlib.h>
#include <string.h>

/* The kernels take the atoms in chunks, with one bit for each atom. For each interval, a chunk has
 * a mask of the atoms that the interval holds. The AND of three masks gives the chunk's atoms on a
 * route. These are counted, the counts are scanned, and the atoms are then listed, so their order
 * does not depend on which thread comes first. */
enum { MD_CHUNK_ATOMS = 32 };

typedef struct {
    MdRoutes routes;
    MdPositionsLean x;
    int count; /* of atoms */
    int64_t chunks;
} MdRouteArgs;

/* For each chunk and interval. */
PORT_DECLARE_FOR(md_routes_mask_atoms, MdRouteArgs);
/* For each route and chunk. */
PORT_DECLARE_FOR(md_routes_count_items, MdRouteArgs);
PORT_DECLARE_FOR(md_routes_list_items, MdRouteArgs);
/* For each route, and one more. */
PORT_DECLARE_FOR(md_routes_find_first_items, MdRouteArgs);

#ifdef PORT_TARGET

PORT_KERNEL_INLINE uint32_t mask_of(const MdRouteArgs *a, MdInterval along, int first, int count) {
    uint32_t mask = 0;
    for (int k = 0; k < count; k++) {
        const double x = (double)PORT_AT(a->x, first + k, along.axis);
        mask |= (uint32_t)((x >= along.lo) & (x < along.hi)) << k;
    }
    return mask;
}

PORT_FOR(md_routes_mask_atoms, index, a) {
    const MdInterval along = PORT_AT(a->routes.intervals, index % a->routes.interval_count);
    const int first = (int)(index / a->routes.interval_count) * MD_CHUNK_ATOMS;
    const int count = (int)port_least(a->count - first, MD_CHUNK_ATOMS);
    /* A constant count lets the compiler use vectors. */
    PORT_AT(a->routes.masks, index) = along.axis < 0 ? UINT32_MAX >> (MD_CHUNK_ATOMS - count)
                                      : count == MD_CHUNK_ATOMS
                                          ? mask_of(a, along, first, MD_CHUNK_ATOMS)
                                          : mask_of(a, along, first, count);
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
        PORT_AT(routes->item_atom, item) = (int)chunk * MD_CHUNK_ATOMS + port_lowest_bit(left);
        PORT_AT(routes->item_route, item) = (int32_t)route;
    }
}

#else

void md_routes_create(MdRoutes *routes, MdSystem *system) {
    *routes = (MdRoutes){.exchange = comm_exchange_create(system->comm, system->exec)};
}

void md_routes_destroy(MdRoutes *routes) {
    comm_exchange_destroy(routes->exchange);
    free(routes->list.route);
    PORT_DESTROY(&routes->interval_of);
    PORT_DESTROY(&routes->period);
    PORT_DESTROY(&routes->first_item);
    PORT_DESTROY(&routes->item_atom);
    PORT_DESTROY(&routes->item_route);
    PORT_DESTROY(&routes->intervals);
    PORT_DESTROY(&routes->masks);
    PORT_DESTROY(&routes->chunk_items);
}

/* Returns the interval's place in the table, to which it is added if it is new. */
static int32_t find_interval(MdInterval *table, int *count, const MdBox *region, int axis) {
    const double lo = region->lo[axis], hi = region->hi[axis];
    if (lo == -HUGE_VAL && hi == HUGE_VAL) axis = -1;
    for (int k = *count; k-- > 0;)
        if (table[k].lo == lo && table[k].hi == hi && table[k].axis == axis) return k;
    table[*count] = (MdInterval){lo, hi, axis};
    return (*count)++;
}

static void upload_routes(MdRoutes *routes, PortExec *exec) {
    const size_t count = (size_t)routes->list.count;
    MdInterval *intervals = BASE_NEW(MdInterval, 3 * count);
    int32_t *interval_of = BASE_NEW(int32_t, 3 * count);
    double *period = BASE_NEW(double, 4 * count);
    routes->interval_count = 0;
    for (size_t r = 0; r < count; r++)
        for (int d = 0; d < 3; d++) {
            const MdRoute *route = &routes->list.route[r];
            interval_of[3 * r + d] =
                find_interval(intervals, &routes->interval_count, &route->region, d);
            period[4 * r + d] = route->period[d];
        }
    PORT_RESERVE(exec, &routes->intervals, "route intervals", routes->interval_count);
    PORT_RESERVE(exec, &routes->interval_of, "intervals of route", routes->list.count, 3);
    PORT_RESERVE(exec, &routes->period, "period of route", routes->list.count, 4);
    PORT_RESERVE_IN(exec, PORT_SPACE_PINNED, &routes->first_item, "first item of route",
                    routes->list.count + 1);
    port_copy_bytes(exec, routes->intervals.data, intervals,
                    sizeof *intervals * (size_t)routes->interval_count);
    port_copy_bytes(exec, routes->interval_of.data, interval_of, sizeof *interval_of * 3 * count);
    port_copy_bytes(exec, routes->period.data, period, sizeof *period * 4 * count);
    free(intervals);
    free(interval_of);
    free(period);
}

/* Most rebuilds have the routes of the one before. */
static void take_routes(MdRoutes *routes, PortExec *exec, MdRouteList list) {
    const bool are_same =
        list.count == routes->list.count &&
        !memcmp(list.route, routes->list.route, sizeof(MdRoute) * (size_t)list.count);
    free(routes->list.route);
    routes->list = list;
    if (!are_same) upload_routes(routes, exec);
}

/* Adds up the items of the routes that lead to the same peer. */
static void plan_exchange(MdRoutes *routes) {
    const MdRoute *route = routes->list.route;
    int *peers = BASE_NEW(int, routes->list.count), count = 0;
    int64_t *items = BASE_NEW(int64_t, routes->list.count);
    for (int r = 0; r < routes->list.count; r++) {
        if (r == 0 || route[r].rank != route[r - 1].rank) peers[count++] = (int)route[r].rank;
        items[count - 1] += PORT_AT(routes->first_item, r + 1) - PORT_AT(routes->first_item, r);
    }
    routes->received = comm_exchange_plan(routes->exchange, count, peers, items);
    free(peers);
    free(items);
}

static void list_items(MdRoutes *routes, MdSystem *system, MdPositions x) {
    PortExec *exec = system->exec;
    const int64_t chunks = port_divide_up(system->atoms.count, MD_CHUNK_ATOMS);
    const int64_t masks = chunks * routes->interval_count, counters = chunks * routes->list.count;
    PORT_RESERVE(exec, &routes->masks, "atoms of chunk in interval", masks);
    PORT_RESERVE(exec, &routes->chunk_items, "items of chunk", counters + 1);
    MdRouteArgs args = {*routes, x.lean, system->atoms.count, chunks};
    md_routes_mask_atoms(exec, masks, &args);
    md_routes_count_items(exec, counters, &args);
    port_scan_longs(exec, routes->chunk_items, counters);
    md_routes_find_first_items(exec, routes->list.count + 1, &args);
    port_exec_fence(exec);

    routes->sent = PORT_AT(routes->first_item, routes->list.count);
    PORT_RESERVE(exec, &routes->item_atom, "atom of item", routes->sent);
    PORT_RESERVE(exec, &routes->item_route, "route of item", routes->sent);
    args.routes = *routes;
    md_routes_list_items(exec, counters, &args);
}

void md_routes_select(MdRoutes *routes, MdSystem *system, MdRouteList list, MdPositions x) {
    routes->sent = 0;
    if (list.count > 0) {
        take_routes(routes, system->exec, list);
        list_items(routes, system, x);
    }
    routes->list.count = list.count;
    plan_exchange(routes);
}

#endif
