#include "md/fix/motion.h"

#include "comm/exchange.h"

double md_ramp_at(MdRamp ramp, const MdSystem *system, int64_t step) {
    return ramp.start + md_system_ramp_fraction(system, step) * (ramp.stop - ramp.start);
}

MdMotion md_motion_of(const MdSystem *system, MdGroup group) {
    return (MdMotion){.x = system->atoms.x.lean,
                      .v = system->atoms.v.lean,
                      .f = system->atoms.f.lean,
                      .mass = system->type_mass.lean,
                      .half_kick = system->half_kick.lean,
                      .members = md_members_of(&system->atoms, group),
                      .closing = md_closing_of(system),
                      .count = system->atoms.count,
                      .timestep = system->timestep,
                      .one_mass = md_system_has_one_mass(system),
                      .exact = md_system_is_exact(system)};
}

void md_motion_total(MdSystem *system, double *sums, int count) {
    comm_channel_reduce_doubles(system->comm, system->exec, COMM_SUM, sums, count * MD_SUM_SLICES);
}
