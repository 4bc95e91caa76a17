#include "md/run.h"

#include "md/halo.h"
#include "md/nve.h"
#include "md/pair_none.h"
#include "md/system.h"
#include "md/watch.h"

static void compute_forces(MdSystem *system, MdForceRequest request) {
    port_timer_switch(system->timer, MD_PHASE_FORCE);
    if (request.tally) {
        const int64_t columns = PORT_EXTENT(system->tally, 1);
        PORT_RESERVE(system->exec, &system->tally, "tally", system->atoms.count,
                     columns > request.tally ? columns : request.tally);
    }
    if (request.mvv) PORT_RESERVE(system->exec, &system->mvv, "m v^2", system->atoms.count);
    system->options.engine->force(system, &request);
    system->tallied = request.tally;
    system->has_mvv = request.mvv;
    if (request.fuse) md_field_swap(&system->atoms.fields[0]);
}

static Status update_neighbors(MdSystem *system, bool rebuild) {
    if (rebuild) return md_neighbor_rebuild(system);
    md_halo_start(system);
    return STATUS_OK;
}

/* How many further steps a lone GPU may take before the host asks whether one of them had to
 * rebuild: enough to reach the next rebuild, if it comes about as soon as the last did. */
static int64_t steps_on_trust(const MdSystem *system) {
    const MdNeighbor *neighbor = &system->neighbor;
    if (!neighbor->check || !system->exec->wide_teams || !md_neighbor_wraps_all(neighbor)) return 0;
    const int64_t age = system->step - neighbor->built_at;
    return age < neighbor->interval ? neighbor->interval - age + 1 : age / 2 + 2;
}

/* Computes the forces of this step and perhaps of some more, each time moving on into the next. */
static void take_fused_steps(MdSystem *system, int64_t last) {
    const int64_t first = system->step, trusted = first + steps_on_trust(system);
    compute_forces(system, (MdForceRequest){.fuse = true});
    while (system->step < trusted && system->step + 1 < last &&
           md_fixes_joiner(system, system->step + 1)) {
        system->step++;
        compute_forces(system, (MdForceRequest){.fuse = true});
    }
    if (system->step == first) return;
    for (; system->step >= md_watch_moved_at(system); system->step--) /* these did nothing */
        md_field_swap(&system->atoms.fields[0]);
}

static bool fuses(const MdSystem *system, const MdFix *joiner) {
    return joiner && joiner->style == &md_fix_nve_style && system->options.engine->fuses;
}

static MdForceRequest request_for(const MdSystem *system, const MdFix *joiner, MdTally tally) {
    const bool mvv = joiner && joiner->style->joins_with_mvv && system->options.engine->fuses;
    return (MdForceRequest){.tally = md_fixes_tally(system, tally), .mvv = mvv};
}

/* Moves the atoms into this step, unless the forces' own kernel has. */
static void kick_and_drift(MdSystem *system, MdFix *joiner) {
    if (fuses(system, joiner)) return;
    /* On a GPU, timing the two halves of every step apart would slow them. */
    if (!joiner || !system->options.engine->fuses)
        port_timer_switch(system->timer, MD_PHASE_MODIFY);
    if (joiner)
        joiner->style->join_steps(joiner, system);
    else
        md_fixes_initial_integrate(system);
}

static Status finish_step(MdSystem *system) {
    md_fixes_post_force(system);
    md_fixes_final_integrate(system);
    system->time =
        system->run_first_time + (double)(system->step - system->run_first) * system->timestep;
    return md_fixes_end_of_step(system);
}

/* Where nothing needs the state between two steps, a joiner makes one pass of the kick that ends
 * the first and the kick and drift that start the second. */
