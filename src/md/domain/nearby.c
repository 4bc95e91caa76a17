#include "md/domain/nearby.h"

#include "base/memory.h"

#include <math.h>

typedef struct {
    const MdDomain *domain;
    const double *width;
    bool with_halo;
    double reach[3]; /* the widths as fractions of the box */
    MdRouteList list;
} Search;

void md_route_list_add(MdRouteList *list, MdRoute route) {
    if (list->count == list->room) {
        list->room = 2 * list->room + 32;
        list->route = base_reallocate(list->route, (size_t)list->room, sizeof route);
    }
    list->route[list->count++] = route;
}

/* The images of a part that are near along one axis. Two ranks that ask about each other round
 * alike, and so agree. */
static void find_periods(const Search *search, const MdBox *part, int axis, int *first, int *last) {
    const MdBox *own = &search->domain->own;
    const double reach = search->reach[axis];
    const double most = md_space_is_periodic(&search->domain->space, axis) ? HUGE_VAL : 0;
    *first = reach < 0 ? 0 : (int)-fmin(floor(reach - (own->lo[axis] - part->hi[axis])), most);
    *last = reach < 0 ? 0 : (int)fmin(floor(reach - (part->lo[axis] - own->hi[axis])), most);
}

static void add_image(Search *search, const MdPart *part, const int period[3]) {
    const MdDomain *domain = search->domain;
    if (part->first == domain->rank && !period[0] && !period[1] && !period[2]) return;
    MdBox image = part->fractions;
    for (int d = 0; d < 3; d++) {
        image.lo[d] += period[d];
        image.hi[d] += period[d];
    }
    MdRoute route = {md_domain_territory(domain, &image), .rank = part->first};
    for (int d = 0; d < 3; d++) {
        const double width = search->width[d];
        const double halo = width < 0 ? HUGE_VAL : search->with_halo ? width : 0;
        route.period[d] = period[d];
        route.region.lo[d] -= halo;
        route.region.hi[d] += halo;
    }
    md_route_list_add(&search->list, route);
}

static void search_part(Search *search, MdPart part) {
    int first[3], last[3];
    for (int d = 0; d < 3; d++) {
        find_periods(search, &part.fractions, d, &first[d], &last[d]);
        if (first[d] > last[d]) return;
    }
    if (part.ranks > 1) {
        for (int upper = 0; upper < 2; upper++)
            search_part(search, md_part_half(part, search->domain->cuts, upper));
        return;
    }
    for (int z = first[2]; z <= last[2]; z++)
        for (int y = first[1]; y <= last[1]; y++)
            for (int x = first[0]; x <= last[0]; x++) add_image(search, &part, (int[]){x, y, z});
}

MdRouteList md_nearby_subdomains(const MdDomain *domain, const double width[3], bool with_halo) {
    Search search = {domain, width, .with_halo = with_halo};
    for (int d = 0; d < 3; d++) search.reach[d] = width[d] / md_box_length(&domain->box, d);
    search_part(&search, md_part_whole(domain->ranks));
    return search.list;
}

/* In a grid, the halo spans so many of the thinnest subdomains. In any tree, it reaches at most
 * into every subdomain of the images that it spans. */
double md_nearby_estimate_count(const MdDomain *domain, const double width[3]) {
    double subdomains = 1, images = 1;
    for (int d = 0; d < 3; d++) {
        const double reach = fmax(width[d], 0) / md_box_length(&domain->box, d);
        subdomains *= 2 * ceil(reach / domain->thinnest[d]) + 1;
        if (md_space_is_periodic(&domain->space, d)) images *= 2 * ceil(reach) + 1;
    }
    return fmin(subdomains, images * domain->ranks) - 1;
}
