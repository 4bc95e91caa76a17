#include "md/neighbor/neighbor.h"

#include "base/memory.h"
#include "comm/exchange.h"
#include "md/domain/faces.h"

#include <stdlib.h>

MdNeighbor *md_neighbor_create(MdSystem *system, const MdListStyle *style) {
    MdNeighbor *neighbor = BASE_NEW(MdNeighbor, 1);
    *neighbor = (MdNeighbor){.system = system,
                             .skin = system->units.skin,
                             .every = 1,
                             .check = true,
                             .migration = md_migration_create(system),
                             .halo = md_halo_create(system, MD_PHASE_FORCE),
                             .style = style};
    md_displacement_create(&neighbor->displacement, system);
    return neighbor;
}

void md_neighbor_destroy(MdNeighbor *neighbor) {
    if (neighbor->lists) neighbor->style->release(neighbor);
    md_sort_destroy(&neighbor->sort, &neighbor->cells);
    md_excluder_destroy(&neighbor->excluded);
    md_displacement_destroy(&neighbor->displacement);
    md_halo_destroy(neighbor->halo);
    md_migration_destroy(neighbor->migration);
    free(neighbor);
}

MdBox md_neighbor_thicken(const MdSpace *space, MdBox box, double reach) {
    const double thickness = 4 * reach / 3; /* a sphere's volume over its circle's area */
    for (int d = 0; d < 3; d++) {
        const bool is_thin = !md_space_wraps(space, d) && md_box_length(&box, d) < thickness;
        if (is_thin || d == md_space_dimensions(space)) box.hi[d] = box.lo[d] + thickness;
    }
    return box;
}

double md_neighbor_expected(const MdNeighbor *neighbor) {
    const MdSystem *system = neighbor->system;
    const MdBox box =
        md_neighbor_thicken(&system->domain.space, system->domain.box, neighbor->reach);
    double atoms = 4 * M_PI / 3 * (double)system->atoms.total;
    for (int d = 0; d < 3; d++) atoms *= neighbor->reach / md_box_length(&box, d);
    return atoms;
}

static void find_reach(MdNeighbor *neighbor) {
    neighbor->reach = neighbor->system->cutoff + md_skin_of_rebuilds(&neighbor->own_skin);
    if (neighbor->reach == 0) neighbor->reach = neighbor->request->length_scale; /* for the cells */
}

void md_neighbor_start(MdNeighbor *neighbor, const MdListRequest *request, bool is_dynamics) {
    const bool misses_no_pair = neighbor->check && neighbor->every == 1 && neighbor->delay <= 1;
    neighbor->request = request;
    neighbor->tests_apart = false;
    neighbor->displacement.only_counts = is_dynamics && !neighbor->check;
    md_skin_start(&neighbor->own_skin, neighbor->system, neighbor->skin,
                  is_dynamics && misses_no_pair && neighbor->style->has_own_skin);
    find_reach(neighbor);
}

/* --- When to rebuild. */

void md_neighbor_follow_input(MdNeighbor *neighbor) {
    neighbor->own_skin.may_lengthen = false;
    /* Lists that already have a longer skin are given up when the input's would be. */
    neighbor->displacement.mark[MD_DUE_REBUILD].skin = neighbor->own_skin.input;
}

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

bool md_neighbor_is_scheduled(const MdNeighbor *neighbor) {
    const int64_t step = neighbor->system->step;
    if (!neighbor->check) return schedule_allows(neighbor, step);
    return md_skin_has_outlasted(&neighbor->own_skin, step - neighbor->listed_at);
}

/* Lists last about as long as those before them. Old ones are unlikely to end on any one step. */
bool md_neighbor_is_likely_good(const MdNeighbor *neighbor) {
    enum { OLD = 40 };
    const int64_t step = neighbor->system->step, age = step - neighbor->listed_at;
    return neighbor->check && schedule_allows(neighbor, step) &&
           !md_neighbor_is_scheduled(neighbor) && (age + 1 < neighbor->lifetime || age > OLD);
}

