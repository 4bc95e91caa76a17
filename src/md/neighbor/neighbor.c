#include "md/neighbor/neighbor.h"

#include "base/memory.h"

#include <stdlib.h>

MdNeighbor *md_neighbor_create(MdSystem *system, const MdListStyle *style) {
    MdNeighbor *neighbor = BASE_NEW(MdNeighbor, 1);
    *neighbor = (MdNeighbor){.system = system,
                             .skin = system->units.skin,
                             .every = 1,
                             .check = true,
                             .migration = md_migration_create(system),
                             .halo = md_halo_create(system, MD_PHASE_FORCE),
                             .displacement = md_displacement_create(system),
                             .style = style};
    return neighbor;
}

void md_neighbor_destroy(MdNeighbor *neighbor) {
    if (neighbor->lists) neighbor->style->release(neighbor);
    md_sort_destroy(&neighbor->sort, &neighbor->cells);
    md_displacement_destroy(neighbor->displacement);
    md_halo_destroy(neighbor->halo);
    md_migration_destroy(neighbor->migration);
    free(neighbor);
}

double md_neighbor_expected(const MdNeighbor *neighbor) {
    const MdSystem *system = neighbor->system;
    double atoms = 4 * M_PI / 3 * (double)system->atoms.total;
    for (int d = 0; d < 3; d++) atoms *= neighbor->reach / md_box_length(&system->domain.box, d);
    return atoms;
}

/* --- When to rebuild. */

static bool schedule_allows(const MdNeighbor *neighbor, int64_t step) {
    const int64_t age = step - neighbor->built_at;
    return age >= neighbor->delay && age % neighbor->every == 0;
}

/* Whether `every` or `delay` forbade a rebuild on all the steps since the last one. If an atom has
 * moved too far by then, pairs may have been missed, and the rebuild counts as dangerous. */
static bool was_held_back(const MdNeighbor *neighbor, int64_t step) {
    const int64_t age = step - neighbor->built_at;
    return age > 1 && (age - neighbor->every < neighbor->delay || age <= neighbor->every);
}

static bool is_due(MdNeighbor *neighbor) {
    if (!schedule_allows(neighbor, neighbor->system->step)) return false;
    if (neighbor->check) return md_displacement_is_exceeded(neighbor->displacement);
    md_displacement_test(neighbor->displacement); /* only to count the dangerous builds */
    return true;
}

Status md_neighbor_update(MdNeighbor *neighbor, bool must_rebuild) {
    if (is_due(neighbor) || must_rebuild) return md_neighbor_rebuild(neighbor);
    md_halo_start(neighbor->halo, neighbor->system->atoms.x); /* md_force_compute finishes it */
    return STATUS_OK;
}

MdDisplacementTest md_neighbor_next_test(MdNeighbor *neighbor) {
    const bool tests = schedule_allows(neighbor, neighbor->system->step + 1);
    MdDisplacementTest test = md_displacement_next_test(neighbor->displacement, tests);
    if (!tests && !neighbor->check) test.exceeded_at = NULL;
    return test;
}

/* --- A rebuild. */

/* Finds the axes along which the lists reach periodic images themselves, without ghosts. */
static Status choose_wraps(MdNeighbor *neighbor) {
    const MdSystem *system = neighbor->system;
    for (int d = 0; d < 3; d++) {
        const double length = md_box_length(&system->domain.box, d);
        if (!(length > 0 && isfinite(length)))
            return RUN_FAILED("step %lld: the box has collapsed or blown up",
                              (long long)system->step);
        neighbor->wraps[d] = neighbor->style->wraps && system->domain.grid[d] == 1 &&
                             length > 1.001 * neighbor->reach;
    }
    return STATUS_OK;
}

static Status make_ghosts(MdNeighbor *neighbor) {
    MdSystem *system = neighbor->system;
    MdAtoms *atoms = &system->atoms;
    TRY(md_halo_select(neighbor->halo, neighbor->reach, neighbor->wraps, &atoms->ghosts));
    if (!md_neighbor_has_ghosts(neighbor)) return STATUS_OK;
    md_atoms_reserve(atoms, system->exec, atoms->count, atoms->ghosts);
    md_halo_start(neighbor->halo, atoms->x);
    md_halo_finish(neighbor->halo);
    port_timer_switch(system->timer, MD_PHASE_NEIGH);
    md_sort_bin(&neighbor->sort, &neighbor->cells, system->exec, atoms->x, atoms->count,
                atoms->ghosts, true);
    return STATUS_OK;
}

/* One reduction tells every rank of a lost atom, a failed build, or a rebuild that came late. */
static Status agree_on_outcome(MdNeighbor *neighbor, Status built) {
    MdSystem *system = neighbor->system;
    enum { LOST_ID, ALL_BUILT, IN_TIME, ITEMS };
    int64_t outcome[ITEMS] = {md_migration_lost_id(neighbor->migration), built == STATUS_OK};
    outcome[IN_TIME] = !md_displacement_was_exceeded(neighbor->displacement);
    comm_reduce_longs(system->comm, COMM_MIN, outcome, ITEMS);

    neighbor->builds++;
    neighbor->dangerous += !outcome[IN_TIME] && was_held_back(neighbor, system->step);
    neighbor->interval = system->step - neighbor->built_at;
    neighbor->built_at = system->step;
    if (outcome[LOST_ID] != INT64_MAX) {
        base_status_destroy(built);
        return md_system_report_lost(system, outcome[LOST_ID]);
    }
    return outcome[ALL_BUILT] ? built : comm_agree(system->comm, built);
}

Status md_neighbor_rebuild(MdNeighbor *neighbor) {
    MdSystem *system = neighbor->system;
    TRY(choose_wraps(neighbor));
    port_timer_switch(system->timer, MD_PHASE_NEIGH);
    const int departed = md_migrate(neighbor->migration, /* running: */ true);

    port_timer_switch(system->timer, MD_PHASE_NEIGH);
    md_system_upload_shifts(system);
    md_cells_lay(&neighbor->cells, system, neighbor->style->cell_shape(neighbor), neighbor->reach,
                 neighbor->wraps);
    md_sort_atoms(&neighbor->sort, &neighbor->cells, system, departed);
    md_displacement_reset(neighbor->displacement, neighbor->skin);
    TRY(make_ghosts(neighbor));
    return agree_on_outcome(neighbor, neighbor->style->build(neighbor));
}
