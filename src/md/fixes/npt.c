#include "md/fixes/npt.h"

#include "base/memory.h"
#include "md/setup/velocity.h"
#include "md/thermo.h"

#include <inttypes.h>

/* A step that would stretch the box by more than this has left the physics behind. */
static const double most_strain = 0.1;

typedef struct {
    MdThermostat thermostat;
    MdChain chain;
    double strain_rate;
    double first_volume; /* 0 before the first run */
} NptState;

typedef struct {
    MdFix fix;
    MdThermostatSettings thermostat;
    MdBarostatSettings barostat;
    NptState state;
    double mass_temperature; /* the T in W: the target at the start of the run */
    double virial;
    bool unstable;
} Npt;

static MdSum own_virial(MdSystem *system) {
    const MdNptVirialArgs args = {system->tally, md_system_is_exact(system)};
    return md_npt_virial(system->exec, system->atoms.count, &args);
}

static Status setup(MdFix *fix, MdSystem *system) {
    Npt *npt = (Npt *)fix;
    MdSum virial = own_virial(system);
    md_thermo_total(system, &virial, 1, &npt->virial);
    npt->mass_temperature = md_ramp_at(npt->thermostat.temperature, system, system->step);
    if (npt->state.first_volume == 0) npt->state.first_volume = md_box_volume(&system->domain.box);
    return md_thermostat_setup(&npt->state.thermostat, system);
}

static double box_mass(const Npt *npt, const MdSystem *system) {
    const double period = npt->barostat.chain.period;
    return (double)(system->atoms.total + 1) * system->units.boltzmann * npt->mass_temperature *
           period * period;
}

static double box_kinetic_energy(const Npt *npt, const MdSystem *system) {
    return 1.5 * box_mass(npt, system) * npt->state.strain_rate * npt->state.strain_rate;
}

static MdBath box_bath(const Npt *npt, const MdSystem *system, int64_t step) {
    const MdRamp ramp = npt->thermostat.temperature;
    return (MdBath){.freedom = 1,
                    .thermal_energy = system->units.boltzmann * npt->mass_temperature,
                    .target = md_ramp_at(ramp, system, step) / npt->mass_temperature,
                    .earlier_target =
                        md_ramp_at(ramp, system, system->step - 1) / npt->mass_temperature,
                    .timestep = system->timestep};
}

static void advance_box_chain(Npt *npt, const MdSystem *system, int64_t step) {
    const MdBath bath = box_bath(npt, system, step);
    npt->state.strain_rate *= md_chain_half_step(&npt->state.chain, &npt->barostat.chain, &bath,
                                                 box_kinetic_energy(npt, system));
}

static double advance_thermostat(Npt *npt, const MdSystem *system) {
    const MdBath bath = md_thermostat_bath(&npt->thermostat, system, system->step);
    return md_thermostat_half_step(&npt->state.thermostat, &npt->thermostat.chain, &bath);
}

/* The target pressure, as an energy for each unit of volume. */
static double target_pressure(const Npt *npt, const MdSystem *system) {
    return md_ramp_at(npt->barostat.pressure, system, system->step) / system->units.nktv2p;
}

static void push_box(Npt *npt, const MdSystem *system, double kinetic_energy) {
    const double volume = md_box_volume(&system->domain.box);
    const double twice_kinetic = 2 * npt->state.thermostat.kinetic_energy;
    const double tail = system->pair->tail_virial / volume;
    double force =
        (2 * kinetic_energy + npt->virial) / 3 + tail - target_pressure(npt, system) * volume;
    if (npt->barostat.mtk) force += twice_kinetic / (3 * (double)system->atoms.total);

    double rate = npt->state.strain_rate + system->timestep / 2 * force / box_mass(npt, system);
    rate *= md_chain_damping(&npt->barostat.chain, system->timestep);
    if (!(fabs(rate * system->timestep) < most_strain)) npt->unstable = true;
    npt->state.strain_rate = npt->unstable ? 0 : rate;
}

/* What the strain does to the velocities in half a step. */
static double strain_scale(const Npt *npt, const MdSystem *system) {
    const double coupling = npt->barostat.mtk ? 1 + 1 / (double)system->atoms.total : 1;
    return md_exp(-system->timestep / 2 * coupling * npt->state.strain_rate);
}

/* Dilates the box for a whole step, and returns the dilation of half a step. */
static MdDilation dilate_box(const Npt *npt, MdBox *box, double timestep) {
    MdDilation half = {.factor = md_exp(timestep / 2 * npt->state.strain_rate)};
    for (int k = 0; k < 3; k++) {
        half.fixed_point[k] = npt->barostat.has_fixed_point ? npt->barostat.fixed_point[k]
                                                            : (box->lo[k] + box->hi[k]) / 2;
        box->lo[k] = md_dilate(&half, k, md_dilate(&half, k, box->lo[k]));
        box->hi[k] = md_dilate(&half, k, md_dilate(&half, k, box->hi[k]));
    }
    return half;
}

