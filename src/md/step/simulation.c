#include "md/step/simulation.h"

#include "base/memory.h"
#include "md/pair/styles.h"

#include <stdlib.h>

/* For a style whose set-up cannot fail, and an ID that is free. */
static void add_compute(MdSimulation *simulation, const MdComputeStyle *style, const char *id,
                        MdGroup group, const char *temperature_id) {
    MdCompute *compute = md_compute_create(style, id);
    compute->group = group;
    if (temperature_id) compute->temperature_id = base_format("%s", temperature_id);
    base_status_destroy(md_computes_add(&simulation->computes, compute, simulation->system));
}

MdSimulation *md_simulation_create(PortExec *exec, Comm *comm, const MdOptions *options) {
    MdSimulation *simulation = BASE_NEW(MdSimulation, 1);
    MdSystem *system = simulation->system = md_system_create(exec, comm, options);
    simulation->neighbor = md_neighbor_create(system, options->engine->lists);
    simulation->pair = md_pair_create(&md_pair_none);
    add_compute(simulation, &md_compute_temp, "thermo_temp", MD_ALL, NULL);
    add_compute(simulation, &md_compute_pe, "thermo_pe", MD_ALL, NULL);
    add_compute(simulation, &md_compute_pressure, "thermo_press", MD_ALL, "thermo_temp");
    return simulation;
}

void md_simulation_destroy(MdSimulation *simulation) {
    while (simulation->fixes) md_simulation_remove_fix(simulation, simulation->fixes);
    while (simulation->computes)
        md_computes_remove(&simulation->computes, simulation->computes, simulation->system);
    PORT_DESTROY(&simulation->records.sums);
    PORT_DESTROY(&simulation->records.boxes);
    md_pair_destroy(simulation->pair);
    md_neighbor_destroy(simulation->neighbor);
    md_system_destroy(simulation->system);
    free(simulation);
}

/* Returns the ID of a new compute of the fix's own. A compute that the script has given that ID is
 * left alone, and the fix's then gets a name that no script can write. */
static char *add_own_compute(MdSimulation *simulation, const MdFix *fix,
                             const MdComputeStyle *style, const char *suffix) {
    char *id = base_format("%s_%s", fix->id, suffix);
    if (md_computes_find(&simulation->computes, id)) base_append(&id, " of the fix");
    add_compute(simulation, style, id, fix->style->has_barometer ? MD_ALL : fix->group,
                fix->temperature_id);
    md_computes_find(&simulation->computes, id)->owner = fix;
    return id;
}

static void remove_own_computes(MdSimulation *simulation, const MdFix *fix) {
    for (MdCompute *compute = simulation->computes, *next; compute; compute = next) {
        next = compute->next;
        if (compute->owner == fix)
            md_computes_remove(&simulation->computes, compute, simulation->system);
    }
}

Status md_simulation_add_fix(MdSimulation *simulation, MdFix *fix) {
    const MdFix *old = md_fixes_find(&simulation->fixes, fix->id);
    if (old && old->style == fix->style) remove_own_computes(simulation, old);
    TRY(md_fixes_add(&simulation->fixes, fix, simulation->system));
    if (fix->style->has_thermometer)
        fix->temperature_id = add_own_compute(simulation, fix, &md_compute_temp, "temp");
    if (fix->style->has_barometer)
        fix->pressure_id = add_own_compute(simulation, fix, &md_compute_pressure, "press");
    if (fix->style->has_barometer && fix->style->acts_in_minimize) /* where no atom is in motion */
        md_pressure_leave_out_motion(md_computes_find(&simulation->computes, fix->pressure_id));
    return STATUS_OK;
}

void md_simulation_remove_fix(MdSimulation *simulation, MdFix *fix) {
    remove_own_computes(simulation, fix);
    md_fixes_remove(&simulation->fixes, fix, simulation->system);
}

MdPair *md_simulation_adopt_pair(MdSimulation *simulation, MdPair *pair) {
    md_pair_destroy(simulation->pair);
    simulation->pair_state = pair->style == &md_pair_none ? MD_PAIR_NOT_GIVEN : MD_PAIR_GIVEN;
    simulation->system->tallied = MD_TALLY_NONE;
    simulation->system->cutoff = 0;
    return simulation->pair = pair;
}

Status md_simulation_find_fault(MdSimulation *simulation) {
    MdPair *pair = simulation->pair;
    if (pair->style->find_fault) TRY(pair->style->find_fault(pair, simulation->system));
    for (MdFix *fix = simulation->fixes; fix; fix = fix->next)
        if (fix->style->find_fault) TRY(fix->style->find_fault(fix, simulation->system));
    return STATUS_OK;
}
