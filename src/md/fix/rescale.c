/* fix temp/rescale and fix temp/berendsen: thermostats that scale the velocities outright,
 *
 *     v *= sqrt(1 + fraction * (T_target - T) / T)
 *
 * temp/rescale does so every N steps, if T is more than `window` off its target. temp/berendsen
 * does so on every step, with a fraction of dt / Tdamp (Berendsen et al., J. Chem. Phys. 81, 3684).
 * Both reach a temperature quickly, but neither samples the canonical ensemble. */
#include "md/compute/thermo.h"
#include "md/fix/motion.h"
#include "portability/kernel.h"

#include <inttypes.h>

/* What is kept in device memory. */
typedef struct {
    MdSum mvv;
    double energy;     /* taken from the atoms so far */
    int64_t failed_at; /* the step on which the temperature was 0, or else 0 */
} MdRescaleState;

typedef struct {
    MdVelocitiesLean v;
    int count;
    MdRescaleState *state;
    double target, window, fraction;
    double mvv2e;
    double heat_capacity; /* the degrees of freedom times Boltzmann's constant */
    int64_t step, *alarm;
} MdRescaleArgs;

/* For at least one index, so that a rank without atoms keeps the state too. */
PORT_DECLARE_FOR(md_rescale_velocities, MdRescaleArgs);

#ifdef PORT_TARGET

PORT_FOR(md_rescale_velocities, i, a) {
    const double kinetic_energy = 0.5 * a->mvv2e * md_sum_value(&a->state->mvv);
    const double temperature = a->heat_capacity > 0 ? 2 * kinetic_energy / a->heat_capacity : 0;
    const double gap = a->target - temperature;
    if (temperature == 0 && i == 0) {
        a->state->failed_at = a->step;
        md_alarm_raise(a->alarm, a->step + 1, MD_DUE_REBUILD);
    }
    if (temperature == 0 || !(fabs(gap) > a->window)) return;
    const double ratio = fmax(0.0, 1 + a->fraction * gap / temperature);
    if (i == 0) a->state->energy += (1 - ratio) * kinetic_energy;
    const MdVelocity factor = (MdVelocity)sqrt(ratio);
    for (int k = 0; k < 3 && i < a->count; k++) PORT_AT(a->v, i, k) *= factor;
}

#else

typedef struct {
    MdFix fix;
    MdRamp temperature;
    double window, fraction;
    double period;     /* Berendsen's */
    double energy;     /* the host's copy */
    PortDoubles state; /* an MdRescaleState */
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

static Status setup(MdFix *fix, MdSystem *system) {
    Rescale *rescale = (Rescale *)fix;
    const MdRescaleState state = {.energy = rescale->energy};
    PORT_RESERVE(system->exec, &rescale->state, "rescaling", sizeof state / sizeof(double));
    port_copy_bytes(system->exec, rescale->state.data, &state, sizeof state);
    return STATUS_OK;
}

static Status setup_berendsen(MdFix *fix, MdSystem *system) {
    Rescale *rescale = (Rescale *)fix;
    rescale->fraction = system->timestep / rescale->period;
    if (rescale->fraction <= 1) return setup(fix, system);
    return BAD_INPUT("fix %s: Tdamp is %g, which is less than the time step", fix->id,
                     rescale->period);
}

static Status end_of_step(MdFix *fix, MdSystem *system) {
    const Rescale *rescale = (Rescale *)fix;
    const MdRescaleArgs args = {.v = system->atoms.v.lean,
                                .count = system->atoms.count,
                                .state = rescale->state.any.data,
                                .target = md_ramp_at(rescale->temperature, system, system->step),
                                .window = rescale->window,
                                .fraction = rescale->fraction,
                                .mvv2e = system->units.mvv2e,
                                .heat_capacity =
                                    md_thermo_degrees_of_freedom(system) * system->units.boltzmann,
                                .step = system->step,
                                .alarm = fix->neighbor->displacement.alarms.data};
    md_thermo_sum_mvv(system, &args.state->mvv);
    md_motion_total(system, rescale->state.data, 1);
    md_rescale_velocities(system->exec, args.count ? args.count : 1, &args);
    return STATUS_OK;
}

static Status catch_up(MdFix *fix, MdSystem *system) {
    Rescale *rescale = (Rescale *)fix;
    MdRescaleState state;
    port_copy_bytes(system->exec, &state, rescale->state.data, sizeof state);
    rescale->energy = state.energy;
    if (!state.failed_at) return STATUS_OK;
    md_system_set_step(system, state.failed_at);
    return RUN_FAILED("step %" PRId64 ": fix %s cannot scale a temperature of 0", system->step,
                      fix->id);
}

static void release(MdFix *fix) {
    PORT_DESTROY(&((Rescale *)fix)->state);
}

static double energy(const MdFix *fix, const MdSystem *system) {
    (void)system;
    return ((const Rescale *)fix)->energy;
}

const MdFixStyle md_fix_temp_rescale = {
    .syntax = {"temp/rescale", sizeof(Rescale), rescale_arguments, .check = check_fraction},
    .state = {MD_INTO(Rescale, energy)},
    .setup = setup,
    .end_of_step = end_of_step,
    .energy = energy,
    .release = release,
    .can_run_ahead = true,
    .is_watched = true,
    .catch_up = catch_up};

const MdFixStyle md_fix_temp_berendsen = {
    .syntax = {"temp/berendsen", sizeof(Rescale), .arguments = berendsen_arguments},
    .state = {MD_INTO(Rescale, energy)},
    .setup = setup_berendsen,
    .end_of_step = end_of_step,
    .energy = energy,
    .release = release,
    .can_run_ahead = true,
    .is_watched = true,
    .catch_up = catch_up};

#endif
