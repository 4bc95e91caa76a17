/* The fused schedule takes the same steps as verlet.c, with fewer passes over the atoms.
 *
 * Where nothing looks at the atoms between two steps, the half kick that ends the first can be done
 * together with the half kick and the drift that start the second. For a plain integrator alone,
 * the force kernel does all three in its epilogue, so a step is one kernel. Otherwise each
 * integrator does them in its fused_pass. The roundings are those of the separate passes. fix
 * deform moves the atoms just before those, and not between the two half kicks.
 *
 * The host also waits for a GPU less often: see lead.h and records.h. */
#include "md/step/lead.h"
#include "md/step/records.h"
#include "md/step/step.h"

/* How the fixes' work between two force computations is fused. */
typedef struct {
    bool is_possible;
    bool moves_all;      /* one integrator moves all atoms, so it can keep what output needs */
    bool is_in_epilogue; /* the force kernel does the integrator's work */
    MdFix *rider;        /* or this fix does, after its own post_force; else NULL */
} Plan;

static Plan make_plan(MdFix *fixes, bool has_epilogue) {
    MdFix *integrator = NULL, *last_force = NULL;
    int integrators = 0;
    const bool deforms = md_fixes_deform(fixes);
    bool all_fuse = true, all_keep_to_themselves = true;
    for (MdFix *fix = fixes; fix; fix = fix->next) {
        if (fix->style->post_force) last_force = fix;
        /* Or else it would look for its region among atoms that have already been remapped. */
        all_fuse &= !(deforms && fix->thermometer && fix->thermometer->subset.region.count > 0);
        if (!fix->style->initial_integrate && !fix->style->final_integrate) continue;
        integrator = fix;
        integrators++;
        all_fuse &= fix->style->fused_pass && !fix->cannot_fuse;
        /* Or else it would measure atoms that another has already moved into the next step. */
        all_keep_to_themselves &= !fix->thermometer || fix->thermometer->subset.group == fix->group;
    }
    Plan plan = {.is_possible =
                     integrator && all_fuse && (integrators == 1 || all_keep_to_themselves),
                 .moves_all = integrators == 1 && integrator->group == MD_ALL &&
                              !integrator->style->cannot_keep_closing};
    if (!plan.moves_all || !integrator->style->is_plain_verlet) return plan;
    plan.is_in_epilogue = has_epilogue && !last_force;
    plan.rider = last_force && last_force->style->fused_pass ? last_force : NULL;
    return plan;
}

/* The forces of this step, and the second half kick. */
static Status close_step(MdSimulation *simulation, MdTally tally) {
    MdSystem *system = simulation->system;
    MdFix *fixes = simulation->fixes;
    md_force_compute(simulation->pair, simulation->neighbor,
                     md_fixes_request(fixes, system, tally));
    TRY(md_fixes_post_force(fixes, system));
    md_fixes_final_integrate(fixes, system);
    return STATUS_OK;
}

static Status open_next_step(MdSimulation *simulation) {
    md_system_next_step(simulation->system);
    return md_fixes_initial_integrate(simulation->fixes, simulation->system);
}

/* What of the tally the output of this step, if it has any, can do without. */
static int unread_tally(const MdSimulation *simulation) {
    if (md_observer_is_due(&simulation->observer, simulation->system->step)) return 0;
    int unread = MD_UNREAD_BOTH;
    for (const MdFix *fix = simulation->fixes; fix; fix = fix->next) {
        if (fix->defers) unread &= fix->unread;
        if (fix->style->tally) unread &= ~MD_UNREAD_DIAGONAL; /* a barostat reads the virial */
        if (fix->tally) unread = 0;
    }
    return unread;
}

static bool can_fuse(const MdSimulation *simulation, const Plan *plan) {
    const int64_t step = simulation->system->step;
    return plan->is_possible &&
           md_fixes_next_step(simulation->fixes, step, MD_RESCALING_FIXES) != step;
}

/* Under a thermostat, ranks would need two reductions in a step: one before the forces, to learn
 * whether to rebuild, and one after them, for the temperature. If a rebuild is unlikely, they ask
 * both at once after the forces, and compute those again in the rare case. That pays only where
 * steps are short. */
static bool checks_after_forces(const MdSimulation *simulation, const Plan *plan,
                                const MdLead *lead) {
    enum { FEW_ATOMS = 20000 };
    const MdSystem *system = simulation->system;
    const int ranks = comm_size(system->comm);
    return ranks > 1 && !lead->is_possible && system->atoms.total / ranks < FEW_ATOMS &&
           system->step < lead->last && can_fuse(simulation, plan) && plan->moves_all &&
           md_fixes_request(simulation->fixes, system, MD_TALLY_NONE).sums &&
           md_neighbor_is_likely_good(simulation->neighbor);
}