Status md_run_advance(MdSystem *system, int64_t steps, MdTally tally, bool rebuild) {
    const int64_t last = system->step + steps;
    MdFix *joiner = NULL;
    while (system->step < last) {
        const bool is_last = ++system->step == last;
        kick_and_drift(system, joiner);
        TRY(update_neighbors(system, md_neighbor_is_due(system) || (is_last && rebuild)));

        joiner = is_last ? NULL : md_fixes_joiner(system, system->step);
        if (fuses(system, joiner))
            take_fused_steps(system, last);
        else
            compute_forces(system, request_for(system, joiner, is_last ? tally : MD_TALLY_NONE));

        if (!joiner) TRY(finish_step(system));
    }
    port_timer_switch(system->timer, MD_PHASE_OTHER);
    return STATUS_OK;
}

void md_run_retally(MdSystem *system, MdTally tally) {
    MdForces forces = system->atoms.f; /* with whatever the fixes have added */
    system->atoms.f.any = port_view_twin(system->exec, forces.any);
    compute_forces(system, (MdForceRequest){.tally = tally});
    PORT_DESTROY(&system->atoms.f);
    system->atoms.f = forces;
    port_timer_switch(system->timer, MD_PHASE_OTHER);
}

void md_run_renew_forces(MdSystem *system) {
    const MdFix *fix = system->fixes;
    while (fix && !fix->style->post_force) fix = fix->next;
    if (!fix) return;
    compute_forces(system, (MdForceRequest){.tally = system->tallied});
    md_fixes_post_force(system);
    port_timer_switch(system->timer, MD_PHASE_OTHER);
}

Status md_run_evaluate(MdSystem *system, MdTally tally) {
    TRY(update_neighbors(system, md_watch_any_moved(system)));
    compute_forces(system, (MdForceRequest){.tally = tally});
    port_timer_switch(system->timer, MD_PHASE_OTHER);
    return STATUS_OK;
}

static Status prepare_forces(MdSystem *system) {
    if (!system->pair) md_system_set_pair(system, md_pair_none_create(false));
    MdPair *pair = system->pair;
    TRY(pair->style->prepare(pair, system));
    TRY(md_system_check_scale(system, "the potential's depth", pair->energy_scale));
    TRY(md_system_check_scale(system, "the square of an atom's size",
                              pair->length_scale * pair->length_scale));
    double cutoff = 0;
    for (int i = 0; i < system->type_count; i++)
        for (int j = 0; j < system->type_count; j++) cutoff = fmax(cutoff, pair->cutoff[i][j]);
    system->neighbor.reach = cutoff + system->neighbor.skin;
    if (system->neighbor.reach == 0) system->neighbor.reach = pair->length_scale; /* for cells */
    return comm_agree(system->comm, system->options.engine->prepare(system));
}

Status md_run_setup_forces(MdSystem *system, int64_t steps, MdTally tally) {
    if (system->type_count == 0) return base_fail(STATUS_BAD_INPUT, "there is no box yet");
    if (steps > INT64_MAX / 2 - system->step)
        return base_fail(STATUS_BAD_INPUT, "the run would pass step %lld, the last there is",
                         (long long)(INT64_MAX / 2));
    TRY(prepare_forces(system));
    TRY(md_system_upload_masses(system));
    TRY(md_neighbor_rebuild(system));
    compute_forces(system, (MdForceRequest){.tally = tally});
    system->neighbor.interval = 0;
    md_run_resume(system, steps);
    return STATUS_OK;
}

Status md_run_setup(MdSystem *system, int64_t steps, MdTally tally) {
    TRY(md_run_setup_forces(system, steps, md_fixes_tally(system, tally)));
    return md_fixes_setup(system);
}

void md_run_resume(MdSystem *system, int64_t steps) {
    system->run_first = system->step;
    system->run_first_time = system->time;
    system->run_last = system->step + steps;
    system->neighbor.builds = system->neighbor.dangerous = 0;
    port_exec_fence(system->exec);
    comm_barrier(system->comm);
    port_timer_reset(system->timer, MD_PHASE_OTHER);
}
