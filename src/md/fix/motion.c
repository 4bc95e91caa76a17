#include "md/fix/motion.h"

#include "base/memory.h"

#include <stdlib.h>

double md_ramp_at(MdRamp ramp, const MdSystem *system, int64_t step) {
    return ramp.start + md_system_ramp_fraction(system, step) * (ramp.stop - ramp.start);
}

MdMotion md_motion_of(const MdSystem *system) {
    bool one_mass = true;
    for (int type = 1; type < system->type_count; type++)
        one_mass = one_mass && system->mass[type] == system->mass[0];
    return (MdMotion){.x = system->atoms.x,
                      .v = system->atoms.v,
                      .f = system->atoms.f,
                      .mass = system->type_mass,
                      .half_kick = system->half_kick,
                      .timestep = system->timestep,
                      .one_mass = one_mass,
                      .exact = md_system_is_exact(system)};
}

void md_motion_total(MdSystem *system, MdSum *sums, int count) {
    if (comm_size(system->comm) == 1) return;
    const size_t bytes = (size_t)count * sizeof *sums;
    double *slices = base_allocate(bytes, 1);
    port_copy_bytes(system->exec, slices, sums, bytes);
    comm_reduce_doubles(system->comm, COMM_SUM, slices, count * MD_SUM_SLICES);
    port_copy_bytes(system->exec, sums, slices, bytes);
    free(slices);
}
