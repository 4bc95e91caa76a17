#include "md/domain/domain.h"

#include "base/memory.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

/* The area of the faces that need ghosts. Each such axis counts a trifle more, for the edges. */
static double subdomain_surface(const MdBox *box, const int grid[3], bool wraps) {
    double edge[3], surface = 0, edges = 1;
    for (int d = 0; d < 3; d++) edge[d] = md_box_length(box, d) / grid[d];
    for (int d = 0; d < 3; d++) {
        if (wraps && grid[d] == 1) continue;
        surface += edge[(d + 1) % 3] * edge[(d + 2) % 3];
        edges += 1e-6;
    }
    return surface * edges;
}

static bool matches(const int grid[3], const int wanted[3]) {
    for (int d = 0; d < 3; d++)
        if (wanted[d] && wanted[d] != grid[d]) return false;
    return true;
}

/* With `slabs`, only grids that cut a single axis count. Returns whether any grid fits. */
static bool choose_grid(MdDomain *domain, int ranks, const int wanted[3], bool slabs) {
    double least = (double)INFINITY;
    for (int x = 1; x <= ranks; x++) {
        if (ranks % x) continue;
        for (int y = 1; y <= ranks / x; y++) {
            const int grid[3] = {x, y, ranks / x / y};
            if (ranks / x % y || !matches(grid, wanted)) continue;
            if (domain->space.is_flat && grid[2] > 1) continue;
            if (slabs && x != ranks && y != ranks && grid[2] != ranks) continue;
            const double surface = subdomain_surface(&domain->box, grid, domain->spares_axes);
            if (!(surface < least * (1 - 1e-12))) continue;
            least = surface;
            for (int d = 0; d < 3; d++) domain->grid[d] = grid[d];
        }
    }
    return isfinite(least);
}

/* --- The tree. */

MdPart md_part_whole(int ranks) {
    return (MdPart){.ranks = ranks, .fractions.hi = {1, 1, 1}};
}

MdPart md_part_half(MdPart part, const MdCut *cuts, bool upper) {
    const MdCut *cut = &cuts[part.cut];
    (upper ? part.fractions.lo : part.fractions.hi)[cut->axis] = cut->at;
    part.first += upper ? cut->below : 0;
    part.ranks = upper ? part.ranks - cut->below : cut->below;
    part.cut += upper ? cut->below : 1;
    return part;
}

/* Halves the block of the grid that a part's ranks form: along z if it can, then y, then x. */
static void cut_grid(MdCut *cuts, MdPart part, const int grid[3], double *const planes[3]) {
    if (part.ranks == 1) return;
    int axis = 0, layer = 1; /* the ranks between two planes */
    while (part.ranks > layer * grid[axis]) layer *= grid[axis++];
    const int layers_below = part.ranks / layer / 2, first = part.first / layer % grid[axis];
    cuts[part.cut] = (MdCut){planes[axis][first + layers_below], axis, layers_below * layer};
    for (int upper = 0; upper < 2; upper++)
        cut_grid(cuts, md_part_half(part, cuts, upper), grid, planes);
}

MdCut *md_cuts_of_grid(const int grid[3], double *const planes[3]) {
    const int ranks = grid[0] * grid[1] * grid[2];
    MdCut *cuts = BASE_NEW(MdCut, ranks);
    cut_grid(cuts, md_part_whole(ranks), grid, planes);
    return cuts;
}

static void survey(MdDomain *domain, MdPart part, int depth) {
    if (part.ranks > 1) {
        for (int upper = 0; upper < 2; upper++)
            survey(domain, md_part_half(part, domain->cuts, upper), depth + 1);
        return;
    }
    if (part.first == domain->rank) domain->own = part.fractions;
    if (depth > domain->depth) domain->depth = depth;
    for (int d = 0; d < 3; d++)
        domain->thinnest[d] = fmin(domain->thinnest[d], md_box_length(&part.fractions, d));
}

void md_domain_set_cuts(MdDomain *domain, MdCut *cuts) {
    free(domain->cuts);
    domain->cuts = cuts;
    domain->depth = 0;
    for (int d = 0; d < 3; d++) domain->thinnest[d] = 1;
    survey(domain, md_part_whole(domain->ranks), 0);
}

/* --- The domain. */

static double *find_shares(Comm *comm, double weight, bool any_weight) {
    const int ranks = comm_size(comm);
    double *shares = BASE_NEW(double, ranks + 1);
    shares[comm_rank(comm) + 1] = weight;
    if (any_weight) comm_reduce_doubles(comm, COMM_SUM, shares, ranks + 1);
    for (int k = 1; k <= ranks; k++) shares[k] = shares[k - 1] + (shares[k] > 0 ? shares[k] : 1);
    for (int k = 1; k <= ranks; k++) shares[k] /= shares[ranks];
    return shares;
}

