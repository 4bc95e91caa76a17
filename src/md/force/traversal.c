#include "md/force/traversal.h"

#include "base/memory.h"
#include "md/neighbor/tiles/lists.h"

#include <stdlib.h>

MdArithmetic md_traversal_arithmetic(const MdNeighbor *neighbor) {
    const MdTileLists *lists = neighbor->lists;
    const MdArithmetic wanted = neighbor->system->options.arithmetic;
    return wanted == MD_ARITHMETIC_MIXED && lists->report[MD_COUNT_WIDE_TILES]
               ? MD_ARITHMETIC_DOUBLE
               : wanted;
}

static void prepare_sums(MdEpilogue *epilogue, MdHalfStepSums *sums, MdSystem *system, int teams) {
    MdPartialSums *table = &sums->table;
    table->rows = teams;
    table->slices = md_system_is_exact(system) ? MD_SUM_SLICES : 1;
    PORT_RESERVE(system->exec, &sums->memory, "partial sums",
                 (teams + 1) * (int64_t)MD_MAX_SUM_COLUMNS);
    table->partial = sums->memory.lean;
    sums->are_current = true;
    sums->are_total = false;
    epilogue->sums = *table;
    epilogue->scale = sums->scale;
}

/* The thread that calls MPI is the one that takes the first atoms. An update that is
 * all hidden need not be made shorter. */
static void prepare_halo_prefetch(MdEpilogue *epilogue, const MdNeighbor *neighbor) {
    enum { CACHED_GHOSTS = 1 << 15 };
    const MdSystem *system = neighbor->system;
    const MdTileLists *lists = neighbor->lists;
    if (system->exec->wide_teams || lists->errand.hides_all) return;
    const MdAtoms *atoms = &system->atoms;
    const int threads = system->exec->threads, share = atoms->count / threads;
    if (threads == 1 || share == 0 || atoms->ghosts == 0 || atoms->ghosts > CACHED_GHOSTS) return;
    epilogue->ghosts_per_atom = (int)port_divide_up(atoms->ghosts, share);
    epilogue->prefetching_atoms = atoms->ghosts / epilogue->ghosts_per_atom;
    /* To follow the other threads pays if the halo holds many of the rank's atoms. */
    if (md_halo_packs_alone(neighbor->halo) && atoms->count < 4 * atoms->ghosts)
        epilogue->share = share;
}

void md_traversal_prepare(MdTraversal *traversal, MdNeighbor *neighbor,
                          const MdForceRequest *request) {
    MdSystem *system = neighbor->system;
    const MdTileLists *lists = neighbor->lists;
    MdAtoms *atoms = &system->atoms;
    traversal->tiles = md_tile_lists_view(neighbor);
    traversal->slots = (int)port_round_up(lists->report[MD_NEED_SLOTS], MD_BANKS);
    traversal->portions = lists->portions.lean;
    traversal->split_every = lists->errand.split_every;
    traversal->first_ghost = atoms->count;
    traversal->f = request->f;
    traversal->tally = request->rows;
    if (request->between) traversal->values = request->between->roles.lean;
    traversal->tally_columns = (int)request->tally;
    traversal->unread = request->unread;
    MdEpilogue *epilogue = &traversal->epilogue;
    *epilogue = (MdEpilogue){.advances = request->advances,
                             .one_mass = md_system_has_one_mass(system),
                             .mass = system->type_mass.lean,
                             .half_kick = system->half_kick.lean,
                             .v = atoms->v.lean,
                             .timestep = system->timestep};
    const int passes = md_halo_is_errand(neighbor->halo) ? 2 : 1;
    const int teams = (int)lists->report[MD_NEED_TILES] * passes;
    if (request->sums) prepare_sums(epilogue, request->sums, system, teams);
    if (!request->advances) return;
    const MdPositions next_x = {md_field_spare(&atoms->fields[MD_FIELD_X], system->exec)};
    epilogue->closing = md_closing_of(system);
    epilogue->next_x = next_x.lean;
    epilogue->displacement = md_neighbor_test_for(neighbor, system->step + 1);
    prepare_halo_prefetch(epilogue, neighbor);
}

