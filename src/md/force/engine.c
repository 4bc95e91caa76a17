#include "md/force/engine.h"

#include "md/neighbor/tiles/lists.h"

static void tuned_force(MdPair *pair, MdNeighbor *neighbor, const MdForceRequest *request) {
    pair->style->compute(pair, neighbor, request);
}

const MdEngine md_engine_tuned = {
    .name = "tuned", .lists = &md_tile_lists, .can_fuse = true, .force = tuned_force};

Status md_force_prepare(MdPair *pair, MdNeighbor *neighbor, bool is_dynamics) {
    MdSystem *system = neighbor->system;
    const MdListRequest *lists = &pair->lists;
    TRY(pair->style->prepare(pair, system));
    if (md_exclusions_types_named(&system->exclusions) >> (system->type_count - 1) > 1)
        return BAD_INPUT("neigh_modify excludes an atom type above the last, %d",
                         system->type_count);
    TRY(md_system_check_scale(system, "the potential's depth", pair->energy_scale));
    TRY(md_system_check_scale(system, "the square of an atom's size",
                              lists->length_scale * lists->length_scale));
    if (system->domain.space.is_flat && (pair->tail_energy != 0 || pair->tail_virial != 0))
        return BAD_INPUT("tail corrections are for three dimensions: use 'pair_modify tail no'");
    system->tail_energy = pair->tail_energy;
    system->tail_virial = pair->tail_virial;
    system->cutoff = 0;
    for (int i = 0; i < system->type_count; i++)
        for (int j = 0; j < system->type_count; j++)
            system->cutoff = fmax(system->cutoff, lists->cutoff[i][j]);

    md_neighbor_start(neighbor, lists, is_dynamics);
    const MdEngine *engine = system->options.engine;
    system->has_epilogue = engine->can_fuse && !pair->style->lacks_epilogue;
    Status status = engine->check ? engine->check(pair, neighbor) : STATUS_OK;
    return comm_agree(system->comm, status ? status : neighbor->style->prepare(neighbor));
}

void md_force_compute(MdPair *pair, MdNeighbor *neighbor, MdForceRequest request) {
    MdSystem *system = neighbor->system;
    md_system_sync(system);
    port_timer_switch(system->timer, MD_PHASE_FORCE);
    if (request.tally) {
        const int64_t columns = PORT_EXTENT(system->tally, 1);
        PORT_RESERVE(system->exec, &system->tally, "tally", system->atoms.count,
                     columns > request.tally ? columns : request.tally);
    }
    request.f = system->atoms.f.lean;
    request.rows = system->tally.lean;
    system->options.engine->force(pair, neighbor, &request);
    md_halo_finish(neighbor->halo); /* in case the style has read no ghost */
    md_system_sync(system);
    system->tallied = request.tally;
    system->tally_is_stale =
        request.is_unobserved && system->reads_atom_tally && !system->has_epilogue;
    system->revision++;
    /* The kernel wrote the new positions to a second array, as other tiles still read the old. */
    if (request.advances) md_field_swap(&system->atoms.fields[MD_FIELD_X]);
}
