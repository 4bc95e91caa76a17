#include "md/step/run.h"

#include "comm/exchange.h"
#include "md/compute/group_sums.h"
#include "md/step/records.h"
#include "md/step/step.h"

static void compute_forces(MdSimulation *simulation, MdTally tally) {
    md_force_compute(simulation->pair, simulation->neighbor, (MdForceRequest){.tally = tally});
    port_timer_switch(simulation->system->timer, MD_PHASE_OTHER);
}

/* Atoms at different z would push each other along it. */
static Status check_flat_positions(MdSystem *system) {
    if (!system->domain.space.is_flat) return STATUS_OK;
    const MdBox bounds = md_group_bounds(system, md_subset_of(MD_ALL));
    if (bounds.lo[2] >= bounds.hi[2]) return STATUS_OK;
    return BAD_INPUT("in two dimensions all atoms need the same z, but theirs goes from %g to %g",
                     bounds.lo[2], bounds.hi[2]);
}

static Status check_flat_motion(MdSystem *system) {
    if (!system->domain.space.is_flat) return STATUS_OK;
    const MdThermometer all = md_thermometer_of(MD_ALL);
    double tensor[6];
    md_thermometer_tensor(&all, system, tensor);
    if (tensor[2] == 0) return STATUS_OK;
    return BAD_INPUT("atoms move along z in two dimensions: 'fix ID all enforce2d' stops them");
}

static Status set_up(MdSimulation *simulation, int64_t steps, MdTally tally, bool is_dynamics) {
    MdSystem *system = simulation->system;
    if (system->type_count == 0) return BAD_INPUT("there is no box yet");
    if (simulation->pair_state == MD_PAIR_MISSING)
        return BAD_INPUT("the restart file does not keep its pair style: "
                         "give pair_style and pair_coeff again");
    if (steps > INT64_MAX / 4 - system->step)
        return BAD_INPUT("the run would pass step %lld, the last there is",
                         (long long)(INT64_MAX / 4));
    TRY(check_flat_positions(system));
    system->run_first = system->step;
    system->run_last = system->step + steps;
    if (is_dynamics) TRY(md_fixes_begin_run(simulation->fixes, system, false));
    TRY(md_force_prepare(simulation->pair, simulation->neighbor, is_dynamics));
    TRY(md_system_upload_masses(system));
    md_balance_start(&simulation->neighbor->balance, md_fixes_balance_rule(simulation->fixes));
    /* The arrays get their room, and their pages, here and not in the timed loop. */
    MdAtoms *atoms = &system->atoms;
    if (comm_has_peers(system->comm))
        md_atoms_reserve(atoms, system->exec, atoms->count + atoms->count / 32, 0);
    TRY(md_neighbor_rebuild(simulation->neighbor));
    TRY(md_computes_begin_run(simulation->computes, system));
    port_view_zero(system->exec, md_field_spare(&atoms->fields[MD_FIELD_X], system->exec));
    compute_forces(simulation, tally);
    const int64_t rebalances = simulation->neighbor->balance.count; /* that of the set-up counts */
    md_run_resume(simulation, steps);
    simulation->neighbor->balance.count = rebalances;
    return STATUS_OK;
}

Status md_run_setup_forces(MdSimulation *simulation, int64_t steps, MdTally tally) {
    return set_up(simulation, steps, tally, false);
}

Status md_run_follow_atoms(MdSimulation *simulation, MdTally tally) {
    MdNeighbor *neighbor = simulation->neighbor;
    TRY(check_flat_positions(simulation->system));
    md_displacement_forget(&neighbor->displacement);
    if (md_displacement_find_due(&neighbor->displacement) == MD_DUE_NOTHING)
        md_halo_start(neighbor->halo, simulation->system->atoms.x);
    else
        TRY(md_neighbor_rebuild(neighbor));
    compute_forces(simulation, tally);
    return STATUS_OK;
}

Status md_run_setup(MdSimulation *simulation, int64_t steps, MdTally tally) {
    TRY(set_up(simulation, steps, md_fixes_tally(simulation->fixes, tally), true));
    TRY(md_fixes_setup(simulation->fixes, simulation->neighbor, simulation->computes));
    return check_flat_motion(simulation->system);
}