static Status check_after_forces(MdSimulation *simulation, MdForceRequest request) {
    MdNeighbor *neighbor = simulation->neighbor;
    md_displacement_test(&neighbor->displacement);
    if (!md_half_step_sums_total_with_alarm(request.sums, &neighbor->displacement))
        return STATUS_OK;
    TRY(md_neighbor_update(neighbor, false));
    md_force_compute(simulation->pair, neighbor, request);
    return STATUS_OK;
}

/* What the fixes do between this step's pair forces and the next step's post_integrate. */
static Status pass_over_atoms(MdSimulation *simulation, const Plan *plan, bool deforms,
                              bool has_output) {
    MdSystem *system = simulation->system;
    for (MdFix *fix = simulation->fixes; fix; fix = fix->next)
        if (fix != plan->rider) TRY(md_fix_post_force(fix, system));
    if (deforms) TRY(md_fixes_end_of_step(simulation->fixes, system, MD_DEFORMING_FIXES));
    if (has_output) md_records_add(simulation);
    system->keeps_closing = has_output;
    for (MdFix *fix = simulation->fixes; fix; fix = fix->next)
        if (plan->rider ? fix == plan->rider : fix->style->integrates)
            fix->style->fused_pass(fix, system);
    return STATUS_OK;
}

/* Ends this step and starts the next, in as few passes as the fixes and the output allow. */
static Status advance(MdSimulation *simulation, const Plan *plan, bool is_unchecked) {
    MdSystem *system = simulation->system;
    MdFix *fixes = simulation->fixes;
    const bool has_output = md_step_has_output(simulation, system->step);
    const MdTally tally = has_output ? simulation->observer.tally : MD_TALLY_NONE;
    if (!can_fuse(simulation, plan) || (has_output && !plan->moves_all)) {
        TRY(close_step(simulation, tally));
        TRY(md_fixes_end_of_step(fixes, system, MD_ACTING_FIXES));
        if (has_output) md_records_add(simulation);
        if (has_output) md_records_complete(simulation);
        return open_next_step(simulation);
    }
    MdForceRequest request = md_fixes_request(fixes, system, tally);
    const bool deforms =
        md_fixes_next_step(fixes, system->step, MD_DEFORMING_FIXES) == system->step;
    request.advances = plan->is_in_epilogue && !deforms;
    request.unread = unread_tally(simulation);
    system->keeps_closing = has_output && request.advances;
    md_force_compute(simulation->pair, simulation->neighbor, request);
    if (is_unchecked) TRY(check_after_forces(simulation, request));
    if (!request.advances)
        TRY(pass_over_atoms(simulation, plan, deforms, has_output));
    else if (has_output)
        md_records_add(simulation);
    if (has_output) md_records_complete(simulation);
    system->keeps_closing = false;
    md_system_next_step(system);
    return md_fixes_post_integrate(fixes, system);
}

/* Leaves the last step open, with its neighbor lists ready. */
static Status advance_to_last(MdSimulation *simulation, MdLead *lead, bool rebuild) {
    const MdRecords *records = &simulation->records;
    const Plan plan = make_plan(simulation->fixes, simulation->system->has_epilogue);
    TRY(open_next_step(simulation));
    for (;;) {
        const bool is_unchecked = checks_after_forces(simulation, &plan, lead);
        if (is_unchecked) {
            TRY(md_fixes_catch_up(simulation->fixes, simulation->system, MD_WATCHED_FIXES));
            md_halo_start(simulation->neighbor->halo, simulation->system->atoms.x);
        } else {
            TRY(md_lead_update(lead, /* waits: */ records->count == MD_MAX_RECORDS, rebuild));
        }
        if (simulation->system->step == lead->last) return STATUS_OK;
        if (records->count == MD_MAX_RECORDS) TRY(md_records_write(simulation));
        const int64_t step = simulation->system->step;
        Status status = advance(simulation, &plan, is_unchecked);
        if (status && !md_lead_retreat(lead, step)) return status;
        base_status_destroy(status);
    }
}

Status md_fused_steps(MdSimulation *simulation, int64_t last, MdTally tally, bool rebuild) {
    MdLead lead = md_lead_start(simulation, last);
    Status status = advance_to_last(simulation, &lead, rebuild);
    md_lead_end(&lead);

    /* The steps before a failure still get their output, which may show an earlier failure. */
    Status written = md_records_write(simulation);
    /* A postponed update must not outlast a failed run, after which the atoms may change. */
    if (status || written) md_halo_finish(simulation->neighbor->halo);
    if (written) {
        base_status_destroy(status);
        return written;
    }
    TRY(status);
    TRY(close_step(simulation, tally));
    return md_fixes_end_of_step(simulation->fixes, simulation->system, MD_ALL_FIXES);
}
