/* Chooses which atoms to send to which ranks, for both the halo and migration.
 *
 * A route leads to the subdomain at some offset, such as (1, 0, -1), in the periodic grid of ranks.
 * That may be a periodic image of this rank's own subdomain. Along each axis, a rule gives each
 * offset an interval of coordinates. An atom takes every route whose three intervals hold it,
 * except that of offset (0, 0, 0). An atom on a route is an item of the exchange with that route's
 * rank. */
#ifndef MD_DOMAIN_ROUTES_H
#define MD_DOMAIN_ROUTES_H

#include "comm/exchange.h"
#include "md/domain/system.h"

/* Holds lo <= x < hi. If lo > hi it runs through the periodic boundary: x >= lo or x < hi. */
typedef struct {
    double lo, hi;
} MdInterval;

/* `width` is that of the halo, and 0 for migration. */
typedef MdInterval MdIntervalRule(const MdDomain *domain, int axis, int offset, double width);

typedef struct {
    MdInterval interval;
    int axis; /* -1 if the axis has only the offset 0, which every atom takes */
} MdAxisInterval;

PORT_VIEW(MdIntervals, MdAxisInterval, 1, PORT_LAYOUT_RIGHT, 0);
PORT_VIEW(MdTriples, int32_t, 2, PORT_LAYOUT_RIGHT, 3);
PORT_VIEW(MdMasks, uint32_t, 1, PORT_LAYOUT_RIGHT, 0);
/* Periodic shifts in box lengths, padded with a 0 to have the shape of positions. */
PORT_VIEW(MdPeriods, double, 2, PORT_LAYOUT_RIGHT, 4);

typedef struct {
    CommExchange *exchange;
    int grid[3];           /* the grid of ranks for which the routes were made */
    int depth[3];          /* the largest offset along each axis */
    int count;             /* routes; they are numbered peer after peer */
    int *rank;             /* for each route: the peer that it leads to */
    MdTriples interval_of; /* for each route and axis */
    MdPeriods period;      /* for each route: in which image of the box it ends */

    /* The result of md_routes_select. Items are in order of route, and then of atom. */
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

/* Finds the routes of the `count` atoms from `first` on, and plans the exchange. `depth` must be
 * the same on every rank, and not all 0. Collective. */
void md_routes_select(MdRoutes *routes, MdSystem *system, const int depth[3], MdIntervalRule *rule,
                      double width, int first, int count);

#endif
