/* The fused schedule takes the same steps as verlet.c, with fewer passes over the atoms.
 *
 * Where nothing looks at the atoms between two steps, the half kick that ends the first can be done
 * together with the half kick and the drift that start the second. For a plain integrator alone,
 * the force kernel does all three in its epilogue, so a step is one kernel. Otherwise one fix does
 * them in its fused_pass. The roundings are those of the separate passes. */
#include "md/step/step.h"

/* The fix that can do the work of all the fixes between two force computations, or NULL. */
static MdFix *find_fused_fix(MdFix *fixes) {
    MdFix *integrator = NULL, *other = NULL;
    for (MdFix *fix = fixes; fix; fix = fix->next) {
        const MdFixStyle *style = fix->style;
        if (style->tally) return NULL;
        if (!style->initial_integrate && !style->post_force && !style->final_integrate) continue;
        if (!style->fused_pass && !style->is_plain_verlet) return NULL;
        if (other && !style->integrates) return NULL;
        *(style->integrates ? &integrator : &other) = fix;
    }
    if (!other) return integrator;
    return integrator && integrator->style->is_plain_verlet ? other : NULL;
}

bool md_fused_is_possible(const MdSimulation *simulation) {
    return simulation->system->options.engine->has_epilogue && find_fused_fix(simulation->fixes);
}

/* Computes the forces of this step, and has the fix move the atoms into the next. */
static void advance_in_fix(MdSimulation *simulation, MdFix *fix) {
    MdForceRequest request = {.tally = MD_TALLY_NONE};
    if (fix->style->request) fix->style->request(fix, simulation->system, &request);
    md_force_compute(simulation->pair, simulation->neighbor, request);
    fix->style->fused_pass(fix, simulation->system);
    md_system_next_step(simulation->system);
}

/* How many steps to launch after the present one, without waiting for their displacement checks.
 * Under `check yes`, asking a GPU after each step whether to rebuild would leave it idle. So a GPU
 * with no ghosts to update is given the steps up to the next rebuild at once, on the guess that the
 * lists will last about as long as the last ones did. */
static int64_t steps_to_launch_ahead(const MdNeighbor *neighbor) {
    const MdSystem *system = neighbor->system;
    if (!neighbor->check || !system->exec->wide_teams || md_neighbor_has_ghosts(neighbor)) return 0;
    const int64_t age = system->step - neighbor->built_at;
    return age < neighbor->interval ? neighbor->interval - age + 1 : age / 2 + 2;
}

/* Has the force kernel move the atoms on by one step or more, but not past the step `last`. */
static void advance_in_force_kernel(MdSimulation *simulation, int64_t last) {
    MdSystem *system = simulation->system;
    MdNeighbor *neighbor = simulation->neighbor;
    const int64_t next = system->step + 1;
    const int64_t end = port_least(next + steps_to_launch_ahead(neighbor), last);
    while (system->step < end) {
        md_force_compute(simulation->pair, neighbor, (MdForceRequest){.advances = true});
        md_system_next_step(system);
    }
    if (end == next) return;
    /* From the step that needs a rebuild on, the kernels did nothing. Go back to that step. */
    for (; system->step > md_displacement_exceeded_at(neighbor->displacement); system->step--)
        md_field_swap(&system->atoms.fields[MD_FIELD_X]);
}

Status md_fused_steps(MdSimulation *simulation, int64_t last, MdTally tally, bool rebuild) {
    MdSystem *system = simulation->system;
    MdFix *fixes = simulation->fixes, *fused_fix = find_fused_fix(fixes);
    md_system_next_step(system);
    md_fixes_initial_integrate(fixes, system);

    while (system->step < last) {
        TRY(md_neighbor_update(simulation->neighbor, false));
        if (fused_fix->style->is_plain_verlet)
            advance_in_force_kernel(simulation, last);
        else
            advance_in_fix(simulation, fused_fix);
    }

    /* The last step ends as a plain one does. */
    TRY(md_neighbor_update(simulation->neighbor, rebuild));
    md_force_compute(simulation->pair, simulation->neighbor, (MdForceRequest){.tally = tally});
    md_fixes_post_force(fixes, system);
    md_fixes_final_integrate(fixes, system);
    return md_fixes_end_of_step(fixes, system);
}
