#include "md/variants/native/native.h"

#include "md/variants/variants.h"

static Status build(MdNeighbor *neighbor) {
    md_verlet_build(neighbor, md_native_build);
    return STATUS_OK;
}

static void force(MdPair *pair, MdNeighbor *neighbor, const MdForceRequest *request) {
    static const MdVerletForceKernels kernels = {md_native_full, md_native_full_tally,
                                                 md_native_half, md_native_half_tally};
    md_verlet_force(pair, neighbor, request->tally, &kernels);
}

static MdNativeStep step_arguments(const MdSystem *system) {
    const MdAtoms *atoms = &system->atoms;
    return (MdNativeStep){.x = atoms->x.data,
                          .v = atoms->v.data,
                          .f = atoms->f.data,
                          .v_stride = atoms->v.any.stride[1],
                          .f_stride = atoms->f.any.stride[1],
                          .half_kick = system->half_kick.data,
                          .timestep = system->timestep};
}

static void kick_drift(MdSystem *system) {
    const MdNativeStep step = step_arguments(system);
    md_native_kick_drift(system->exec, system->atoms.count, &step);
}

static void kick(MdSystem *system) {
    const MdNativeStep step = step_arguments(system);
    md_native_kick(system->exec, system->atoms.count, &step);
}

static const MdListStyle lists = {.prepare = md_verlet_prepare,
                                  .cell_shape = md_search_cell_shape,
                                  .build = build,
                                  .count = md_verlet_neighbor_count,
                                  .release = md_verlet_release};

const MdEngine md_engine_native = {.name = "native",
                                   .lists = &lists,
                                   .check = md_variant_check_run,
                                   .force = force,
                                   .kick_drift = kick_drift,
                                   .kick = kick};