static void initial_integrate(MdFix *fix, MdSystem *system) {
    Npt *npt = (Npt *)fix;
    advance_box_chain(npt, system, system->step - 1);
    const double scale = advance_thermostat(npt, system);
    /* The pressure sees what another fix has done to the velocities since the last step. */
    push_box(npt, system,
             system->velocities_changed ? scale * scale * md_thermo_kinetic_energy(system)
                                        : npt->state.thermostat.kinetic_energy);
    const MdNptArgs args = {.motion = md_motion_of(system),
                            .scale = scale * strain_scale(npt, system),
                            .dilation = dilate_box(npt, &system->domain.box, system->timestep)};
    md_npt_open(system->exec, system->atoms.count, &args);
}

static void final_integrate(MdFix *fix, MdSystem *system) {
    Npt *npt = (Npt *)fix;
    const MdNptArgs args = {.motion = md_motion_of(system), .scale = strain_scale(npt, system)};
    MdSum sums[2] = {md_npt_close(system->exec, system->atoms.count, &args), own_virial(system)};
    double totals[2];
    md_thermo_total(system, sums, 2, totals);
    npt->state.thermostat.kinetic_energy = system->units.mvv2e / 2 * totals[0];
    npt->virial = totals[1];

    push_box(npt, system, npt->state.thermostat.kinetic_energy);
    md_velocity_multiply(system, advance_thermostat(npt, system));
    advance_box_chain(npt, system, system->step);
}

static Status end_of_step(MdFix *fix, MdSystem *system) {
    if (!((Npt *)fix)->unstable) return STATUS_OK;
    MdThermo thermo;
    TRY(md_thermo_measure(system, &thermo)); /* names an atom, if one is the cause */
    return base_fail(STATUS_RUN_FAILED,
                     "step %" PRId64 ": fix %s would change the box by over %g%% in one step, at "
                     "a pressure of %g; relax the system first, or lengthen Pdamp",
                     system->step, fix->id, 100 * most_strain, thermo.pressure);
}

/* The volume over that at the start of the first run. */
static double expansion(const Npt *npt, const MdSystem *system) {
    const double first = npt->state.first_volume;
    return first == 0 ? 1 : md_box_volume(&system->domain.box) / first;
}

static double box_potential_energy(const Npt *npt, const MdSystem *system) {
    return target_pressure(npt, system) * npt->state.first_volume * (expansion(npt, system) - 1);
}

static double energy(const MdFix *fix, const MdSystem *system) {
    const Npt *npt = (const Npt *)fix;
    const MdBath bath = box_bath(npt, system, system->step);
    return md_thermostat_energy(&npt->state.thermostat, &npt->thermostat, system) +
           md_chain_energy(&npt->state.chain, &npt->barostat.chain, &bath) +
           box_kinetic_energy(npt, system) + box_potential_energy(npt, system);
}

/* The state of the thermostat, the box and the box's chain, and then their energies. */
static int vector(const MdFix *fix, const MdSystem *system, double values[MD_MAX_FIX_VALUES]) {
    const Npt *npt = (const Npt *)fix;
    const int box = 2 * npt->thermostat.chain.length, chain = box + 2;
    const int half = chain + 2 * npt->barostat.chain.length;
    double *energies = values + half;
    MdBath bath = md_thermostat_bath(&npt->thermostat, system, system->step);
    md_chain_report(&npt->state.thermostat.chain, &npt->thermostat.chain, &bath, values, energies);
    values[box] = md_log(expansion(npt, system)) / 3;
    values[box + 1] = npt->state.strain_rate;
    energies[box] = box_potential_energy(npt, system);
    energies[box + 1] = box_kinetic_energy(npt, system);
    bath = box_bath(npt, system, system->step);
    md_chain_report(&npt->state.chain, &npt->barostat.chain, &bath, values + chain,
                    energies + chain);
    return 2 * half;
}

static const MdFixStyle npt_style = {.name = "npt",
                                     .integrates = true,
                                     .changes_box = true,
                                     .tally = MD_TALLY_SCALARS,
                                     .setup = setup,
                                     .initial_integrate = initial_integrate,
                                     .final_integrate = final_integrate,
                                     .end_of_step = end_of_step,
                                     .energy = energy,
                                     .vector = vector,
                                     .destroy = md_fix_free};

MdFix *md_fix_npt_create(const MdThermostatSettings *thermostat,
                         const MdBarostatSettings *barostat) {
    Npt *npt = BASE_NEW(Npt, 1);
    npt->thermostat = *thermostat;
    npt->barostat = *barostat;
    npt->mass_temperature = thermostat->temperature.start;
    npt->fix = (MdFix){.style = &npt_style,
                       .every = 1,
                       .state = (double *)&npt->state,
                       .state_count = sizeof npt->state / sizeof(double)};
    return &npt->fix;
}
