/* Which atoms go to which ranks, for halos and migration alike.
 *
 * A route leads to the subdomain at some offset in the periodic grid of ranks, which may be an
 * image of our own. Along each axis, each offset has an interval of coordinates, and an atom takes
 * every route, other than that of offset (0, 0, 0), whose three intervals hold it. */
#ifndef MD_ROUTES_H
#define MD_ROUTES_H

#include "comm/exchange.h"
#include "md/engine.h"

/* Holds lo <= x < hi. If lo > hi it runs through the periodic boundary: x >= lo or x < hi. */
typedef struct {
    double lo, hi;
} MdInterval;

typedef MdInterval MdIntervalRule(const MdSystem *system, int axis, int offset);

typedef struct {
    MdInterval interval;
    int axis; /* -1 for one without other offsets, whose interval holds every atom */
} MdAxisInterval;

PORT_VIEW(MdIntervals, MdAxisInterval, 1, PORT_LAYOUT_RIGHT, 0);
PORT_VIEW(MdTriples, int32_t, 2, PORT_LAYOUT_RIGHT, 3);
PORT_VIEW(MdMasks, uint32_t, 1, PORT_LAYOUT_RIGHT, 0);
/* Whole numbers, padded with a 0 to be shaped like positions. */
PORT_VIEW(MdPeriods, double, 2, PORT_LAYOUT_RIGHT, 4);

typedef struct {
    CommExchange *exchange;
    int depth[3]; /* the largest offset along each axis */
    int count;    /* routes; they are numbered peer after peer */
    int peer_count;
    int *peers;            /* distinct ranks */
    int *peer_routes;      /* each peer's first route, then the count */
    MdTriples interval_of; /* for each route and axis */
    MdPeriods period;      /* for each route: in which image of the box it ends */

    /* What md_routes_select chose: items, route after route, each in the atoms' order. */
    int64_t sent, received;
    PortLongs first_item; /* pinned; for each route, then the count */
    PortInts item_atom, item_route;

    MdIntervals intervals; /* axis after axis, by offset */
    int interval_count;
    MdMasks masks;
    PortLongs chunk_items;
} MdRoutes;

void md_routes_create(MdRoutes *routes, MdSystem *system);
void md_routes_destroy(MdRoutes *routes);

/* Routes the `count` atoms from `first` on, and plans the exchange. `depth` must be the same on
 * every rank, and not all 0. Collective. */
void md_routes_select(MdRoutes *routes, MdSystem *system, const int depth[3], MdIntervalRule *rule,
                      int first, int count);

#endif
