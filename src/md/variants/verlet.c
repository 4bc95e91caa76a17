#include "md/variants/verlet.h"

#include "base/memory.h"

#include <stdlib.h>

/* Counts the entries of a list. A pair that is listed only once counts twice. */
PORT_DECLARE_REDUCE(md_verlet_count_entries, MdVerlet, double);

#ifdef PORT_TARGET

PORT_SUM(md_verlet_count_entries, i, list, entries) {
    for (int k = 0; k < PORT_AT(list->count, i); k++)
        *entries += PORT_AT(list->neighbors, i, k) < list->reacting ? 2 : 1;
}

#else

enum { ROW_MULTIPLE = 16 }; /* entries in a cache line */

typedef struct {
    MdVerlet list;
    PortInts needed;
} State;

static const MdVerletEngine *kernels_of(const MdSystem *system) {
    return (const MdVerletEngine *)system->options.engine;
}

static Status prepare(MdNeighbor *neighbor) {
    if (!neighbor->lists) {
        State *state = neighbor->lists = BASE_NEW(State, 1);
        state->list.capacity = ROW_MULTIPLE;
        PORT_CREATE(neighbor->system->exec, &state->needed, "neighbors needed", 1);
    }
    return STATUS_OK;
}

static void release(MdNeighbor *neighbor) {
    State *state = neighbor->lists;
    if (!state) return;
    PORT_DESTROY(&state->list.neighbors);
    PORT_DESTROY(&state->list.count);
    PORT_DESTROY(&state->needed);
    free(state);
    neighbor->lists = NULL;
}

static int reacting_rows(const MdNeighbor *neighbor) {
    const MdSystem *system = neighbor->system;
    if (!system->options.half_list) return 0;
    return system->atoms.count + (system->options.ghost_newton ? system->atoms.ghosts : 0);
}

/* Returns the longest row that has ever overflowed. The list is complete if that fits now. */
static int fill_list(MdNeighbor *neighbor, State *state) {
    MdSystem *system = neighbor->system;
    PortExec *exec = system->exec;
    const int atoms = system->atoms.count;
    const double reach = neighbor->reach;
    PORT_RESERVE(exec, &state->list.neighbors, "neighbors", atoms, state->list.capacity);
    PORT_RESERVE(exec, &state->list.count, "neighbor count", atoms);
    kernels_of(system)->build(exec, atoms,
                              &(MdVerletBuild){.list = state->list,
                                               .needed = state->needed,
                                               .x = system->atoms.x,
                                               .cells = neighbor->cells,
                                               .reach = reach,
                                               .reach_squared = (MdPosition)(reach * reach)});
    int32_t needed;
    port_copy_bytes(exec, &needed, state->needed.data, sizeof needed);
    return needed;
}

static Status build(MdNeighbor *neighbor) {
    State *state = neighbor->lists;
    state->list.reacting = reacting_rows(neighbor);
    for (int needed; (needed = fill_list(neighbor, state)) > state->list.capacity;)
        state->list.capacity = ((needed + needed / 5) / ROW_MULTIPLE + 1) * ROW_MULTIPLE;
    return STATUS_OK;
}

void md_verlet_force(MdPair *pair, MdNeighbor *neighbor, const MdForceRequest *request) {
    MdSystem *system = neighbor->system;
    const MdVerletEngine *kernels = kernels_of(system);
    const MdTally tally = request->tally;
    PortExec *exec = system->exec;
    const MdAtoms *atoms = &system->atoms;
    const MdVerletForce arguments = {.list = ((const State *)neighbor->lists)->list,
                                     .x = atoms->x,
                                     .f = atoms->f,
                                     .lj = md_simple_lj_constants(pair),
                                     .tally = system->tally,
                                     .tally_columns = (int)tally};
    md_halo_finish(neighbor->halo);
    if (!system->options.half_list) {
        (tally ? kernels->full_tally : kernels->full)(exec, atoms->count, &arguments);
        return;
    }
    port_view_zero(exec, port_view_rows(atoms->f.any, 0, arguments.list.reacting));
    (tally ? kernels->half_tally : kernels->half)(exec, atoms->count, &arguments);
    if (system->options.ghost_newton) md_halo_return_forces(neighbor->halo);
}

static int64_t neighbor_count(MdNeighbor *neighbor) {
    MdSystem *system = neighbor->system;
    const State *state = neighbor->lists;
    return (int64_t)md_verlet_count_entries(system->exec, system->atoms.count, &state->list);
}

const MdListStyle md_verlet_lists = {.prepare = prepare,
                                     .cell_shape = md_search_cell_shape,
                                     .build = build,
                                     .count = neighbor_count,
                                     .release = release};

#endif
