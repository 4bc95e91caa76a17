#include "md/fix/fix.h"

#include "base/memory.h"
#include "md/force/engine.h"

#include <stdlib.h>
#include <string.h>

MdFix *md_fix_create(const MdFixStyle *style, const char *id) {
    MdFix *fix = base_allocate(1, style->syntax.size);
    *fix = (MdFix){style, base_format("%s", id), .every = 1};
    return fix;
}

void md_fix_destroy(MdFix *fix) {
    if (fix->style->release) fix->style->release(fix);
    free(fix->id);
    free(fix);
}

double *md_fix_state(MdFix *fix, int *count) {
    *count = (int)(fix->style->state.size / sizeof(double));
    return (double *)((char *)fix + fix->style->state.offset);
}

/* --- The list. */

static Status check_conflicts(const MdFix *fixes, const MdFix *fix) {
    for (const MdFix *other = fixes; other; other = other->next) {
        const bool same_id = strcmp(other->id, fix->id) == 0;
        if (same_id && other->style != fix->style)
            return BAD_INPUT("fix %s is of style %s: unfix it first", other->id,
                             other->style->syntax.name);
        if (!same_id && other->style->integrates && fix->style->integrates)
            return BAD_INPUT("fix %s (%s) already moves the atoms: unfix it first", other->id,
                             other->style->syntax.name);
    }
    return STATUS_OK;
}

/* The link in the list that points to the fix of this id, or else the list's end. */
static MdFix **find_link(MdFix **list, const char *id) {
    while (*list && strcmp((*list)->id, id) != 0) list = &(*list)->next;
    return list;
}

Status md_fixes_add(MdFix **list, MdFix *fix) {
    Status status = check_conflicts(*list, fix);
    if (status) {
        md_fix_destroy(fix);
        return status;
    }
    MdFix **link = find_link(list, fix->id);
    if (*link) {
        fix->next = (*link)->next;
        md_fix_destroy(*link);
    }
    *link = fix;
    return STATUS_OK;
}

MdFix *md_fixes_find(MdFix **list, const char *id) {
    return *find_link(list, id);
}

void md_fixes_remove(MdFix **list, MdFix *fix) {
    *find_link(list, fix->id) = fix->next;
    md_fix_destroy(fix);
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

static int64_t next_step(const MdFix *fix, int64_t step) {
    if (!fix->style->end_of_step) return INT64_MAX;
    if (fix->style->next_step) return fix->style->next_step(fix, step);
    return md_next_multiple(step, fix->every);
}

/* A record is made once all fixes have ended the step, so none may act after one that defers. */
static bool can_defer(const MdFix *fix) {
    for (const MdFix *later = fix->next; later; later = later->next)
        if (later->style->end_of_step && !later->style->samples) return false;
    return fix->defers;
}

static bool is_chosen(const MdFix *fix, MdFixChoice choice) {
    const MdFixStyle *style = fix->style;
    if (choice == MD_WAITING_FIXES) return style->samples ? !can_defer(fix) : !style->can_run_ahead;
    if (choice == MD_WATCHED_FIXES) return style->is_watched;
    return choice == MD_ALL_FIXES || style->samples == (choice == MD_SAMPLING_FIXES);
}

Status md_fixes_setup(MdFix *fixes, MdNeighbor *neighbor) {
    MdSystem *system = neighbor->system;
    system->velocities_changed = false;
    for (MdFix *fix = fixes; fix; fix = fix->next) {
        fix->neighbor = neighbor;
        if (fix->style->setup) TRY(fix->style->setup(fix, system));
        call(fix->style->post_force, fix, system);
    }
    return STATUS_OK;
}

Status md_fixes_catch_up(MdFix *fixes, MdSystem *system, MdFixChoice choice) {
    for (MdFix *fix = fixes; fix && !system->is_ahead; fix = fix->next)
        if (fix->style->catch_up && is_chosen(fix, choice)) TRY(fix->style->catch_up(fix, system));
    return STATUS_OK;
}

Status md_fixes_initial_integrate(MdFix *fixes, MdSystem *system) {
    for (MdFix *fix = fixes; fix; fix = fix->next) call(fix->style->initial_integrate, fix, system);
    return md_fixes_catch_up(fixes, system, MD_WATCHED_FIXES);
}

void md_fixes_post_force(MdFix *fixes, MdSystem *system) {
    for (MdFix *fix = fixes; fix; fix = fix->next) call(fix->style->post_force, fix, system);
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
        if (!is_chosen(fix, choice) || next_step(fix, system->step) != system->step) continue;
        enter_phase(system);
        TRY(style->end_of_step(fix, system));
        if (style->catch_up && !system->is_ahead) TRY(style->catch_up(fix, system));
        system->velocities_changed |= !style->samples;
    }
    return STATUS_OK;
}

Status md_fix_sample_if_due(MdFix *fix, MdSystem *system) {
    const bool due = next_step(fix, system->step) == system->step;
    return due ? fix->style->end_of_step(fix, system) : STATUS_OK;
}

int64_t md_fixes_next_step(const MdFix *fixes, int64_t step, MdFixChoice choice) {
    int64_t first = INT64_MAX;
    for (const MdFix *fix = fixes; fix; fix = fix->next)
        if (is_chosen(fix, choice)) first = port_least(first, next_step(fix, step));
    return first;
}

MdForceRequest md_fixes_request(MdFix *fixes, const MdSystem *system, MdTally tally) {
    MdForceRequest request = {.tally = md_fixes_tally(fixes, tally)};
    /* The epilogue is of use only if the force that it sees is the whole force. */
    bool has_epilogue = system->options.engine->has_epilogue;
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

MdTally md_fixes_tally(const MdFix *fixes, MdTally tally) {
    for (const MdFix *fix = fixes; fix; fix = fix->next)
        if (fix->style->tally > tally) tally = fix->style->tally;
    return tally;
}
