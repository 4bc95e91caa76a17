#include "md/fix.h"

#include "md/nve.h"
#include "md/system.h"
#include "portability/launch.h"

typedef void Hook(MdFix *fix, MdSystem *system);

static void call(Hook *hook, MdFix *fix, MdSystem *system) {
    if (!hook) return;
    port_timer_switch(system->timer, MD_PHASE_MODIFY);
    hook(fix, system);
}

Status md_fixes_setup(MdSystem *system) {
    system->velocities_changed = false;
    for (MdFix *fix = system->fixes; fix; fix = fix->next) {
        if (fix->style->setup) TRY(fix->style->setup(fix, system));
        call(fix->style->post_force, fix, system);
    }
    return STATUS_OK;
}

void md_fixes_initial_integrate(MdSystem *system) {
    for (MdFix *fix = system->fixes; fix; fix = fix->next)
        call(fix->style->initial_integrate, fix, system);
}

void md_fixes_post_force(MdSystem *system) {
    for (MdFix *fix = system->fixes; fix; fix = fix->next)
        call(fix->style->post_force, fix, system);
}

void md_fixes_final_integrate(MdSystem *system) {
    for (MdFix *fix = system->fixes; fix; fix = fix->next)
        call(fix->style->final_integrate, fix, system);
}

Status md_fixes_end_of_step(MdSystem *system) {
    system->velocities_changed = false;
    for (MdFix *fix = system->fixes; fix; fix = fix->next) {
        if (md_fix_next_step(fix, system->step) != system->step) continue;
        port_timer_switch(system->timer, MD_PHASE_MODIFY);
        TRY(fix->style->end_of_step(fix, system));
        system->velocities_changed |= !fix->style->samples && !fix->style->integrates;
    }
    return STATUS_OK;
}

int64_t md_fix_next_step(const MdFix *fix, int64_t step) {
    if (fix->style->next_step) return fix->style->next_step(fix, step);
    return md_next_multiple(step, fix->every);
}

Status md_fix_sample_if_due(MdFix *fix, MdSystem *system) {
    const bool due = md_fix_next_step(fix, system->step) == system->step;
    return due ? fix->style->end_of_step(fix, system) : STATUS_OK;
}

int64_t md_fixes_next_sample(const MdSystem *system, int64_t step) {
    int64_t first = INT64_MAX;
    for (const MdFix *fix = system->fixes; fix; fix = fix->next)
        if (fix->style->samples) first = port_least(first, md_fix_next_step(fix, step));
    return first;
}

MdTally md_fixes_tally(const MdSystem *system, MdTally tally) {
    for (const MdFix *fix = system->fixes; fix; fix = fix->next)
        if (fix->style->tally > tally) tally = fix->style->tally;
    return tally;
}

MdFix *md_fixes_joiner(const MdSystem *system, int64_t step) {
    MdFix *integrator = NULL, *other = NULL;
    for (MdFix *fix = system->fixes; fix; fix = fix->next) {
        const MdFixStyle *style = fix->style;
        if (md_fix_next_step(fix, step) == step) return NULL;
        if (!style->initial_integrate && !style->post_force && !style->final_integrate) continue;
        if (!style->join_steps || (other && !style->integrates)) return NULL;
        *(style->integrates ? &integrator : &other) = fix;
    }
    if (!other) return integrator;
    return integrator && integrator->style == &md_fix_nve_style ? other : NULL;
}
