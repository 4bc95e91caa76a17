#include "md/variants/verlet.h"

#include "base/memory.h"
#include "portability/profile.h"

#include <stdlib.h>

/* The entries of a list, and how many of them are pairs that it has only once. */
typedef struct {
    double all, once;
} MdVerletEntries;

PORT_DECLARE_REDUCE(md_verlet_count_entries, MdVerlet, MdVerletEntries);

/* A build searches within the longest reach. This drops the pairs whose types have a shorter one,
 * and those that are excluded. */
typedef struct {
    MdVerlet list;
    MdPositions x;
    MdTypeTable reach_squared;
    MdExcluder excluder;
} MdVerletPrune;

PORT_DECLARE_FOR(md_verlet_prune, MdVerletPrune);

#ifdef PORT_TARGET

PORT_FOR(md_verlet_prune, i, a) {
    int kept = 0;
    for (int k = 0; k < PORT_AT(a->list.count, i); k++) {
        const int j = PORT_AT(a->list.neighbors, i, k);
        double r2 = 0;
        for (int d = 0; d < 3; d++) {
            const double delta = (double)(PORT_AT(a->x, i, d) - PORT_AT(a->x, j, d));
            r2 += delta * delta;
        }
        PORT_AT(a->list.neighbors, i, kept) = j;
        kept += r2 <= PORT_AT(a->reach_squared, MD_TYPE_OF(a->x, i), MD_TYPE_OF(a->x, j)) &&
                !md_is_excluded(&a->excluder, a->x.lean, i, j);
    }
    PORT_AT(a->list.count, i) = kept;
}

PORT_SUM(md_verlet_count_entries, i, list, entries) {
    entries->all += PORT_AT(list->count, i);
    for (int k = 0; k < PORT_AT(list->count, i) && list->reacting; k++)
        entries->once += PORT_AT(list->neighbors, i, k) < list->reacting;
}

#else

enum { ROW_MULTIPLE = 16 }; /* entries in a cache line */

typedef struct {
    MdVerlet list;
    PortInts needed;
    MdTypeTable reach_squared;
    MdVerletForce force;   /* its coefficients are kept for the whole run, */
    bool has_coefficients; /* once its first step has made them */
    double entries;        /* in the list, for a profile */
} State;

static const MdVerletEngine *kernels_of(const MdSystem *system) {
    return (const MdVerletEngine *)system->options.engine;
}

static Status prepare(MdNeighbor *neighbor) {
    if (!neighbor->lists) {
        State *state = neighbor->lists = BASE_NEW(State, 1);
        state->list.capacity = ROW_MULTIPLE;
        PORT_CREATE(neighbor->system->exec, &state->reach_squared, "squared reach", MD_MAX_TYPES);
        PORT_CREATE(neighbor->system->exec, &state->needed, "neighbors needed", 1);
    }
    ((State *)neighbor->lists)->has_coefficients = false;
    return STATUS_OK;
}

static void release(MdNeighbor *neighbor) {
    State *state = neighbor->lists;
    if (!state) return;
    PORT_DESTROY(&state->list.neighbors);
    PORT_DESTROY(&state->list.count);
    PORT_DESTROY(&state->needed);
    PORT_DESTROY(&state->reach_squared);
    PORT_DESTROY(&state->force.coefficients);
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
    MdSystem *system = neighbor->system;
    State *state = neighbor->lists;
    state->list.reacting = reacting_rows(neighbor);
    for (int needed; (needed = fill_list(neighbor, state)) > state->list.capacity;)
        state->list.capacity = (int)port_round_up(needed + needed / 5, ROW_MULTIPLE);
    const MdExcluder excluder = neighbor->excluded.excluder;
    if (md_neighbor_upload_reaches(neighbor, neighbor->skin, state->reach_squared) ||
        excluder.by_group)
        md_verlet_prune(
            system->exec, system->atoms.count,
            &(MdVerletPrune){state->list, system->atoms.x, state->reach_squared, excluder});
    if (system->exec->is_profiled)
        state->entries =
            md_verlet_count_entries(system->exec, system->atoms.count, &state->list).all;
    return STATUS_OK;
}

