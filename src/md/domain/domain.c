#include "md/domain/domain.h"

#include "base/memory.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

static double subdomain_surface(const MdBox *box, const int grid[3]) {
    const double x = md_box_length(box, 0) / grid[0], y = md_box_length(box, 1) / grid[1],
                 z = md_box_length(box, 2) / grid[2];
    return x * y + y * z + z * x;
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
            if (slabs && x != ranks && y != ranks && grid[2] != ranks) continue;
            const double surface = subdomain_surface(&domain->box, grid);
            if (!(surface < least * (1 - 1e-12))) continue;
            least = surface;
            for (int d = 0; d < 3; d++) domain->grid[d] = grid[d];
        }
    }
    return isfinite(least);
}

/* Cuts an axis into equal parts. With a weight, it cuts a slab for each rank, collectively. */
static double *cut_axis(Comm *comm, int parts, double weight) {
    double *cuts = BASE_NEW(double, parts + 1);
    if (weight > 0) {
        cuts[comm_rank(comm) + 1] = weight;
        comm_reduce_doubles(comm, COMM_SUM, cuts, parts + 1);
    }
    for (int k = 1; k <= parts; k++) cuts[k] = cuts[k - 1] + (weight > 0 ? cuts[k] : 1);
    for (int k = 1; k <= parts; k++) cuts[k] /= cuts[parts];
    return cuts;
}

Status md_domain_create(MdDomain *domain, Comm *comm, MdBox box, const int wanted[3],
                        double weight) {
    double heaviest = weight;
    comm_reduce_doubles(comm, COMM_MAX, &heaviest, 1);
    const bool slabs = heaviest > 0;
    const int ranks = comm_size(comm);

    *domain = (MdDomain){.box = box};
    if (!isnormal(md_box_volume(&box)) || md_box_volume(&box) < 0)
        return BAD_INPUT("the box's volume must be finite and above 0");
    if (!choose_grid(domain, ranks, wanted, slabs))
        return BAD_INPUT("the processors command asks for a grid that %d rank%s "
                         "cannot form%s",
                         ranks, ranks == 1 ? "" : "s", slabs ? " in slabs of given weights" : "");

    int rank = comm_rank(comm);
    for (int d = 0; d < 3; d++) {
        const bool weighted = slabs && domain->grid[d] > 1;
        domain->cuts[d] = cut_axis(comm, domain->grid[d], !weighted ? 0 : weight > 0 ? weight : 1);
        domain->place[d] = rank % domain->grid[d];
        rank /= domain->grid[d];
    }
    return STATUS_OK;
}

void md_domain_destroy(MdDomain *domain) {
    for (int d = 0; d < 3; d++) free(domain->cuts[d]);
    *domain = (MdDomain){0};
}

int md_domain_period(const MdDomain *domain, int axis, int index) {
    const int parts = domain->grid[axis];
    return index >= 0 ? index / parts : (index + 1) / parts - 1;
}

double md_domain_cut(const MdDomain *domain, int axis, int index) {
    if (index == domain->grid[axis]) return domain->box.hi[axis];
    const int period = md_domain_period(domain, axis, index);
    const double fraction = domain->cuts[axis][index - period * domain->grid[axis]];
    return domain->box.lo[axis] + (fraction + period) * md_box_length(&domain->box, axis);
}

MdBox md_domain_own(const MdDomain *domain) {
    MdBox own;
    for (int d = 0; d < 3; d++) {
        own.lo[d] = md_domain_cut(domain, d, domain->place[d]);
        own.hi[d] = md_domain_cut(domain, d, domain->place[d] + 1);
    }
    return own;
}

int md_domain_neighbor(const MdDomain *domain, const int offset[3]) {
    int rank = 0;
    for (int d = 2; d >= 0; d--) {
        const int index = domain->place[d] + offset[d];
        rank = (rank - md_domain_period(domain, d, index)) * domain->grid[d] + index;
    }
    return rank;
}
