#include "md/tuned/neighbor_limit.h"

#include "md/system.h"

enum { SAMPLES = 64 };

Status md_neighbor_limit_check(const MdSystem *system, double neighbors) {
    if (!(neighbors > MD_MAX_NEIGHBORS)) return STATUS_OK;
    return base_fail(system->step == system->run_first ? STATUS_BAD_INPUT : STATUS_RUN_FAILED,
                     "step %lld: an atom has at least %.15g neighbors within the cutoff plus the "
                     "skin, %g, and the limit is %d",
                     (long long)system->step, neighbors, system->neighbor.reach, MD_MAX_NEIGHBORS);
}

/* However the atoms lie, some sphere of half the reach holds its share of them at the least, and
 * all atoms in that sphere are neighbors of each other. */
Status md_neighbor_limit_check_density(const MdSystem *system) {
    return md_neighbor_limit_check(system, floor(md_neighbor_expected(system) / 8) - 1);
}

/* Along an axis that wraps there are no ghosts, and two images of an atom can be within reach. */
static int images_within_reach(const MdSystem *system, const MdPosition *a, const MdPosition *b) {
    const double reach = system->neighbor.reach * (1 - 1e-9); /* a pair in doubt does not count */
    double gap[3][2];
    int images[3], found = 0;
    for (int d = 0; d < 3; d++) {
        gap[d][0] = fabs((double)(a[d] - b[d]));
        gap[d][1] = md_box_length(&system->domain.box, d) - gap[d][0];
        images[d] = 1 + (system->neighbor.wraps[d] && gap[d][1] < reach);
        if (images[d] == 1 && gap[d][0] > reach) return 0;
    }
    for (int i = 0; i < images[0]; i++)
        for (int j = 0; j < images[1]; j++)
            for (int k = 0; k < images[2]; k++)
                found += gap[0][i] * gap[0][i] + gap[1][j] * gap[1][j] + gap[2][k] * gap[2][k] <
                         reach * reach;
    return found;
}

Status md_neighbor_limit_check_sample(const MdSystem *system) {
    const MdAtoms *atoms = &system->atoms;
    const int rows = atoms->count + atoms->ghosts;
    const PortView positions = port_view_rows(atoms->x.any, 0, rows);
    MdPositions x = {port_view_mirror(system->exec, positions)};
    port_view_deep_copy(system->exec, x.any, positions);
    Status status = STATUS_OK;
    for (int i = 0; i < atoms->count && !status; i += atoms->count / SAMPLES + 1) {
        int64_t within = 0;
        for (int j = 0; j < rows; j++)
            within += images_within_reach(system, &PORT_AT(x, i, 0), &PORT_AT(x, j, 0));
        status = md_neighbor_limit_check(system, (double)within - 1);
    }
    PORT_DESTROY(&x);
    return status;
}
