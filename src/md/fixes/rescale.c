#include "md/fixes/rescale.h"

#include "base/memory.h"
#include "md/setup/velocity.h"
#include "md/thermo.h"

#include <inttypes.h>

typedef struct {
    MdFix fix;
    MdRamp temperature;
    double window, fraction;
    double period; /* Berendsen's */
    double energy; /* taken from the atoms so far */
} Rescale;

static Status setup_berendsen(MdFix *fix, MdSystem *system) {
    Rescale *rescale = (Rescale *)fix;
    rescale->fraction = system->timestep / rescale->period;
    if (rescale->fraction <= 1) return STATUS_OK;
    return base_fail(STATUS_BAD_INPUT, "fix %s: Tdamp is %g, which is less than the time step",
                     fix->id, rescale->period);
}

static Status end_of_step(MdFix *fix, MdSystem *system) {
    Rescale *rescale = (Rescale *)fix;
    const double kinetic_energy = md_thermo_kinetic_energy(system);
    const double temperature = md_thermo_temperature(system, kinetic_energy);
    if (temperature == 0)
        return base_fail(STATUS_RUN_FAILED,
                         "step %" PRId64 ": fix %s cannot scale a temperature of 0", system->step,
                         fix->id);
    const double gap = md_ramp_at(rescale->temperature, system, system->step) - temperature;
    if (!(fabs(gap) > rescale->window)) return STATUS_OK;
    const double ratio = fmax(0, 1 + rescale->fraction * gap / temperature);
    rescale->energy += (1 - ratio) * kinetic_energy;
    md_velocity_multiply(system, sqrt(ratio));
    return STATUS_OK;
}

static double energy(const MdFix *fix, const MdSystem *system) {
    (void)system;
    return ((const Rescale *)fix)->energy;
}

static const MdFixStyle rescale_style = {
    .name = "temp/rescale", .end_of_step = end_of_step, .energy = energy, .destroy = md_fix_free};

static const MdFixStyle berendsen_style = {.name = "temp/berendsen",
                                           .setup = setup_berendsen,
                                           .end_of_step = end_of_step,
                                           .energy = energy,
                                           .destroy = md_fix_free};

static MdFix *create(const MdFixStyle *style, int64_t every, Rescale settings) {
    Rescale *rescale = BASE_NEW(Rescale, 1);
    *rescale = settings;
    rescale->fix =
        (MdFix){.style = style, .every = every, .state = &rescale->energy, .state_count = 1};
    return &rescale->fix;
}

MdFix *md_fix_temp_rescale_create(int64_t every, MdRamp temperature, double window,
                                  double fraction) {
    return create(&rescale_style, every,
                  (Rescale){.temperature = temperature, .window = window, .fraction = fraction});
}

MdFix *md_fix_temp_berendsen_create(MdRamp temperature, double period) {
    return create(&berendsen_style, 1, (Rescale){.temperature = temperature, .period = period});
}
