#include "md/step/lead.h"

#include "comm/exchange.h"
#include "md/step/records.h"

#include <assert.h>

/* The ticket of the kernels that follow a step's displacement check. Either alarm of that step
 * stops them. */
static int64_t ticket_of(int64_t step) {
    return md_alarm_at(step, MD_DUE_REFRESH);
}

static void resume(const MdLead *lead) {
    MdSystem *system = lead->simulation->system;
    system->is_ahead = lead->is_possible && system->step < lead->last;
}

MdLead md_lead_start(MdSimulation *simulation, int64_t last) {
    /* Each step of lead is wasted at a rebuild. One is enough if the GPU takes longer over a step
     * than the host takes to launch the next, as it does with this many atoms. */
    enum { MANY_ATOMS = 100000, BATCH = 8 };
    static_assert(BATCH + 2 < MD_MOST_LEAD, "the host could not go back so far");
    const MdSystem *system = simulation->system;
    const bool never_waits = !comm_has_peers(system->comm) || comm_is_in_stream(system->comm);
    const bool has_many = system->atoms.total / comm_size(system->comm) > MANY_ATOMS;
    const bool batches = system->exec->holds_launches && !has_many;
    MdLead lead = {simulation,
                   last,
                   .is_possible = system->exec->wide_teams && never_waits,
                   .needs_gate = simulation->neighbor->check,
                   .steps = has_many || batches ? 1 : 2,
                   .batch = batches ? BATCH : 1};
    for (const MdFix *fix = simulation->fixes; fix; fix = fix->next) {
        if (md_fix_acts_within_step(fix)) lead.is_possible &= md_fix_can_run_ahead(fix);
        lead.needs_gate |= fix->style->is_watched;
    }
    resume(&lead);
    return lead;
}

void md_lead_end(MdLead *lead) {
    MdSystem *system = lead->simulation->system;
    port_exec_gate(system->exec, NULL, 0);
    system->is_ahead = false;
}

static const void **positions_of(MdLead *lead, int64_t step) {
    return &lead->positions[step % MD_MOST_LEAD];
}

/* The device has skipped the kernels of this step and the later ones, so only the host has to go
 * back. */
static void go_back(MdLead *lead, int64_t step) {
    MdSystem *system = lead->simulation->system;
    if (*positions_of(lead, step) != system->atoms.x.data)
        md_field_swap(&system->atoms.fields[MD_FIELD_X]);
    md_records_drop_from(&lead->simulation->records, step);
    md_system_set_step(system, step);
}

/* Looks for an alarm, and goes back to its step. Unless it `waits`, it ignores those of the latest
 * steps, which the device may or may not have reached. */
static bool find_alarm(MdLead *lead, bool waits) {
    MdSystem *system = lead->simulation->system;
    MdDisplacement *check = &lead->simulation->neighbor->displacement;
    const int64_t age = system->step - lead->simulation->neighbor->listed_at;
    if (!lead->needs_gate || (!waits && age % lead->batch != 0)) return false;
    const int64_t ticket = ticket_of(waits ? system->step : system->step - lead->steps);
    /* A rank without atoms may launch no kernel that could report. */
    const int64_t alarm = waits || system->atoms.count == 0
                              ? md_displacement_alarm(check)
                              : port_exec_await_gate(system->exec, ticket);
    check->known = waits || alarm <= ticket ? alarm : INT64_MAX;
    if (check->known == INT64_MAX) return false;
    go_back(lead, md_alarm_step(check->known));
    return true;
}

bool md_lead_retreat(MdLead *lead, int64_t step) {
    if (!lead->simulation->system->is_ahead || !lead->needs_gate) return false;
    const int64_t alarm = md_displacement_alarm(&lead->simulation->neighbor->displacement);
    if (alarm > ticket_of(step)) return false;
    go_back(lead, md_alarm_step(alarm));
    md_lead_end(lead);
    return true;
}

Status md_lead_update(MdLead *lead, bool waits, bool must_rebuild) {
    MdSimulation *simulation = lead->simulation;
    MdSystem *system = simulation->system;
    MdNeighbor *neighbor = simulation->neighbor;
    if (system->is_ahead) {
        *positions_of(lead, system->step) = system->atoms.x.data;
        md_neighbor_test(neighbor);
        waits |= system->step == lead->last || md_neighbor_is_scheduled(neighbor);
        if (find_alarm(lead, waits) || waits) md_lead_end(lead);
    }
    const bool stays_ahead = system->is_ahead;
    if (!stays_ahead) {
        TRY(md_fixes_catch_up(simulation->fixes, system, MD_WATCHED_FIXES));
        TRY(md_neighbor_update(neighbor, must_rebuild && system->step == lead->last));
        resume(lead);
    }
    if (system->is_ahead && lead->needs_gate)
        port_exec_gate(system->exec, neighbor->displacement.alarms.data, ticket_of(system->step));
    if (stays_ahead) md_halo_start(neighbor->halo, system->atoms.x);
    return STATUS_OK;
}
