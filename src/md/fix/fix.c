#include "md/fix/fix.h"

#include "base/memory.h"
#include "md/compute/group_sums.h"
#include "md/force/engine.h"

#include <stdlib.h>
#include <string.h>

MdFix *md_fix_create(const MdFixStyle *style, const char *id) {
    MdFix *fix = base_allocate(1, style->syntax.size);
    *fix = (MdFix){style, base_format("%s", id), .every = 1};
    return fix;
}

void md_fix_destroy(MdFix *fix, MdSystem *system) {
    if (fix->style->release) fix->style->release(fix, system);
    md_arguments_release(&fix->style->syntax, fix);
    PORT_DESTROY(&fix->sums);
    free(fix->temperature_id);
    free(fix->pressure_id);
    free(fix->id);
    free(fix);
}

double *md_fix_state(MdFix *fix, int *count) {
    *count = (int)(fix->style->state.size / sizeof(double));
    return (double *)((char *)fix + fix->style->state.offset);
}

/* --- The list. */

/* The link in the list that points to the fix of this id, or else the list's end. */
static MdFix **find_link(MdFix **list, const char *id) {
    while (*list && strcmp((*list)->id, id) != 0) list = &(*list)->next;
    return list;
}

Status md_fixes_add(MdFix **list, MdFix *fix, MdSystem *system) {
    MdFix **link = find_link(list, fix->id);
    if (*link && (*link)->style != fix->style) {
        md_fix_destroy(fix, system);
        return BAD_INPUT("fix %s is of style %s: unfix it first", (*link)->id,
                         (*link)->style->syntax.name);
    }
    if (*link) {
        fix->next = (*link)->next;
        md_fix_destroy(*link, system);
    }
    *link = fix;
    Status status = fix->style->define ? fix->style->define(fix, system) : STATUS_OK;
    if (status) md_fixes_remove(list, fix, system);
    return status;
}

MdFix *md_fixes_find(MdFix **list, const char *id) {
    return *find_link(list, id);
}

void md_fixes_remove(MdFix **list, MdFix *fix, MdSystem *system) {
    *find_link(list, fix->id) = fix->next;
    md_fix_destroy(fix, system);
}

/* --- The hooks. */

/* Switching the timer costs a GPU as much as a small kernel does. So while the host is ahead, the
 * fixes' time counts as the force's. */
static void enter_phase(MdSystem *system) {
    if (!system->is_ahead) port_timer_switch(system->timer, MD_PHASE_MODIFY);
}

static void call(void (*hook)(MdFix *, MdSystem *), MdFix *fix, MdSystem *system) {
    if (!hook) return;
    enter_phase(system);
    hook(fix, system);
}

static Status evaluate(MdFix *fix) {
    for (const MdArgument *row = md_syntax_rows(&fix->style->syntax); row->kind; row++) {
        MdValue *value = (MdValue *)((char *)fix + row->offset);
        if (row->kind == MD_VALUE && value->variable)
            TRY(fix->evaluator.evaluate(fix->evaluator.context, fix, value));
    }
    fix->is_untried = false;
    return STATUS_OK;
}

bool md_fix_has_variables(const MdFix *fix) {
    for (const MdArgument *row = md_syntax_rows(&fix->style->syntax); row->kind; row++)
        if (row->kind == MD_VALUE && ((const MdValue *)((const char *)fix + row->offset))->variable)
            return true;
    return false;
}

/* For the hooks that may use variables. */
static Status evaluate_and_call(void (*hook)(MdFix *, MdSystem *), MdFix *fix, MdSystem *system) {
    if (hook) TRY(evaluate(fix));
    call(hook, fix, system);
    return STATUS_OK;
}

int64_t md_fix_next_step(const MdFix *fix, int64_t step) {
    if (!fix->style->end_of_step) return INT64_MAX;
    if (fix->style->next_step) return fix->style->next_step(fix, step);
    return md_next_multiple(step, fix->every);
}

/* A record is made once all fixes have ended the step, so none may act after one that defers. */
static bool can_defer(const MdFix *fix) {
    for (const MdFix *later = fix->next; later; later = later->next)
        if (!later->style->samples && md_fix_next_step(later, 0) != INT64_MAX) return false;
    return fix->defers && !fix->is_acted_on;
}

static bool is_chosen(const MdFix *fix, MdFixChoice choice) {
    const MdFixStyle *style = fix->style;
    if (choice == MD_WAITING_FIXES)
        return style->samples ? !can_defer(fix) : !md_fix_can_run_ahead(fix);
    if (choice == MD_WATCHED_FIXES) return style->is_watched;
    if (choice == MD_DEFORMING_FIXES) return style->deforms;
    if (choice == MD_RESCALING_FIXES) return !style->samples && !style->deforms;
    return choice == MD_ALL_FIXES || style->samples == (choice == MD_SAMPLING_FIXES);
}

