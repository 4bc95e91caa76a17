/* An atom and all its neighbors must fit into one tile. A build finds out that they do not only by
 * trying ever smaller tiles, which is slow. These checks find most such inputs at once, and refuse
 * none that would fit. */
#include "md/neighbor/tiles/lists.h"

enum { MAX_NEIGHBORS = MD_MAX_SLOTS - MD_BANKS - 1, SAMPLES = 64, FARTHEST_IMAGE = 64 };

Status md_neighbor_limit_check(const MdNeighbor *neighbor, double neighbors) {
    const MdSystem *system = neighbor->system;
    if (neighbors <= MAX_NEIGHBORS) return STATUS_OK;
    return base_fail(system->step == system->run_first ? STATUS_BAD_INPUT : STATUS_RUN_FAILED,
                     "step %lld: an atom has at least %.15g neighbors within the cutoff plus the "
                     "skin, %g, and the limit is %d",
                     (long long)system->step, neighbors, neighbor->reach, MAX_NEIGHBORS);
}

/* How many images of b are within reach of a. One that rounding could decide does not count. */
static int images_within_reach(const MdNeighbor *neighbor, const bool periodic[3],
                               const MdPosition *a, const MdPosition *b) {
    const double reach = neighbor->reach * (1 - 1e-9);
    double gap[3], length[3];
    int first[3], last[3], found = 0;
    for (int d = 0; d < 3; d++) {
        gap[d] = (double)(b[d] - a[d]);
        length[d] = md_box_length(&neighbor->system->domain.box, d);
        const double lo = ceil((-reach - gap[d]) / length[d]),
                     hi = floor((reach - gap[d]) / length[d]);
        const int farthest = periodic[d] ? FARTHEST_IMAGE : 0;
        if (!(lo <= hi && lo <= farthest && hi >= -farthest)) return 0;
        first[d] = lo > -farthest ? (int)lo : -farthest;
        last[d] = hi < farthest ? (int)hi : farthest;
    }
    for (int i = first[0]; i <= last[0]; i++)
        for (int j = first[1]; j <= last[1]; j++)
            for (int k = first[2]; k <= last[2]; k++) {
                const double x = gap[0] + i * length[0], y = gap[1] + j * length[1],
                             z = gap[2] + k * length[2];
                found += x * x + y * y + z * z < reach * reach;
            }
    return found;
}

/* Looks for neighbors among the first `rows` positions and their images along the periodic axes. */
static Status check_sample(const MdNeighbor *neighbor, int rows, const bool periodic[3]) {
    const MdSystem *system = neighbor->system;
    const int count = system->atoms.count;
    const PortView positions = port_view_rows(system->atoms.x.any, 0, rows);
    MdPositions x = {port_view_mirror(system->exec, positions)};
    port_view_deep_copy(system->exec, x.any, positions);
    Status status = STATUS_OK;
    for (int i = 0; i < count && !status; i += count / SAMPLES + 1) {
        int64_t within = 0;
        for (int j = 0; j < rows; j++)
            within += images_within_reach(neighbor, periodic, &PORT_AT(x, i, 0), &PORT_AT(x, j, 0));
        status = md_neighbor_limit_check(neighbor, (double)within - 1);
    }
    PORT_DESTROY(&x);
    return status;
}

Status md_neighbor_limit_check_early(const MdNeighbor *neighbor) {
    const double expected = md_neighbor_expected(neighbor);
    if (!(expected > MAX_NEIGHBORS)) return STATUS_OK;
    /* However the atoms lie in a periodic box, some sphere of half the reach holds at least its
     * share of them, and all atoms in that sphere are neighbors of each other. */
    const MdSpace *space = &neighbor->system->domain.space;
    if (!md_space_has_open_face(space))
        TRY(md_neighbor_limit_check(neighbor, floor(fmin(expected / 8, 1e15)) - 1));
    bool periodic[3];
    for (int d = 0; d < 3; d++) periodic[d] = md_space_is_periodic(space, d);
    return check_sample(neighbor, neighbor->system->atoms.count, periodic);
}

Status md_neighbor_limit_check_sample(const MdNeighbor *neighbor) {
    const MdSystem *system = neighbor->system;
    return check_sample(neighbor, system->atoms.count + system->atoms.ghosts, neighbor->wraps);
}