MdDisplacementTest md_neighbor_test_for(MdNeighbor *neighbor, int64_t step) {
    const bool tests = !neighbor->tests_apart && schedule_allows(neighbor, step);
    return md_displacement_test_for(&neighbor->displacement, step, tests);
}

void md_neighbor_test(MdNeighbor *neighbor) {
    if (!schedule_allows(neighbor, neighbor->system->step)) return;
    md_displacement_test(&neighbor->displacement);
    if (neighbor->check) md_displacement_share(&neighbor->displacement);
}

static MdDue find_due(MdNeighbor *neighbor) {
    if (!schedule_allows(neighbor, neighbor->system->step)) return MD_DUE_NOTHING;
    if (neighbor->check) return md_displacement_find_due(&neighbor->displacement);
    md_displacement_test(&neighbor->displacement); /* only to count the dangerous builds */
    return MD_DUE_REBUILD;
}

static Status refresh(MdNeighbor *neighbor);

Status md_neighbor_update(MdNeighbor *neighbor, bool must_rebuild) {
    MdSystem *system = neighbor->system;
    MdSkin *skin = &neighbor->own_skin;
    const MdDue due = find_due(neighbor);
    if (due == MD_DUE_NOTHING && !must_rebuild && !md_neighbor_is_scheduled(neighbor)) {
        md_halo_start(neighbor->halo, system->atoms.x); /* md_force_compute finishes it */
        return STATUS_OK;
    }
    const bool rebuilds = due == MD_DUE_REBUILD || must_rebuild || skin->listed > skin->input;
    const MdDue of_lists = neighbor->displacement.count == 2 ? MD_DUE_REFRESH : MD_DUE_REBUILD;
    const bool used_up = due == of_lists; /* the lists' own skin is what has run out */
    neighbor->lifetime = system->step - neighbor->listed_at;
    md_skin_adapt(skin, system, neighbor->lifetime, used_up, rebuilds);
    return rebuilds ? md_neighbor_rebuild(neighbor) : refresh(neighbor);
}

/* --- A rebuild. */

static Status check_box(const MdSystem *system) {
    for (int d = 0; d < 3; d++) {
        const double length = md_box_length(&system->domain.box, d);
        if (!(length > 0 && isfinite(length)))
            return RUN_FAILED("step %lld: the box has collapsed or blown up",
                              (long long)system->step);
    }
    return STATUS_OK;
}

