#include "md/fix/motion.h"

#include "base/memory.h"

#include <stdlib.h>

double md_ramp_at(MdRamp ramp, const MdSystem *system, int64_t step) {
    return ramp.start + md_system_ramp_fraction(system, step) * (ramp.stop - ramp.start);
}

MdMotion md_motion_of(const MdSystem *system) {
    return (MdMotion){.x = system->atoms.x.lean,
                      .v = system->atoms.v.lean,
                      .f = system->atoms.f.lean,
                      .mass = system->type_mass.lean,
                      .half_kick = system->half_kick.lean,
                      .closing = md_closing_of(system),
                      .count = system->atoms.count,
                      .timestep = system->timestep,
                      .one_mass = md_system_has_one_mass(system),
                      .exact = md_system_is_exact(system)};
}

void md_motion_total(MdSystem *system, MdPartialSums *sums) {
    if (comm_size(system->comm) == 1) return;
    const int count = sums->rows * sums->count * sums->slices;
    double *partial = BASE_NEW(double, count + 1);
    MdSum *totals = BASE_NEW(MdSum, sums->count);
    port_copy_bytes(system->exec, partial, sums->partial.data, (size_t)count * sizeof *partial);
    for (int k = 0; k < count; k++)
        totals[k / sums->slices % sums->count].slice[k % sums->slices] += partial[k];
    comm_reduce_doubles(system->comm, COMM_SUM, (double *)totals, sums->count * MD_SUM_SLICES);
    port_copy_bytes(system->exec, sums->partial.data, totals, (size_t)sums->count * sizeof *totals);
    sums->rows = 1;
    sums->slices = MD_SUM_SLICES;
    free(totals);
    free(partial);
}
