/* Chooses which atoms to send to which ranks, for both the halo and migration.
 *
 * An atom takes every route whose region holds it. It is then an item of the exchange with that
 * route's rank, which may be this rank itself. */
#ifndef MD_DOMAIN_ROUTES_H
#define MD_DOMAIN_ROUTES_H

#include "comm/exchange.h"
#include "md/domain/nearby.h"
#include "md/domain/system.h"

/* One side of a region. Routes share these, so that each is tested only once. */
typedef struct {
    double lo, hi;
    int axis; /* -1 if it has no end, and so holds every atom */
} MdInterval;

PORT_VIEW(MdIntervals, MdInterval, 1, PORT_LAYOUT_RIGHT, 0);
PORT_VIEW(MdTriples, int32_t, 2, PORT_LAYOUT_RIGHT, 3);
PORT_VIEW(MdMasks, uint32_t, 1, PORT_LAYOUT_RIGHT, 0);
/* Periodic shifts in box lengths, padded with a 0 to have the shape of positions. */
PORT_VIEW(MdPeriods, double, 2, PORT_LAYOUT_RIGHT, 4);

typedef struct {
    CommExchange *exchange;
    MdRouteList list;
    MdTriples interval_of; /* for each route and axis */
    MdPeriods period;      /* for each route: in which image of the box it ends */

    /* The result of md_routes_select. Items are in order of route, and then of atom. */
    int64_t sent, received;
    PortLongs first_item; /* pinned; for each route, then the count */
    PortInts item_atom, item_route;

    MdIntervals intervals;
    int interval_count;
    MdMasks masks;
    PortLongs chunk_items;
} MdRoutes;

void md_routes_create(MdRoutes *routes, MdSystem *system);
void md_routes_destroy(MdRoutes *routes);

/* Finds the routes of the owned atoms, as if they lay at `x`, and plans the exchange. It takes the
 * list over, which must be in order of rank. Each rank on it must have this rank on its own.
 * Collective. */
void md_routes_select(MdRoutes *routes, MdSystem *system, MdRouteList list, MdPositions x);

#endif
