#include "md/tuned/traversal.h"

#include "base/memory.h"
#include "md/halo.h"
#include "md/tuned/engine.h"

#include <stdlib.h>

MdArithmetic md_traversal_arithmetic(const MdSystem *system) {
    const MdTuned *tuned = system->engine_state;
    const MdArithmetic wanted = system->options.arithmetic;
    return wanted == MD_ARITHMETIC_MIXED && tuned->report[MD_COUNT_WIDE_TILES]
               ? MD_ARITHMETIC_DOUBLE
               : wanted;
}

void md_traversal_prepare(MdTraversal *traversal, MdSystem *system, const MdForceRequest *request) {
    const MdTuned *tuned = system->engine_state;
    MdAtoms *atoms = &system->atoms;
    traversal->tiles = md_tuned_tiles(system);
    traversal->slots = (int)port_round_up(tuned->report[MD_NEED_SLOTS], MD_BANKS);
    traversal->trims_from = system->pair->trims_from;
    traversal->f = atoms->f;
    traversal->tally = system->tally;
    traversal->tally_columns = (int)request->tally;
    traversal->fuse = request->fuse;
    traversal->finds_mvv = request->mvv;
    traversal->mvv = system->mvv;
    traversal->mass = system->type_mass;
    traversal->half_kick = system->half_kick;
    traversal->v = atoms->v;
    if (!request->fuse) return;
    traversal->timestep = system->timestep;
    traversal->next_x.any = md_field_spare(&atoms->fields[0], system->exec);
    traversal->watch = md_watch_next_step(system);
}

const void *md_traversal_upload(PortExec *exec, PortBytes *view, const double *values,
                                int64_t count, bool mixed) {
    const size_t bytes = (size_t)count * (mixed ? sizeof(float) : sizeof(double));
    float *floats = mixed ? BASE_NEW(float, count) : NULL;
    for (int64_t k = 0; k < count && mixed; k++) floats[k] = (float)values[k];
    PORT_RESERVE(exec, view, "pair table", (int64_t)bytes);
    port_copy_bytes(exec, view->data, mixed ? (const void *)floats : values, bytes);
    free(floats);
    return view->data;
}

double md_traversal_range(double size) {
    return size > 0 && isfinite(size) ? ldexp(1, ilogb(size) + 14) : 1;
}

static size_t slot_bytes(const PortExec *exec, MdArithmetic arithmetic, int staging) {
    const bool mixed = arithmetic == MD_ARITHMETIC_MIXED;
    return md_slot_reals(exec->wide_teams, mixed, staging) *
               (mixed ? sizeof(float) : sizeof(double)) +
           (staging & MD_STAGE_TYPE ? 1 : 0);
}

void md_traversal_run(MdSystem *system, MdTraversalKernel *kernel, int staging, MdTraversal *args) {
    const MdTuned *tuned = system->engine_state;
    PortExec *exec = system->exec;
    const MdArithmetic arithmetic = md_traversal_arithmetic(system);
    const PortTeams teams = {tuned->report[MD_NEED_TILES], tuned->lanes,
                             (size_t)args->slots * slot_bytes(exec, arithmetic, staging) +
                                 (staging & MD_STAGE_TABLE ? (size_t)args->table_bytes : 0)};
    if (staging & MD_STAGE_SIGN) /* which comes free with the periodic shift */
        for (int code = 0; code < MD_SHIFTS; code++) args->tiles.shift[code][MD_TYPE_COLUMN] = -0.5;
    args->prefetched_tiles = exec->threads > 1 ? (int)teams.count : 0;
    const int64_t interior = teams.count - tuned->report[MD_COUNT_BOUNDARY_TILES];
    const bool overlaps = md_halo_is_in_flight(system) && interior >= 2 * (int64_t)exec->cores;
    if (overlaps) {
        args->choice = MD_INTERIOR_TILES;
        kernel(exec, arithmetic, teams, args);
    }
    md_halo_finish(system);
    args->choice = overlaps ? MD_BOUNDARY_TILES : MD_ALL_TILES;
    kernel(exec, arithmetic, teams, args);
}
