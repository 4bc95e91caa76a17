#include "md/routes.h"

#include "base/memory.h"
#include "md/routes_kernels.h"
#include "md/system.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    int rank, index, period[3], interval[3];
} Route;

void md_routes_create(MdRoutes *routes, MdSystem *system) {
    *routes = (MdRoutes){.exchange = comm_exchange_create(system->comm, system->exec)};
}

void md_routes_destroy(MdRoutes *routes) {
    comm_exchange_destroy(routes->exchange);
    free(routes->peers);
    free(routes->peer_routes);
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

static void find_peers(MdRoutes *routes, const Route *list) {
    routes->peers = base_reallocate(routes->peers, (size_t)routes->count, sizeof(int));
    routes->peer_routes =
        base_reallocate(routes->peer_routes, (size_t)routes->count + 1, sizeof(int));
    routes->peer_count = 0;
    for (int r = 0; r < routes->count; r++) {
        if (r > 0 && list[r].rank == list[r - 1].rank) continue;
        routes->peers[routes->peer_count] = list[r].rank;
        routes->peer_routes[routes->peer_count++] = r;
    }
    routes->peer_routes[routes->peer_count] = routes->count;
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

static void lay_routes(MdRoutes *routes, MdSystem *system, const int depth[3]) {
    memcpy(routes->depth, depth, sizeof routes->depth);
    const int count = routes->count =
        (2 * depth[0] + 1) * (2 * depth[1] + 1) * (2 * depth[2] + 1) - 1;
    Route *list = BASE_NEW(Route, count);
    for (int r = 0; r < count; r++)
        list[r] = route_to(&system->domain, depth, r + (r >= count / 2));
    qsort(list, (size_t)count, sizeof *list, compare_routes);
    find_peers(routes, list);
    upload_routes(routes, system->exec, list);
    free(list);
}

static void upload_intervals(MdRoutes *routes, MdSystem *system, MdIntervalRule *rule) {
    const int *depth = routes->depth;
    const int count = routes->interval_count = 2 * (depth[0] + depth[1] + depth[2]) + 3;
    MdAxisInterval *intervals = BASE_NEW(MdAxisInterval, count), *next = intervals;
    for (int d = 0; d < 3; d++)
        for (int offset = -depth[d]; offset <= depth[d]; offset++)
            *next++ = (MdAxisInterval){rule(system, d, offset), depth[d] ? d : -1};
    PORT_RESERVE(system->exec, &routes->intervals, "route intervals", count);
    port_copy_bytes(system->exec, routes->intervals.data, intervals,
                    sizeof *intervals * (size_t)count);
    free(intervals);
}

static void plan_exchange(MdRoutes *routes) {
    int64_t *counts = BASE_NEW(int64_t, routes->peer_count);
    for (int p = 0; p < routes->peer_count; p++)
        counts[p] = PORT_AT(routes->first_item, routes->peer_routes[p + 1]) -
                    PORT_AT(routes->first_item, routes->peer_routes[p]);
    routes->received =
        comm_exchange_plan(routes->exchange, routes->peer_count, routes->peers, counts);
    free(counts);
}

void md_routes_select(MdRoutes *routes, MdSystem *system, const int depth[3], MdIntervalRule *rule,
                      int first, int count) {
    PortExec *exec = system->exec;
    if (memcmp(depth, routes->depth, sizeof routes->depth) != 0) lay_routes(routes, system, depth);
    upload_intervals(routes, system, rule);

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