static void upload_coefficients(MdVerletForce *force, const MdTwoBody *pair, MdSystem *system) {
    force->types_differ = !md_two_body_is_uniform(pair, system->type_count);
    force->energy_factor = 1 / fmax(1, pair->pair.style->two_body->energy_multiple);
    const int types = force->types_differ ? system->type_count : 1;
    PORT_DESTROY(&force->coefficients);
    PORT_CREATE(system->exec, &force->coefficients, "pair coefficients", types, types);
    MdCoefficientTable table = {port_view_mirror(system->exec, force->coefficients.any)};
    for (int i = 0; i < types; i++)
        for (int j = 0; j < types; j++) {
            double row[MD_TWO_BODY_COLUMNS] = {0};
            md_two_body_row(pair, i, j, row);
            for (int c = 0; c < MD_TWO_BODY_COLUMNS; c++)
                force->common[c] = PORT_AT(table, i, j, c) = (MdForce)row[c];
        }
    port_view_deep_copy(system->exec, force->coefficients.any, table.any);
    PORT_DESTROY(&table);
}

/* An entry takes 8 flops for its distance, a division and perhaps a root, the term, and 6 for the
 * force. A half list adds to the neighbor's force too. A GPU divides by Newton's method. */
static void count_cost(const State *state, const MdTwoBodyStyle *style, MdSystem *system) {
    if (!system->exec->is_profiled || style->flops == 0) return;
    const MdAtoms *atoms = &system->atoms;
    const int divisions = (style->is_costly ? 2 : 1) * (system->exec->on_device ? 11 : 1);
    const int flops = 8 + divisions + style->flops + (state->list.reacting ? 9 : 6);
    const double bytes = (state->entries + atoms->count) * sizeof(int32_t) +
                         4.0 * (atoms->count + atoms->ghosts) * sizeof(MdPosition) +
                         3.0 * (atoms->count + state->list.reacting) * sizeof(MdForce);
    port_profile_count(system->exec,
                       (PortCost){state->entries * flops, bytes, sizeof(MdForce) == sizeof(float)});
}

void md_verlet_force(MdPair *pair, MdNeighbor *neighbor, const MdForceRequest *request) {
    MdSystem *system = neighbor->system;
    State *state = neighbor->lists;
    const MdTwoBodyStyle *style = pair->style->two_body;
    const MdVerletKernels *own = kernels_of(system)->forces, *kernels = own ? own : style->portable;
    const MdAtoms *atoms = &system->atoms;
    MdVerletForce *force = &state->force;
    if (!state->has_coefficients) upload_coefficients(force, md_two_body_of(pair), system);
    state->has_coefficients = true;
    force->list = state->list;
    force->x = atoms->x;
    force->f = atoms->f;
    force->tally = system->tally;
    force->tally_columns = (int)request->tally;

    const bool half = system->options.half_list;
    md_halo_finish(neighbor->halo);
    if (half) port_view_zero(system->exec, port_view_rows(atoms->f.any, 0, state->list.reacting));
    (half ? kernels->half : kernels->full)(system->exec, atoms->count, force);
    count_cost(state, style, system);
    if (request->tally) kernels->tally(system->exec, atoms->count, force);
    if (half && system->options.ghost_newton) md_halo_return_forces(neighbor->halo);
}

static int64_t neighbor_count(MdNeighbor *neighbor) {
    MdSystem *system = neighbor->system;
    const State *state = neighbor->lists;
    const MdVerletEntries entries =
        md_verlet_count_entries(system->exec, system->atoms.count, &state->list);
    return (int64_t)(entries.all + entries.once);
}

const MdListStyle md_verlet_lists = {.prepare = prepare,
                                     .cell_shape = md_search_cell_shape,
                                     .build = build,
                                     .count = neighbor_count,
                                     .release = release};

#endif
