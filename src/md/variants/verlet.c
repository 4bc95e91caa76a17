#include "md/variants/verlet.h"

#include "base/memory.h"
#include "md/halo.h"
#include "md/variants/variants.h"

#include <stdlib.h>

enum { ROW_MULTIPLE = 16 }; /* entries in a cache line */

typedef struct {
    MdVerlet list;
    PortInts needed;
} State;

Status md_verlet_prepare(MdSystem *system) {
    TRY(md_variant_check_run(system));
    if (!system->engine_state) {
        State *state = system->engine_state = BASE_NEW(State, 1);
        state->list.capacity = ROW_MULTIPLE;
        PORT_CREATE(system->exec, &state->needed, "neighbors needed", 1);
    }
    return STATUS_OK;
}

void md_verlet_release(MdSystem *system) {
    State *state = system->engine_state;
    if (!state) return;
    PORT_DESTROY(&state->list.neighbors);
    PORT_DESTROY(&state->list.count);
    PORT_DESTROY(&state->needed);
    free(state);
    system->engine_state = NULL;
}

static int reacting_rows(const MdSystem *system) {
    if (!system->options.half_list) return 0;
    return system->atoms.count + (system->options.ghost_newton ? system->atoms.ghosts : 0);
}

/* Returns the longest row that ever overflowed, so the list is whole if it can hold as much. */
static int fill_list(MdSystem *system, State *state, MdVerletBuildKernel *kernel) {
    PortExec *exec = system->exec;
    const int atoms = system->atoms.count;
    const double reach = system->neighbor.reach;
    PORT_RESERVE(exec, &state->list.neighbors, "neighbors", atoms, state->list.capacity);
    PORT_RESERVE(exec, &state->list.count, "neighbor count", atoms);
    kernel(exec, atoms,
           &(MdVerletBuild){.list = state->list,
                            .needed = state->needed,
                            .x = system->atoms.x,
                            .cells = system->cells,
                            .reach = reach,
                            .reach_squared = (MdPosition)(reach * reach)});
    int32_t needed;
    port_copy_bytes(exec, &needed, state->needed.data, sizeof needed);
    return needed;
}

void md_verlet_build(MdSystem *system, MdVerletBuildKernel *kernel) {
    State *state = system->engine_state;
    state->list.reacting = reacting_rows(system);
    for (int needed; (needed = fill_list(system, state, kernel)) > state->list.capacity;)
        state->list.capacity = ((needed + needed / 5) / ROW_MULTIPLE + 1) * ROW_MULTIPLE;
}

void md_verlet_force(MdSystem *system, MdTally tally, const MdVerletForceKernels *kernels) {
    PortExec *exec = system->exec;
    const MdAtoms *atoms = &system->atoms;
    const MdVerletForce arguments = {.list = ((const State *)system->engine_state)->list,
                                     .x = atoms->x,
                                     .f = atoms->f,
                                     .lj = md_simple_lj_constants(system),
                                     .tally = system->tally,
                                     .tally_columns = (int)tally};
    md_halo_finish(system);
    if (!system->options.half_list) {
        (tally ? kernels->full_tally : kernels->full)(exec, atoms->count, &arguments);
        return;
    }
    port_view_zero(exec, port_view_rows(atoms->f.any, 0, arguments.list.reacting));
    (tally ? kernels->half_tally : kernels->half)(exec, atoms->count, &arguments);
    if (system->options.ghost_newton) md_halo_return_forces(system);
}

int64_t md_verlet_neighbor_count(MdSystem *system) {
    const State *state = system->engine_state;
    return (int64_t)md_verlet_count_entries(system->exec, system->atoms.count, &state->list);
}
