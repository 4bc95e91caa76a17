#include "md/variants/portable.h"

#include "md/variants/variants.h"

static Status build(MdNeighbor *neighbor) {
    md_verlet_build(neighbor, md_portable_build);
    return STATUS_OK;
}

static void force(MdPair *pair, MdNeighbor *neighbor, const MdForceRequest *request) {
    static const MdVerletForceKernels kernels = {md_portable_full, md_portable_full_tally,
                                                 md_portable_half, md_portable_half_tally};
    md_verlet_force(pair, neighbor, request->tally, &kernels);
}

static const MdListStyle lists = {.prepare = md_verlet_prepare,
                                  .cell_shape = md_search_cell_shape,
                                  .build = build,
                                  .count = md_verlet_neighbor_count,
                                  .release = md_verlet_release};

const MdEngine md_engine_portable = {
    .name = "portable", .lists = &lists, .check = md_variant_check_run, .force = force};
