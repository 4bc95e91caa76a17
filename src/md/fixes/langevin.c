#include "md/fixes/langevin.h"

#include "base/memory.h"

#include <stdlib.h>

typedef struct {
    MdFix fix;
    MdLangevinSettings settings;
    MdLangevinTypes types;
    MdLangevinTotalView total;
} Langevin;

static Status setup(MdFix *fix, MdSystem *system) {
    Langevin *langevin = (Langevin *)fix;
    const MdUnits *units = &system->units;
    const double timestep = system->timestep;
    MdLangevinType types[MD_MAX_TYPES] = {0};
    for (int t = 0; t < system->type_count; t++) {
        const double period = langevin->settings.period[t];
        if (timestep >= 2 * period)
            return base_fail(STATUS_BAD_INPUT,
                             "fix %s: a damping time of %g is unstable with a time step of %g",
                             fix->id, period, timestep);
        const double friction = system->mass[t] / (period * units->ftm2v);
        const double variance = timestep > 0 ? 2 * friction * units->boltzmann / timestep : 0;
        types[t] = (MdLangevinType){friction, .width = sqrt(12 * variance)};
    }
    PORT_RESERVE(system->exec, &langevin->types, "langevin types", MD_MAX_TYPES);
    PORT_RESERVE(system->exec, &langevin->total, "langevin total", 1);
    port_copy_bytes(system->exec, langevin->types.data, types, sizeof types);
    return STATUS_OK;
}

/* The kernels' arguments for the forces of this step. */
static MdLangevinArgs prepare_step(const Langevin *langevin, MdSystem *system, int64_t step) {
    const MdLangevinSettings *settings = &langevin->settings;
    const double temperature = fmax(0, md_ramp_at(settings->temperature, system, step));
    MdLangevinTotal *total = settings->zero ? langevin->total.data : NULL;
    const MdLangevinArgs args = {.motion = md_motion_of(system),
                                 .id = system->atoms.id,
                                 .types = langevin->types,
                                 .total = total,
                                 .share = 1 / fmax((double)system->atoms.total, 1),
                                 .seed = settings->seed,
                                 .steps_taken = step + system->step_offset,
                                 .root_temperature = sqrt(temperature)};
    if (total) {
        md_langevin_sum_noise_into(system->exec, system->atoms.count, &args, total);
        md_motion_total(system, total->axis, 3);
    }
    return args;
}

static void post_force(MdFix *fix, MdSystem *system) {
    const MdLangevinArgs args = prepare_step((Langevin *)fix, system, system->step);
    md_langevin_add_force(system->exec, system->atoms.count, &args);
}

static void join_steps(MdFix *fix, MdSystem *system) {
    const MdLangevinArgs args = prepare_step((Langevin *)fix, system, system->step - 1);
    md_langevin_integrate(system->exec, system->atoms.count, &args);
}

static void destroy(MdFix *fix, MdSystem *system) {
    (void)system;
    Langevin *langevin = (Langevin *)fix;
    PORT_DESTROY(&langevin->types);
    PORT_DESTROY(&langevin->total);
    free(langevin);
}

static const MdFixStyle langevin_style = {.name = "langevin",
                                          .setup = setup,
                                          .post_force = post_force,
                                          .join_steps = join_steps,
                                          .destroy = destroy};

MdFix *md_fix_langevin_create(const MdLangevinSettings *settings) {
    Langevin *langevin = BASE_NEW(Langevin, 1);
    langevin->fix.style = &langevin_style;
    langevin->settings = *settings;
    return &langevin->fix;
}