void md_traversal_upload(MdTraversal *traversal, PortExec *exec, PortBytes *view,
                         const double *values, int64_t count, bool mixed) {
    const size_t bytes = (size_t)count * (mixed ? sizeof(float) : sizeof(double));
    float *floats = mixed ? BASE_NEW(float, count) : NULL;
    for (int64_t k = 0; k < count && mixed; k++) floats[k] = (float)values[k];
    PORT_RESERVE(exec, view, "pair table", (int64_t)bytes);
    port_copy_bytes(exec, view->data, mixed ? (const void *)floats : values, bytes);
    free(floats);
    traversal->table = view->data;
    traversal->table_bytes = (int64_t)bytes;
}

double md_traversal_range(double size) {
    return size > 0 && isfinite(size) ? ldexp(1, ilogb(size) + 14) : 1;
}

/* A GPU that would hold only a team or two on each core gives each team more lanes than atoms. */
static int team_lanes(const MdTileLists *lists, const PortExec *exec) {
    const int64_t tiles = lists->report[MD_NEED_TILES], cores = exec->own_cores;
    if (!exec->wide_teams || tiles > 2 * cores) return lists->lanes;
    return tiles > cores ? 512 : MD_MAX_SPLIT_LANES;
}

/* The size of the scratch that slots.h lays out. */
static int scratch_bytes(const MdTraversal *args, const PortExec *exec, bool mixed, int staging) {
    const bool wide_teams = exec->wide_teams;
    const int position = mixed ? 16 : wide_teams && !(staging & MD_STAGE_VALUE) ? 24 : 32;
    const int slot = position +
                     (!(staging & MD_STAGE_TYPE) ? 0
                      : wide_teams               ? 1
                                                 : 4) +
                     (staging & MD_STAGE_PUSHES && !wide_teams ? 32 : 0);
    const int table = staging & MD_STAGE_TABLE ? (int)args->table_bytes : 0;
    const int doubles = md_epilogue_doubles(&args->epilogue, exec->warp);
    return args->slots * slot + table + doubles * (int)sizeof(double);
}

static void finish_halo(void *halo) {
    md_halo_finish(halo);
}

void md_traversal_run(MdNeighbor *neighbor, MdTraversalKernel *kernel, int staging,
                      MdTraversal *args) {
    const MdTileLists *lists = neighbor->lists;
    PortExec *exec = neighbor->system->exec;
    const MdArithmetic arithmetic = md_traversal_arithmetic(neighbor);
    const int lanes = staging & MD_STAGE_PUSHES ? lists->lanes : team_lanes(lists, exec);
    args->split_lanes = lanes > lists->lanes ? lanes : 0;
    args->scratch_bytes = scratch_bytes(args, exec, arithmetic == MD_ARITHMETIC_MIXED, staging);
    const PortTeams teams = {lists->report[MD_NEED_TILES], lanes, (size_t)args->scratch_bytes};
    const bool reverses = args->epilogue.advances && neighbor->system->step % 2 && teams.count > 0;
    args->last_tile_first = reverses ? (int)teams.count - 1 : 0;
    args->tile_count = (int)teams.count;
    args->tiles_ahead = exec->wide_teams ? exec->own_cores : exec->threads > 1;
    const bool overlaps = md_halo_is_in_flight(neighbor->halo);
    neighbor->has_overlapped |= overlaps;
    /* Even if the update is done, so that the order of the sums does not depend on that. */
    if (md_halo_is_errand(neighbor->halo)) {
        args->choice = MD_INNER_EARLY;
        port_exec_errand(exec, finish_halo, neighbor->halo);
        kernel(exec, arithmetic, teams, args);
        return;
    }
    if (overlaps) {
        args->choice = MD_INTERIOR_TILES;
        kernel(exec, arithmetic, teams, args);
    }
    md_halo_finish(neighbor->halo);
    args->choice = overlaps ? MD_BOUNDARY_TILES : MD_ALL_TILES;
    kernel(exec, arithmetic, teams, args);
}
