/* fix temp/rescale and fix temp/berendsen: thermostats that scale the velocities outright,
 *
 *     v *= sqrt(1 + fraction * (T_target - T) / T)
 *
 * temp/rescale does so every N steps, if T is more than `window` off its target. temp/berendsen
 * does so on every step, with a fraction of dt / Tdamp (Berendsen et al., J. Chem. Phys. 81, 3684).
 * Both reach a temperature quickly, but neither samples the canonical ensemble. */
#include "md/fix/motion.h"
#include "portability/kernel.h"

#include <inttypes.h>

/* What is kept in device memory. */
typedef struct {
    MdHeat heat;
    double energy;     /* taken from the atoms so far */
    int64_t failed_at; /* the step on which the temperature was 0, or else 0 */
} MdRescaleState;

typedef struct {
    MdPositionsLean x;
    MdVelocitiesLean v;
    int count;
    MdThermal thermal;
    MdFreedom freedom;
    MdRescaleState *state;
    double target, window, fraction;
    double mvv2e, boltzmann;
    int64_t step, *alarm;
} MdRescaleArgs;

/* For at least one index, so that a rank without atoms keeps the state too. */
PORT_DECLARE_FOR(md_rescale_velocities, MdRescaleArgs);

#ifdef PORT_TARGET

PORT_KERNEL_INLINE void scale_block(const MdRescaleArgs *a, double factor, MdBlock block) {
    PortVd v[3], mask[3];
    if (!md_block_any(md_thermal_mask(&a->thermal, a->x, block, mask))) return;
    MD_BLOCK_LOAD(v, a->v, block);
    MD_EACH_AXIS (d) v[d] *= md_block_factor(mask[d], factor);
    MD_BLOCK_STORE(a->v, block, v);
}

PORT_FOR(md_rescale_velocities, i, a) {
    if (i % MD_BLOCK) return;
    const MdHeat *heat = &a->state->heat;
    const double freedom = md_freedom_of(&a->freedom, md_sum_value(&heat->atoms));
    if (freedom < 1) return;
    const double kinetic_energy = 0.5 * a->mvv2e * md_sum_value(&heat->mvv);
    const double temperature = 2 * kinetic_energy / (freedom * a->boltzmann);
    const double gap = a->target - temperature;
    if (temperature == 0 && i == 0) {
        a->state->failed_at = a->step;
        md_alarm_raise(a->alarm, a->step + 1, MD_DUE_REBUILD);
    }
    if (temperature == 0 || !(fabs(gap) > a->window)) return;
    const double ratio = fmax(0.0, 1 + a->fraction * gap / temperature);
    if (i == 0) a->state->energy += (1 - ratio) * kinetic_energy;
    if (i < a->count) MD_WITH_BLOCK(i, a->count, scale_block, a, sqrt(ratio));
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
    const MdRescaleArgs args = {.x = system->atoms.x.lean,
                                .v = system->atoms.v.lean,
                                .count = system->atoms.count,
                                .thermal =
                                    md_thermometer_thermal(fix->thermometer, system, fix->group),
                                .freedom = md_thermometer_freedom(fix->thermometer, system),
                                .state = rescale->state.any.data,
                                .target = md_ramp_at(rescale->temperature, system, system->step),
                                .window = rescale->window,
                                .fraction = rescale->fraction,
                                .mvv2e = system->units.mvv2e,
                                .boltzmann = system->units.boltzmann,
                                .step = system->step,
                                .alarm = fix->neighbor->displacement.alarms.data};
    md_thermometer_sum(fix->thermometer, system, &args.state->heat);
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

static void release(MdFix *fix, MdSystem *system) {
    (void)system;
    PORT_DESTROY(&((Rescale *)fix)->state);
}

static double energy(const MdFix *fix, const MdSystem *system) {
    (void)system;
    return ((const Rescale *)fix)->energy;
}

const MdFixStyle md_fix_temp_rescale = {.syntax = {"temp/rescale", sizeof(Rescale),
                                                   rescale_arguments, .check = check_fraction,
                                                   .takes_group = true},
                                        .has_thermometer = true,
                                        .state = {MD_INTO(Rescale, energy)},
                                        .setup = setup,
                                        .end_of_step = end_of_step,
                                        .energy = energy,
                                        .release = release,
                                        .can_run_ahead = true,
                                        .is_watched = true,
                                        .catch_up = catch_up};

const MdFixStyle md_fix_temp_berendsen = {
    .syntax = {"temp/berendsen", sizeof(Rescale), berendsen_arguments, .takes_group = true},
    .has_thermometer = true,
    .state = {MD_INTO(Rescale, energy)},
    .setup = setup_berendsen,
    .end_of_step = end_of_step,
    .energy = energy,
    .release = release,
    .can_run_ahead = true,
    .is_watched = true,
    .catch_up = catch_up};

#endif