static Status find_thermometer(MdCompute *computes, const char *id, MdInstrument instrument,
                               const MdThermometer **thermometer) {
    MdCompute *compute = NULL;
    if (id) TRY(md_computes_require(computes, id, instrument, &compute));
    *thermometer = compute ? compute->thermometer : NULL;
    return STATUS_OK;
}

static Status prepare(MdFix *fix, MdCompute *computes) {
    TRY(find_thermometer(computes, fix->temperature_id, MD_THERMOMETER, &fix->thermometer));
    TRY(find_thermometer(computes, fix->pressure_id, MD_BAROMETER, &fix->pressure_thermometer));
    fix->measures = false;
    return evaluate(fix);
}

Status md_fix_setup(MdFix *fix, MdNeighbor *neighbor, MdCompute *computes) {
    fix->neighbor = neighbor;
    TRY(base_status_prefix(prepare(fix, computes), "fix %s: ", fix->id));
    if (fix->style->setup) TRY(fix->style->setup(fix, neighbor->system));
    call(fix->style->post_force, fix, neighbor->system);
    return STATUS_OK;
}

static Status check_integrators(const MdFix *fixes, MdSystem *system) {
    for (const MdFix *one = fixes; one; one = one->next)
        for (const MdFix *other = one->next; other && one->style->integrates; other = other->next) {
            if (!other->style->integrates) continue;
            const int64_t shared = md_group_count_shared(system, one->group, other->group);
            if (shared > 0)
                return BAD_INPUT("fix %s (%s) and fix %s (%s) both move %lld of the atoms: "
                                 "unfix one, or give them groups that do not overlap",
                                 one->id, one->style->syntax.name, other->id,
                                 other->style->syntax.name, (long long)shared);
        }
    return STATUS_OK;
}

static Status check_box_axes(const MdFix *fixes) {
    for (const MdFix *one = fixes; one; one = one->next)
        for (const MdFix *other = one->next; other; other = other->next)
            for (int d = 0; d < 3; d++)
                if (md_axes_have(one->box_axes & other->box_axes, d))
                    return BAD_INPUT("fix %s (%s) and fix %s (%s) both change the box along %c",
                                     one->id, one->style->syntax.name, other->id,
                                     other->style->syntax.name, "xyz"[d]);
    return STATUS_OK;
}

/* Whether the integrators' kernels test the displacement of every atom that moves in a step. One on
 * all atoms may leave that to md_neighbor_test, and so must be alone. */
static bool integrators_can_test(const MdFix *fixes) {
    bool on_all = false, on_group = false;
    for (const MdFix *fix = fixes; fix; fix = fix->next) {
        if (fix->style->post_integrate) return false;
        if (fix->style->integrates) *(fix->group == MD_ALL ? &on_all : &on_group) = true;
    }
    return !on_group || !(on_all || md_fixes_change_box(fixes));
}

Status md_fixes_begin_run(MdFix *fixes, MdSystem *system, bool resumes) {
    TRY(check_box_axes(fixes));
    for (MdFix *fix = fixes; fix; fix = fix->next)
        if (fix->style->begin_run) TRY(fix->style->begin_run(fix, system, resumes));
    return STATUS_OK;
}

Status md_fixes_setup(MdFix *fixes, MdNeighbor *neighbor, MdCompute *computes) {
    TRY(check_integrators(fixes, neighbor->system));
    neighbor->system->velocities_changed = false;
    neighbor->tests_apart = !integrators_can_test(fixes);
    neighbor->displacement.box_changes = md_fixes_change_box(fixes);
    for (MdFix *fix = fixes; fix; fix = fix->next) TRY(md_fix_setup(fix, neighbor, computes));
    return STATUS_OK;
}

Status md_fixes_catch_up(MdFix *fixes, MdSystem *system, MdFixChoice choice) {
    for (MdFix *fix = fixes; fix && !system->is_ahead; fix = fix->next)
        if (fix->style->catch_up && is_chosen(fix, choice)) TRY(fix->style->catch_up(fix, system));
    return STATUS_OK;
}

Status md_fixes_initial_integrate(MdFix *fixes, MdSystem *system) {
    for (MdFix *fix = fixes; fix; fix = fix->next) call(fix->style->initial_integrate, fix, system);
    TRY(md_fixes_catch_up(fixes, system, MD_WATCHED_FIXES));
    return md_fixes_post_integrate(fixes, system);
}

Status md_fixes_post_integrate(MdFix *fixes, MdSystem *system) {
    for (MdFix *fix = fixes; fix; fix = fix->next)
        TRY(evaluate_and_call(fix->style->post_integrate, fix, system));
    return STATUS_OK;
}

Status md_fix_post_force(MdFix *fix, MdSystem *system) {
    return evaluate_and_call(fix->style->post_force, fix, system);
}