/* A plane of a lattice often lies on one of the grid's. Lowering those a little gives all such
 * atoms to the same side, whatever their rounding. */
void md_domain_space_evenly(MdDomain *domain, int axis) {
    const int parts = domain->grid[axis];
    for (int64_t k = 1; k < parts; k++)
        domain->planes[axis][k] = domain->shares[k * (domain->ranks / parts)] * (1 - 0x1p-44);
    domain->planes[axis][parts] = 1;
}

static void lay_planes(MdDomain *domain) {
    for (int d = 0; d < 3; d++) {
        free(domain->planes[d]);
        domain->planes[d] = BASE_NEW(double, domain->grid[d] + 1);
        md_domain_space_evenly(domain, d);
    }
}

void md_domain_take_usual_grid(MdDomain *domain) {
    if (!domain->spares_axes) return;
    domain->spares_axes = false;
    choose_grid(domain, domain->ranks, (int[3]){0}, false);
    lay_planes(domain);
}

Status md_space_check(const MdSpace *space) {
    if (!space->is_flat || md_space_wraps(space, 2)) return STATUS_OK;
    return BAD_INPUT("in two dimensions, the boundary along z must be p");
}

Status md_domain_set_box(MdDomain *domain, MdBox box) {
    for (int d = 0; d < 3; d++)
        if (!isnormal(md_box_volume(&box)) || md_box_length(&box, d) < 0)
            return BAD_INPUT("the box's volume must be finite and above 0");
    domain->box = domain->given_box = box;
    for (int d = 0; d < 3; d++) {
        const double clearance = domain->clearance[d] = 1e-4 * md_box_length(&box, d);
        if (domain->space.boundary[d][0] == MD_SHRUNK) domain->box.lo[d] -= clearance;
        if (domain->space.boundary[d][1] == MD_SHRUNK) domain->box.hi[d] += clearance;
    }
    return STATUS_OK;
}

Status md_domain_create(MdDomain *domain, Comm *comm, MdBox box, MdSpace space, const int wanted[3],
                        double weight, bool wraps) {
    double heaviest = weight;
    comm_reduce_doubles(comm, COMM_MAX, &heaviest, 1);
    const bool slabs = heaviest > 0;
    const int ranks = comm_size(comm);

    *domain = (MdDomain){.space = space,
                         .rank = comm_rank(comm),
                         .ranks = ranks,
                         .is_grid_given = slabs || wanted[0] || wanted[1] || wanted[2]};
    domain->spares_axes = wraps && !domain->is_grid_given;
    TRY(md_space_check(&space));
    if (space.is_flat && wanted[2] > 1)
        return BAD_INPUT("in two dimensions, the processors command must have 1 rank along z");
    TRY(md_domain_set_box(domain, box));
    if (!choose_grid(domain, ranks, wanted, slabs))
        return BAD_INPUT("the processors command asks for a grid that %d rank%s "
                         "cannot form%s",
                         ranks, ranks == 1 ? "" : "s", slabs ? " in slabs of given weights" : "");

    domain->shares = find_shares(comm, weight, slabs);
    lay_planes(domain);
    md_domain_set_cuts(domain, md_cuts_of_grid(domain->grid, domain->planes));
    return STATUS_OK;
}

void md_domain_destroy(MdDomain *domain) {
    for (int d = 0; d < 3; d++) free(domain->planes[d]);
    free(domain->shares);
    free(domain->cuts);
    *domain = (MdDomain){0};
}

double md_domain_coordinate(const MdDomain *domain, int axis, double fraction) {
    const MdBox *box = &domain->box;
    return fraction == 1 ? box->hi[axis] : box->lo[axis] + fraction * md_box_length(box, axis);
}

static MdBox place_of(const MdDomain *domain, const MdBox *fractions) {
    MdBox part;
    for (int d = 0; d < 3; d++) {
        part.lo[d] = md_domain_coordinate(domain, d, fractions->lo[d]);
        part.hi[d] = md_domain_coordinate(domain, d, fractions->hi[d]);
    }
    return part;
}

MdBox md_domain_own(const MdDomain *domain) {
    return place_of(domain, &domain->own);
}

MdBox md_domain_territory(const MdDomain *domain, const MdBox *fractions) {
    MdBox part = place_of(domain, fractions);
    for (int d = 0; d < 3; d++) {
        if (md_space_wraps(&domain->space, d)) continue;
        if (fractions->lo[d] == 0) part.lo[d] = -HUGE_VAL;
        if (fractions->hi[d] == 1) part.hi[d] = HUGE_VAL;
    }
    return part;
}
