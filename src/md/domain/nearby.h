/* Finds the subdomains near this rank's, and their periodic images. Nothing here is collective. */
#ifndef MD_DOMAIN_NEARBY_H
#define MD_DOMAIN_NEARBY_H

#include "md/domain/domain.h"

/* A route leads the atoms in a region to a rank: see routes.h. Routes are compared with memcmp, so
 * the struct must have no padding. */
typedef struct {
    MdBox region;     /* its faces may be infinite */
    double period[3]; /* which periodic image of the box it lies in, in box lengths */
    int64_t rank;
} MdRoute;

/* It starts zeroed. Free `route`. */
typedef struct {
    MdRoute *route;
    int count, room;
} MdRouteList;

void md_route_list_add(MdRouteList *list, MdRoute route);

enum { MD_NO_IMAGES = -1 };

/* Lists, by rank, every subdomain and image that is within `width` of this rank's subdomain along
 * all three axes, but for that subdomain itself. Each rank on the list has this rank on its own. A
 * region is the subdomain's territory, with a halo of that width if `with_halo`. Along an axis
 * whose width is MD_NO_IMAGES, which must not be cut, there are no images, and the regions have no
 * end. */
MdRouteList md_nearby_subdomains(const MdDomain *domain, const double width[3], bool with_halo);

/* About how long that list can be. The answer is the same on every rank. */
double md_nearby_estimate_count(const MdDomain *domain, const double width[3]);

#endif
