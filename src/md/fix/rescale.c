/* fix temp/rescale and fix temp/berendsen: thermostats that scale the velocities outright,
 *
 *     v *= sqrt(1 + fraction * (T_target - T) / T)
 *
 * temp/rescale does so every N steps, if T is more than `window` off its target. temp/berendsen
 * does so on every step, with a fraction of dt / Tdamp (Berendsen et al., J. Chem. Phys. 81, 3684).
 * Both reach a temperature quickly, but neither samples the canonical ensemble. */
#include "md/compute/thermo.h"
#include "md/fix/motion.h"
#include "md/setup/velocity.h"

#include <inttypes.h>

typedef struct {
    MdFix fix;
    MdRamp temperature;
    double window, fraction;
    double period; /* Berendsen's */
    double energy; /* taken from the atoms so far */
} Rescale;

static const MdArgument rescale_arguments[] = {
    {NULL, "N", MD_INTEGER, MD_INTO(Rescale, fix.every), .least = 1, .most = INT64_MAX},
    {NULL, "Tstart", MD_NOT_NEGATIVE, MD_INTO(Rescale, temperature.start)},
    {NULL, "Tstop", MD_NOT_NEGATIVE, MD_INTO(Rescale, temperature.stop)},
    {NULL, "window", MD_NOT_NEGATIVE, MD_INTO(Rescale, window)},
    {NULL, "fraction", MD_NOT_NEGATIVE, MD_INTO(Rescale, fraction)},
    {0}};

static const MdArgument berendsen_arguments[] = {
    {NULL, "Tstart", MD_NOT_NEGATIVE, MD_INTO(Rescale, temperature.start)},
    {NULL, "Tstop", MD_NOT_NEGATIVE, MD_INTO(Rescale, temperature.stop)},
    {NULL, "Tdamp", MD_POSITIVE, MD_INTO(Rescale, period)},
    {0}};

static Status check_fraction(void *self) {
    if (((Rescale *)self)->fraction <= 1) return STATUS_OK;
    return BAD_INPUT("the fraction must be at most 1");
}

static Status setup_berendsen(MdFix *fix, MdSystem *system) {
    Rescale *rescale = (Rescale *)fix;
    rescale->fraction = system->timestep / rescale->period;
    if (rescale->fraction <= 1) return STATUS_OK;
    return BAD_INPUT("fix %s: Tdamp is %g, which is less than the time step", fix->id,
                     rescale->period);
}

static Status end_of_step(MdFix *fix, MdSystem *system) {
    Rescale *rescale = (Rescale *)fix;
    const double kinetic_energy = md_thermo_kinetic_energy(system);
    const double temperature = md_thermo_temperature(system, kinetic_energy);
    if (temperature == 0)
        return RUN_FAILED("step %" PRId64 ": fix %s cannot scale a temperature of 0", system->step,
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

const MdFixStyle md_fix_temp_rescale = {
    .syntax = {"temp/rescale", sizeof(Rescale), rescale_arguments, .check = check_fraction},
    .state = {MD_INTO(Rescale, energy)},
    .end_of_step = end_of_step,
    .energy = energy};

const MdFixStyle md_fix_temp_berendsen = {
    .syntax = {"temp/berendsen", sizeof(Rescale), .arguments = berendsen_arguments},
    .state = {MD_INTO(Rescale, energy)},
    .setup = setup_berendsen,
    .end_of_step = end_of_step,
    .energy = energy};