/* Finds the axes along which the lists reach periodic images themselves, without ghosts. */
static void choose_wraps(MdNeighbor *neighbor) {
    const MdDomain *domain = &neighbor->system->domain;
    const bool may_wrap = neighbor->style->wraps && !comm_has_loopback(neighbor->system->comm);
    for (int d = 0; d < 3; d++)
        neighbor->wraps[d] = may_wrap && md_space_is_periodic(&domain->space, d) &&
                             !md_domain_is_cut(domain, d) &&
                             md_box_length(&domain->box, d) > 1.001 * neighbor->reach;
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

/* Builds the lists. One reduction then tells every rank of a lost atom, a failed build, or a
 * rebuild that came late, and what the ranks need to choose the same skin. */
static Status build_lists(MdNeighbor *neighbor, bool *was_late) {
    MdSystem *system = neighbor->system;
    MdSkin *skin = &neighbor->own_skin;
    neighbor->listed_at = system->step;
    Status built = neighbor->style->build(neighbor);
    const int64_t entries = skin->adapts ? neighbor->style->count(neighbor) : 0;
    enum { LOST_ID, ALL_BUILT, IN_TIME, BEST_AGE, MINUS_ENTRIES, ITEMS };
    int64_t outcome[ITEMS] = {md_migration_lost_id(neighbor->migration), built == STATUS_OK};
    outcome[IN_TIME] = !md_displacement_was_exceeded(&neighbor->displacement);
    outcome[BEST_AGE] = md_skin_best_age(skin, system, entries, neighbor->request->is_costly);
    outcome[MINUS_ENTRIES] = -entries;
    md_system_sync(system);
    comm_reduce_longs(system->comm, COMM_MIN, outcome, ITEMS);

    *was_late = !outcome[IN_TIME];
    skin->best_age = outcome[BEST_AGE];
    skin->entries = (double)-outcome[MINUS_ENTRIES];
    if (outcome[LOST_ID] != INT64_MAX) {
        base_status_destroy(built);
        return md_system_report_lost(system, outcome[LOST_ID]);
    }
    return outcome[ALL_BUILT] ? built : comm_agree(system->comm, built);
}

Status md_neighbor_rebuild(MdNeighbor *neighbor) {
    MdSystem *system = neighbor->system;
    const MdSkin *skin = &neighbor->own_skin;
    const bool held_back = was_held_back(neighbor, system->step);
    find_reach(neighbor);
    TRY(check_box(system));
    port_timer_switch(system->timer, MD_PHASE_NEIGH);
    TRY(md_faces_update(system));
    const MdLoad load = md_migrate(neighbor->migration, neighbor->reach, /* running: */ true);
    md_balance_update(&neighbor->balance, system, neighbor->migration, load, neighbor->reach);
    choose_wraps(neighbor);

    port_timer_switch(system->timer, MD_PHASE_NEIGH);
    md_system_upload_box(system);
    md_cells_lay(&neighbor->cells, system, neighbor->style->cell_shape(neighbor), neighbor->reach,
                 neighbor->wraps);
    md_sort_atoms(&neighbor->sort, &neighbor->cells, system);
    md_displacement_mark(&neighbor->displacement, MD_DUE_REBUILD, md_skin_of_rebuilds(skin));
    if (skin->listed < skin->input)
        md_displacement_mark(&neighbor->displacement, MD_DUE_REFRESH, skin->listed);
    TRY(make_ghosts(neighbor));
    md_excluder_update(&neighbor->excluded, system, neighbor->halo, system->atoms.ghosts);
    port_timer_switch(system->timer, MD_PHASE_NEIGH);

    bool was_late = false;
    neighbor->built_at = system->step;
    TRY(build_lists(neighbor, &was_late));
    neighbor->builds++;
    neighbor->dangerous += was_late && held_back;
    return STATUS_OK;
}

/* Lists the neighbors anew, from the cells and the ghosts of the last rebuild. Those still hold
 * every pair that can come within the cutoff before the next one. */
static Status refresh(MdNeighbor *neighbor) {
    MdSystem *system = neighbor->system;
    md_halo_start(neighbor->halo, system->atoms.x);
    md_halo_finish(neighbor->halo);
    port_timer_switch(system->timer, MD_PHASE_NEIGH);
    md_displacement_mark(&neighbor->displacement, MD_DUE_REFRESH, neighbor->own_skin.listed);
    neighbor->refreshes++;
    return build_lists(neighbor, &(bool){false});
}

bool md_neighbor_upload_reaches(const MdNeighbor *neighbor, double skin, MdTypeTable squares) {
    const MdSystem *system = neighbor->system;
    double table[MD_MAX_TYPES][MD_MAX_TYPES];
    const size_t bytes = (size_t)system->type_count * sizeof table[0];
    memset(table, 0, bytes);
    bool differ = false;
    for (int i = 0; i < system->type_count; i++)
        for (int j = 0; j < system->type_count; j++) {
            const double reach = neighbor->request->cutoff[i][j] + skin;
            const bool is_excluded = md_exclusions_have_types(&system->exclusions, i, j);
            table[i][j] = is_excluded ? -1 : reach * reach;
            differ |= is_excluded || reach != md_neighbor_list_reach(neighbor);
        }
    port_copy_bytes(system->exec, squares.data, table, bytes);
    return differ;
}
