#include "md/fixes/momentum.h"

#include "base/memory.h"
#include "md/fixes/motion.h"
#include "md/setup/velocity.h"
#include "md/thermo.h"

typedef struct {
    MdFix fix;
    MdMomentumSettings settings;
} Momentum;

static Status end_of_step(MdFix *fix, MdSystem *system) {
    const MdMomentumSettings *settings = &((Momentum *)fix)->settings;
    const double before = settings->rescale ? md_thermo_kinetic_energy(system) : 0;
    md_velocity_zero_momentum(system, settings->linear);
    if (settings->angular) md_velocity_zero_rotation(system);
    const double after = settings->rescale ? md_thermo_kinetic_energy(system) : 0;
    if (after > 0) md_velocity_multiply(system, sqrt(before / after));
    return STATUS_OK;
}

static const MdFixStyle momentum_style = {
    .name = "momentum", .end_of_step = end_of_step, .destroy = md_fix_free};

MdFix *md_fix_momentum_create(int64_t every, const MdMomentumSettings *settings) {
    Momentum *momentum = BASE_NEW(Momentum, 1);
    momentum->fix = (MdFix){.style = &momentum_style, .every = every};
    momentum->settings = *settings;
    return &momentum->fix;
}
