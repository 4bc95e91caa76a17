/* The fused schedule takes the same steps as verlet.c, with fewer passes over the atoms.
 *
 * Where nothing looks at the atoms between two steps, the half kick that ends the first can be done
 * together with the half kick and the drift that start the second. For a plain integrator alone,
 * the force kernel does all three in its epilogue, so a step is one kernel. Otherwise one fix does
 * them in its fused_pass. The roundings are those of the separate passes.
 *
 * The host also waits for a GPU less often: see lead.h and records.h. */
#include "md/step/lead.h"
#include "md/step/records.h"
#include "md/step/step.h"

/* The fix that can do the work of all the fixes between two force computations, or NULL. */
static MdFix *find_fused_fix(MdFix *fixes) {
    MdFix *integrator = NULL, *other = NULL;
    for (MdFix *fix = fixes; fix; fix = fix->next) {
        const MdFixStyle *style = fix->style;
        if (!style->initial_integrate && !style->post_force && !style->final_integrate) continue;
        if (!style->fused_pass && !style->is_plain_verlet) return NULL;
        if (other && !style->integrates) return NULL;
        *(style->integrates ? &integrator : &other) = fix;
    }
    if (!other) return integrator;
    return integrator && integrator->style->is_plain_verlet ? other : NULL;
}

/* The forces of this step, and the second half kick. */
static void close_step(MdSimulation *simulation, MdTally tally) {
    MdSystem *system = simulation->system;
    MdFix *fixes = simulation->fixes;
    md_force_compute(simulation->pair, simulation->neighbor,
                     md_fixes_request(fixes, system, tally));
    md_fixes_post_force(fixes, system);
    md_fixes_final_integrate(fixes, system);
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
    }
    return unread;
}

/* Ends this step and starts the next, in as few passes as the fixes and the output allow. */
static Status advance(MdSimulation *simulation, MdFix *fused_fix) {
    MdSystem *system = simulation->system;
    MdFix *fixes = simulation->fixes;
    const bool has_output = md_step_has_output(simulation, system->step);
    const MdTally tally = has_output ? simulation->observer.tally : MD_TALLY_NONE;
    if (has_output) md_records_add(simulation);
    if (!fused_fix || md_fixes_next_step(fixes, system->step, MD_ACTING_FIXES) == system->step) {
        close_step(simulation, tally);
        TRY(md_fixes_end_of_step(fixes, system, MD_ACTING_FIXES));
        if (has_output) md_records_complete(simulation);
        return open_next_step(simulation);
    }
    MdForceRequest request = md_fixes_request(fixes, system, tally);
    request.advances = fused_fix->style->is_plain_verlet;
    request.unread = unread_tally(simulation);
    system->keeps_closing = has_output;
    md_force_compute(simulation->pair, simulation->neighbor, request);
    if (!request.advances) fused_fix->style->fused_pass(fused_fix, system);
    if (has_output) md_records_complete(simulation);
    system->keeps_closing = false;
    md_system_next_step(system);
    return STATUS_OK;
}

/* Leaves the last step open, with its neighbor lists ready. */
static Status advance_to_last(MdSimulation *simulation, MdLead *lead, bool rebuild) {
    const MdRecords *records = &simulation->records;
    MdFix *fused_fix = find_fused_fix(simulation->fixes);
    TRY(open_next_step(simulation));
    for (;;) {
        TRY(md_lead_update(lead, /* waits: */ records->count == MD_MAX_RECORDS, rebuild));
        if (simulation->system->step == lead->last) return STATUS_OK;
        if (records->count == MD_MAX_RECORDS) TRY(md_records_write(simulation));
        TRY(advance(simulation, fused_fix));
    }
}

Status md_fused_steps(MdSimulation *simulation, int64_t last, MdTally tally, bool rebuild) {
    MdLead lead = md_lead_start(simulation, last);
    Status status = advance_to_last(simulation, &lead, rebuild);
    md_lead_end(&lead);

    /* The steps before a failure still get their output, which may show an earlier failure. */
    Status written = md_records_write(simulation);
    if (written) {
        base_status_destroy(status);
        return written;
    }
    TRY(status);
    close_step(simulation, tally);
    return md_fixes_end_of_step(simulation->fixes, simulation->system, MD_ALL_FIXES);
}
