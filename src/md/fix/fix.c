#include "md/fix/fix.h"

#include "base/memory.h"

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

static void call(void (*hook)(MdFix *, MdSystem *), MdFix *fix, MdSystem *system) {
    if (!hook) return;
    port_timer_switch(system->timer, MD_PHASE_MODIFY);
    hook(fix, system);
}

static int64_t next_step(const MdFix *fix, int64_t step) {
    if (!fix->style->end_of_step) return INT64_MAX;
    if (fix->style->next_step) return fix->style->next_step(fix, step);
    return md_next_multiple(step, fix->every);
}

Status md_fixes_setup(MdFix *fixes, MdSystem *system) {
    system->velocities_changed = false;
    for (MdFix *fix = fixes; fix; fix = fix->next) {
        if (fix->style->setup) TRY(fix->style->setup(fix, system));
        call(fix->style->post_force, fix, system);
    }
    return STATUS_OK;
}

void md_fixes_initial_integrate(MdFix *fixes, MdSystem *system) {
    for (MdFix *fix = fixes; fix; fix = fix->next) call(fix->style->initial_integrate, fix, system);
}

void md_fixes_post_force(MdFix *fixes, MdSystem *system) {
    for (MdFix *fix = fixes; fix; fix = fix->next) call(fix->style->post_force, fix, system);
}

void md_fixes_final_integrate(MdFix *fixes, MdSystem *system) {
    for (MdFix *fix = fixes; fix; fix = fix->next) call(fix->style->final_integrate, fix, system);
}

Status md_fixes_end_of_step(MdFix *fixes, MdSystem *system) {
    system->velocities_changed = false;
    for (MdFix *fix = fixes; fix; fix = fix->next) {
        if (next_step(fix, system->step) != system->step) continue;
        port_timer_switch(system->timer, MD_PHASE_MODIFY);
        TRY(fix->style->end_of_step(fix, system));
        system->velocities_changed |= !fix->style->samples && !fix->style->integrates;
    }
    return STATUS_OK;
}

Status md_fix_sample_if_due(MdFix *fix, MdSystem *system) {
    const bool due = next_step(fix, system->step) == system->step;
    return due ? fix->style->end_of_step(fix, system) : STATUS_OK;
}

int64_t md_fixes_next_step(const MdFix *fixes, int64_t step, bool only_samples) {
    int64_t first = INT64_MAX;
    for (const MdFix *fix = fixes; fix; fix = fix->next)
        if (fix->style->samples || !only_samples) first = port_least(first, next_step(fix, step));
    return first;
}

MdTally md_fixes_tally(const MdFix *fixes, MdTally tally) {
    for (const MdFix *fix = fixes; fix; fix = fix->next)
        if (fix->style->tally > tally) tally = fix->style->tally;
    return tally;
}
