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
    MdPositions x;
    int first, end; /* the atoms */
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

#else

typedef struct {
    int rank, index, period[3], interval[3];
} Route;

void md_routes_create(MdRoutes *routes, MdSystem *system) {
    *routes = (MdRoutes){.exchange = comm_exchange_create(system->comm, system->exec)};
}

void md_routes_destroy(MdRoutes *routes) {
    comm_exchange_destroy(routes->exchange);
    free(routes->rank);
    PORT_DESTROY(&routes->interval_of);
    PORT_DESTROY(&routes->period);
    PORT_DESTROY(&routes->first_item);
    PORT_DESTROY(&routes->item_atom);
    PORT_DESTROY(&routes->item_route);
    PORT_DESTROY(&routes->intervals);
    PORT_DESTROY(&routes->masks);
    PORT_DESTROY(&routes->chunk_items);
}

static int compare_routes(const void *left, const void *right) {
    const Route *a = left, *b = right;
    return a->rank != b->rank ? a->rank - b->rank : a->index - b->index;
}

static Route route_to(const MdDomain *domain, const int depth[3], int index) {
    Route route = {.index = index};
    int offset[3];
    for (int d = 0, first = 0; d < 3; first += 2 * depth[d++] + 1) {
        offset[d] = index % (2 * depth[d] + 1) - depth[d];
        route.interval[d] = first + depth[d] + offset[d];
        index /= 2 * depth[d] + 1;
        route.period[d] = md_domain_period(domain, d, domain->place[d] + offset[d]);
    }
    route.rank = md_domain_neighbor(domain, offset);
    return route;
}

static void upload_routes(MdRoutes *routes, PortExec *exec, const Route *list) {
    const int count = routes->count;
    int32_t *interval_of = BASE_NEW(int32_t, 3 * count);
    double *period = BASE_NEW(double, 4 * count);
    for (int r = 0; r < count; r++)
        for (int d = 0; d < 3; d++) {
            interval_of[3 * r + d] = list[r].interval[d];
            period[4 * r + d] = list[r].period[d];
        }
    PORT_RESERVE(exec, &routes->interval_of, "intervals of route", count, 3);
    PORT_RESERVE(exec, &routes->period, "period of route", count, 4);
    port_copy_bytes(exec, routes->interval_of.data, interval_of,
                    sizeof *interval_of * 3 * (size_t)count);
    port_copy_bytes(exec, routes->period.data, period, sizeof *period * 4 * (size_t)count);
    PORT_DESTROY(&routes->first_item);
    PORT_CREATE_IN(exec, PORT_SPACE_PINNED, &routes->first_item, "first item of route", count + 1);
    free(interval_of);
    free(period);
}

static void make_routes(MdRoutes *routes, MdSystem *system, const int depth[3]) {
    memcpy(routes->depth, depth, sizeof routes->depth);
    memcpy(routes->grid, system->domain.grid, sizeof routes->grid);
    const int count = routes->count =
        (2 * depth[0] + 1) * (2 * depth[1] + 1) * (2 * depth[2] + 1) - 1;
    Route *list = BASE_NEW(Route, count);
    for (int r = 0; r < count; r++)
        list[r] = route_to(&system->domain, depth, r + (r >= count / 2)); /* skips (0, 0, 0) */
    qsort(list, (size_t)count, sizeof *list, compare_routes);
    routes->rank = base_reallocate(routes->rank, (size_t)count, sizeof(int));
    for (int r = 0; r < count; r++) routes->rank[r] = list[r].rank;
    upload_routes(routes, system->exec, list);
    free(list);
}

static void upload_intervals(MdRoutes *routes, MdSystem *system, MdIntervalRule *rule,
                             double width) {
    const int *depth = routes->depth;
    const int count = routes->interval_count = 2 * (depth[0] + depth[1] + depth[2]) + 3;
    MdAxisInterval *intervals = BASE_NEW(MdAxisInterval, count), *next = intervals;
    for (int d = 0; d < 3; d++)
        for (int offset = -depth[d]; offset <= depth[d]; offset++)
            *next++ = (MdAxisInterval){rule(&system->domain, d, offset, width), depth[d] ? d : -1};
    PORT_RESERVE(system->exec, &routes->intervals, "route intervals", count);
    port_copy_bytes(system->exec, routes->intervals.data, intervals,
                    sizeof *intervals * (size_t)count);
    free(intervals);
}

/* Adds up the items of the routes that lead to the same peer. */
static void plan_exchange(MdRoutes *routes) {
    int *peers = BASE_NEW(int, routes->count), count = 0;
    int64_t *items = BASE_NEW(int64_t, routes->count);
    for (int r = 0; r < routes->count; r++) {
        if (r == 0 || routes->rank[r] != routes->rank[r - 1]) peers[count++] = routes->rank[r];
        items[count - 1] += PORT_AT(routes->first_item, r + 1) - PORT_AT(routes->first_item, r);
    }
    routes->received = comm_exchange_plan(routes->exchange, count, peers, items);
    free(peers);
    free(items);
}

void md_routes_select(MdRoutes *routes, MdSystem *system, const int depth[3], MdIntervalRule *rule,
                      double width, int first, int count) {
    PortExec *exec = system->exec;
    if (memcmp(depth, routes->depth, sizeof routes->depth) != 0 ||
        memcmp(system->domain.grid, routes->grid, sizeof routes->grid) != 0)
        make_routes(routes, system, depth);
    upload_intervals(routes, system, rule, width);

    const int64_t chunks = port_divide_up(count, MD_CHUNK_ATOMS);
    const int64_t masks = chunks * routes->interval_count, counters = chunks * routes->count;
    PORT_RESERVE(exec, &routes->masks, "atoms of chunk in interval", masks);
    PORT_RESERVE(exec, &routes->chunk_items, "items of chunk", counters + 1);
    MdRouteArgs args = {*routes, system->atoms.x, first, first + count, chunks};
    md_routes_mask_atoms(exec, masks, &args);
    md_routes_count_items(exec, counters, &args);
    port_scan_longs(exec, routes->chunk_items, counters);
    md_routes_find_first_items(exec, routes->count + 1, &args);
    port_exec_fence(exec);

    routes->sent = PORT_AT(routes->first_item, routes->count);
    PORT_RESERVE(exec, &routes->item_atom, "atom of item", routes->sent);
    PORT_RESERVE(exec, &routes->item_route, "route of item", routes->sent);
    args.routes = *routes;
    md_routes_list_items(exec, counters, &args);
    plan_exchange(routes);
}

#endif