void md_run_resume(MdSimulation *simulation, int64_t steps) {
    MdSystem *system = simulation->system;
    system->run_first = system->step;
    system->run_first_time = system->time;
    system->run_last = system->step + steps;
    MdNeighbor *neighbor = simulation->neighbor;
    neighbor->builds = neighbor->dangerous = neighbor->refreshes = neighbor->balance.count = 0;
    neighbor->has_overlapped = false;
    /* A variable or a compute that a fix uses may have been redefined since the last run. */
    for (MdFix *fix = simulation->fixes; fix; fix = fix->next) {
        fix->defers = fix->skips_tally = false;
        fix->is_untried = md_fix_has_variables(fix);
    }
    port_exec_fence(system->exec);
    comm_barrier(system->comm);
    port_timer_reset(system->timer, MD_PHASE_OTHER);
}

static bool output_needs_tally(const MdSimulation *simulation, int64_t step) {
    for (const MdFix *fix = simulation->fixes; fix; fix = fix->next)
        if (fix->style->samples && !fix->skips_tally && md_fix_next_step(fix, step) == step)
            return true;
    return md_observer_is_due(&simulation->observer, step);
}

/* Steps can be fused up to the next one in which the host must look at the atoms, or find out what
 * a fix's variables need. */
static int64_t end_of_fusing(const MdSimulation *simulation, int64_t last) {
    const int64_t next = simulation->system->step + 1;
    if (!simulation->system->options.engine->can_fuse) return next;
    for (const MdFix *fix = simulation->fixes; fix; fix = fix->next)
        if (fix->is_untried && (fix->style->post_integrate || fix->style->post_force)) return next;
    return port_least(md_fixes_next_step(simulation->fixes, next, MD_WAITING_FIXES), last);
}

Status md_run_advance(MdSimulation *simulation, int64_t steps, MdTally tally, bool rebuild) {
    MdSystem *system = simulation->system;
    const MdObserver *observer = &simulation->observer;
    const int64_t last = system->step + steps;
    while (system->step < last) {
        const int64_t next = system->step + 1, stop = end_of_fusing(simulation, last);
        MdTally wanted = output_needs_tally(simulation, stop) ? observer->tally : MD_TALLY_NONE;
        if (stop == last && tally > wanted) wanted = tally;
        /* Once fix deform has moved the atoms, md_run_require_tally could not make up for less. */
        if (stop == last && wanted && md_fixes_deform(simulation->fixes)) wanted = MD_TALLY_TENSOR;
        if (stop == next)
            TRY(md_verlet_step(simulation, wanted, rebuild && stop == last));
        else
            TRY(md_fused_steps(simulation, stop, wanted, rebuild && stop == last));
        if (stop < last && md_observer_is_due(observer, stop))
            TRY(observer->observe(observer->context));
    }
    port_timer_switch(system->timer, MD_PHASE_OTHER);
    return STATUS_OK;
}

Status md_run_require_tally(MdSimulation *simulation, MdTally tally, const char *user) {
    MdSystem *system = simulation->system;
    const bool is_stale = tally && system->tally_is_stale && !system->recorded;
    if (system->tallied >= tally && !is_stale) return STATUS_OK;
    if (system->tallied == MD_TALLY_NONE)
        return BAD_INPUT("'%s' needs current forces: put `run 0` before it", user);
    const MdForces forces = system->atoms.f; /* with whatever the fixes have added */
    system->atoms.f.any = port_view_twin(system->exec, forces.any);
    compute_forces(simulation, tally > system->tallied ? tally : system->tallied);
    PORT_DESTROY(&system->atoms.f);
    system->atoms.f = forces;
    return STATUS_OK;
}

Status md_run_renew(MdSimulation *simulation) {
    MdSystem *system = simulation->system;
    bool adds_forces = false;
    for (MdFix *fix = simulation->fixes; fix; fix = fix->next) {
        const MdFixStyle *style = fix->style;
        if (system->velocities_changed && style->integrates && style->setup)
            TRY(style->setup(fix, system));
        adds_forces |= style->post_force != NULL;
    }
    system->velocities_changed = false;
    /* fix deform has moved the atoms since the forces, which the run keeps as LAMMPS does. */
    if (!adds_forces || md_fixes_deform(simulation->fixes)) return STATUS_OK;
    compute_forces(simulation, system->tallied);
    return md_fixes_post_force(simulation->fixes, system);
}
