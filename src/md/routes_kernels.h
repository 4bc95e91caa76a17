/* The atoms go in chunks, with a bit for each. A chunk has a mask of the atoms that each interval
 * holds, and three of those give its items on a route. These are counted and, after a scan, listed,
 * so their order comes from no race. */
#ifndef MD_ROUTES_KERNELS_H
#define MD_ROUTES_KERNELS_H

#include "md/routes.h"
#include "portability/kernel.h"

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

#endif
