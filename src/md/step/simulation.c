#include "md/step/simulation.h"

#include "base/memory.h"
#include "md/force/two_body.h"
#include "md/pair/styles.h"

#include <stdlib.h>

/* Lennard-Jones with coefficients of 0 has no force, and every engine can run it. */
static MdPair *create_no_force(void) {
    MdTwoBody *none = md_two_body_of(md_pair_create(md_pair_find("lj/cut")));
    for (int type = 0; type < MD_MAX_TYPES; type++) none->coefficients[type][type].given = true;
    return &none->pair;
}

MdSimulation *md_simulation_create(PortExec *exec, Comm *comm, const MdOptions *options) {
    MdSimulation *simulation = BASE_NEW(MdSimulation, 1);
    MdSystem *system = simulation->system = md_system_create(exec, comm, options);
    simulation->neighbor = md_neighbor_create(system, options->engine->lists);
    simulation->pair = create_no_force();
    const MdComputeStyle *styles[] = {&md_compute_temp, &md_compute_pe, &md_compute_pressure};
    const char *ids[] = {"thermo_temp", "thermo_pe", "thermo_press"};
    for (int k = 0; k < BASE_LENGTH(ids); k++) /* None of these can fail. */
        base_status_destroy(
            md_computes_add(&simulation->computes, md_compute_create(styles[k], ids[k]), system));
    return simulation;
}

void md_simulation_destroy(MdSimulation *simulation) {
    while (simulation->fixes) md_fixes_remove(&simulation->fixes, simulation->fixes);
    while (simulation->computes)
        md_computes_remove(&simulation->computes, simulation->computes, simulation->system);
    PORT_DESTROY(&simulation->records.sums);
    PORT_DESTROY(&simulation->records.boxes);
    md_pair_destroy(simulation->pair);
    md_neighbor_destroy(simulation->neighbor);
    md_system_destroy(simulation->system);
    free(simulation);
}

MdPair *md_simulation_set_pair(MdSimulation *simulation, const MdPairStyle *style) {
    md_pair_destroy(simulation->pair);
    simulation->pair_state = MD_PAIR_GIVEN;
    simulation->system->tallied = MD_TALLY_NONE;
    simulation->system->cutoff = 0;
    return simulation->pair = md_pair_create(style);
}
