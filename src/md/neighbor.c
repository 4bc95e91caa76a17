#include "md/neighbor.h"

#include "md/halo.h"
#include "md/migrate.h"
#include "md/sort.h"
#include "md/system.h"
#include "md/thermo.h"
#include "md/watch.h"

bool md_neighbor_may_rebuild(const MdNeighbor *neighbor, int64_t step) {
    const int64_t age = step - neighbor->built_at;
    return age >= neighbor->delay && age % neighbor->every == 0;
}

double md_neighbor_expected(const MdSystem *system) {
    double atoms = 4 * M_PI / 3 * (double)system->atoms.total;
    for (int d = 0; d < 3; d++)
        atoms *= system->neighbor.reach / md_box_length(&system->domain.box, d);
    return atoms;
}

bool md_neighbor_is_due(MdSystem *system) {
    if (!md_neighbor_may_rebuild(&system->neighbor, system->step)) return false;
    if (system->neighbor.check) return md_watch_any_moved(system);
    md_watch_test(system); /* only to count the rebuilds that come too late */
    return true;
}

/* Whether a rebuild now is the first that the schedule allowed, after steps that it did not. */
static bool was_held_back(const MdNeighbor *neighbor, int64_t step) {
    const int64_t age = step - neighbor->built_at;
    return age > 1 && (age - neighbor->every < neighbor->delay || age <= neighbor->every);
}

static Status choose_wraps(MdSystem *system) {
    MdNeighbor *neighbor = &system->neighbor;
    for (int d = 0; d < 3; d++) {
        const double length = md_box_length(&system->domain.box, d);
        if (!(length > 0 && isfinite(length)))
            return base_fail(STATUS_RUN_FAILED, "step %lld: the box has collapsed or blown up",
                             (long long)system->step);
        neighbor->wraps[d] = system->options.engine->wraps && system->domain.grid[d] == 1 &&
                             length > 1.001 * neighbor->reach;
    }
    return STATUS_OK;
}

/* A halo that is wider than the box holds several images of every atom. This counts those that the
 * largest subdomain is sure to hold, so that no time is spent on making too many. */
static Status check_images(const MdSystem *system) {
    const MdNeighbor *neighbor = &system->neighbor;
    double rows = (double)system->atoms.total;
    for (int d = 0; d < 3; d++) {
        const double halo = 2 * neighbor->reach / md_box_length(&system->domain.box, d);
        if (!neighbor->wraps[d]) rows *= floor(1.0 / system->domain.grid[d] + halo);
    }
    if (!(rows > MD_MAX_RANK_ATOMS)) return STATUS_OK;
    return base_fail(STATUS_BAD_INPUT,
                     "a search for neighbors within %g would put at least %.15g atoms and ghosts "
                     "on one rank, and the limit is %d",
                     neighbor->reach, rows, MD_MAX_RANK_ATOMS);
}

/* One reduction tells every rank of lost atoms, of lateness and of a build that failed. */
static Status conclude(MdSystem *system, Status built) {
    MdNeighbor *neighbor = &system->neighbor;
    int64_t news[3] = {md_migration_lost_id(system), built == STATUS_OK};
    news[2] = !md_watch_had_moved(system);
    comm_reduce_longs(system->comm, COMM_MIN, news, 3);

    neighbor->builds++;
    neighbor->dangerous += !news[2] && was_held_back(neighbor, system->step);
    neighbor->interval = system->step - neighbor->built_at;
    neighbor->built_at = system->step;
    if (news[0] != INT64_MAX) {
        base_status_destroy(built);
        return md_thermo_report_lost(system, news[0]);
    }
    return news[1] ? built : comm_agree(system->comm, built);
}

Status md_neighbor_rebuild(MdSystem *system) {
    const MdEngine *engine = system->options.engine;
    TRY(choose_wraps(system));
    TRY(check_images(system));
    port_timer_switch(system->timer, MD_PHASE_NEIGH);
    const int departed = md_migrate(system, true);

    port_timer_switch(system->timer, MD_PHASE_NEIGH);
    md_sort_atoms(system, engine->cell_shape(system), departed);
    md_watch_anchor(system);
    TRY(md_halo_rebuild(system));

    port_timer_switch(system->timer, MD_PHASE_NEIGH);
    md_sort_ghosts(system);
    return conclude(system, engine->build(system));
}
