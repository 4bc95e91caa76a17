/* Chooses how the force kernel overlaps the halo's update: see docs/communication.md. */
#include "md/neighbor/tiles/lists.h"

#include <limits.h>

/* How long the threads take over so many atoms, in units of an update on one thread. A Xeon packs
 * and copies about eight ghosts in the time of one Lennard-Jones atom's force. */
static double updates_in(const MdSystem *system, double atoms) {
    return 8 * atoms / system->exec->threads / system->atoms.ghosts;
}

/* In those units, the interior tiles take `interior`, and the inner atoms of all tiles take
 * `inner`. A tile that is split is staged twice, so only a few more are split than the errand calls
 * for. */
static MdErrandPlan plan_errand(double interior, double inner) {
    const double split_every = interior > 1 ? INT_MAX : fmax(inner / 1.5, 1);
    return (MdErrandPlan){(int)fmin(split_every, INT_MAX), inner > 1};
}

MdHaloOverlap md_plan_overlap(const MdSystem *system, MdTileLists *lists) {
    const PortExec *exec = system->exec;
    const int64_t *report = lists->report;
    const double tiles = (double)report[MD_NEED_TILES];
    const double interior = tiles - (double)report[MD_COUNT_BOUNDARY_TILES];
    const double inner =
        system->atoms.ghosts ? updates_in(system, (double)report[MD_COUNT_INNER_ATOMS]) : 0;
    if (inner > 0.25) {
        lists->errand =
            plan_errand(updates_in(system, system->atoms.count * interior / tiles), inner);
        return MD_HALO_AS_ERRAND;
    }
    lists->errand = (MdErrandPlan){0};

    /* Otherwise it takes a launch for the interior tiles and another for the rest, and each ends
     * with idle cores. That pays soonest for one thread, and for a GPU that waits for its host. */
    const bool pays_soon = exec->on_device ? !comm_is_in_stream(system->comm) : exec->threads == 1;
    const bool pays = interior >= (pays_soon ? 2 : 12) * exec->cores;
    return pays ? MD_HALO_IN_FLIGHT : MD_HALO_AT_ONCE;
}