Status md_fixes_post_force(MdFix *fixes, MdSystem *system) {
    for (MdFix *fix = fixes; fix; fix = fix->next) TRY(md_fix_post_force(fix, system));
    return STATUS_OK;
}

void md_fixes_final_integrate(MdFix *fixes, MdSystem *system) {
    for (MdFix *fix = fixes; fix; fix = fix->next) call(fix->style->final_integrate, fix, system);
}

Status md_fixes_end_of_step(MdFix *fixes, MdSystem *system, MdFixChoice choice) {
    if (choice != MD_SAMPLING_FIXES) {
        system->velocities_changed = false;
        TRY(md_fixes_catch_up(fixes, system, choice == MD_ALL_FIXES ? choice : MD_WATCHED_FIXES));
    }
    for (MdFix *fix = fixes; fix; fix = fix->next) {
        const MdFixStyle *style = fix->style;
        if (!is_chosen(fix, choice) || md_fix_next_step(fix, system->step) != system->step)
            continue;
        enter_phase(system);
        TRY(evaluate(fix));
        TRY(style->end_of_step(fix, system));
        if (style->catch_up && !system->is_ahead) TRY(style->catch_up(fix, system));
        system->velocities_changed |= is_chosen(fix, MD_RESCALING_FIXES);
    }
    return STATUS_OK;
}

Status md_fix_sample_if_due(MdFix *fix, MdSystem *system) {
    const bool due = md_fix_next_step(fix, system->step) == system->step;
    return due ? fix->style->end_of_step(fix, system) : STATUS_OK;
}

int64_t md_fixes_next_step(const MdFix *fixes, int64_t step, MdFixChoice choice) {
    int64_t first = INT64_MAX;
    for (const MdFix *fix = fixes; fix; fix = fix->next)
        if (is_chosen(fix, choice)) first = port_least(first, md_fix_next_step(fix, step));
    return first;
}

MdForceRequest md_fixes_request(MdFix *fixes, const MdSystem *system, MdTally tally) {
    MdForceRequest request = {.tally = md_fixes_tally(fixes, tally), .is_unobserved = !tally};
    for (const MdFix *fix = fixes; fix; fix = fix->next) request.is_unobserved &= !fix->tally;
    /* The epilogue is of use only if the force that it sees is the whole force. */
    bool has_epilogue = system->has_epilogue;
    for (const MdFix *fix = fixes; fix; fix = fix->next) has_epilogue &= !fix->style->post_force;
    for (MdFix *fix = fixes; fix && has_epilogue; fix = fix->next)
        if (fix->style->request) fix->style->request(fix, &request);
    return request;
}

const MdBalanceRule *md_fixes_balance_rule(const MdFix *fixes) {
    const MdBalanceRule *rule = NULL;
    for (const MdFix *fix = fixes; fix; fix = fix->next)
        if (fix->style->balance_rule) rule = fix->style->balance_rule(fix);
    return rule;
}

bool md_fixes_change_box(const MdFix *fixes) {
    while (fixes && !fixes->style->changes_box) fixes = fixes->next;
    return fixes;
}

bool md_fixes_deform(const MdFix *fixes) {
    while (fixes && !fixes->style->deforms) fixes = fixes->next;
    return fixes;
}

MdTally md_fixes_tally(const MdFix *fixes, MdTally tally) {
    for (const MdFix *fix = fixes; fix; fix = fix->next) {
        if (fix->style->tally > tally) tally = fix->style->tally;
        if (fix->tally > tally) tally = fix->tally;
        if (fix->is_untried) tally = MD_TALLY_TENSOR;
    }
    return tally;
}

/* --- Their sums. */

void *md_fix_sums(MdFix *fix, MdSystem *system) {
    PORT_RESERVE(system->exec, &fix->sums, "sums of a fix",
                 MD_MAX_FIX_SUMS * (int64_t)MD_SUM_SLICES);
    return fix->sums.data;
}

void md_fix_totals(const MdFix *fix, MdSystem *system, int count, double *totals) {
    MdSum sums[MD_MAX_FIX_SUMS] = {0};
    if (fix->sums.data)
        port_copy_bytes(system->exec, sums, fix->sums.data, (size_t)count * sizeof(MdSum));
    md_thermo_total(system, sums, count, totals);
}

double md_fixes_potential_energy(const MdFix *fixes, MdSystem *system) {
    double total = 0;
    for (const MdFix *fix = fixes; fix; fix = fix->next) {
        double energy = 0;
        if (fix->adds_energy) md_fix_totals(fix, system, 1, &energy);
        total += energy;
    }
    return total;
}

bool md_fixes_add_energy(const MdFix *fixes) {
    while (fixes && !fixes->adds_energy) fixes = fixes->next;
    return fixes;
}
