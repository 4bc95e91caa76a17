/* fix npt: constant temperature and pressure, in a box that keeps its shape (Martyna, Tobias and
 * Klein, J. Chem. Phys. 101, 4177; Shinoda, Shiga and Mikami, Phys. Rev. B 69, 134103). With e the
 * strain rate, and u and w the first links of the chains on the atoms and on the box:
 *
 *     x' = v + e x,    v' = f / m - (1 + 1 / N) e v - u v,    V' = 3 e V
 *     W e' = (P - P_target) V + 2 K / (3 N) - W w e,          W = (N + 1) kT tau^2
 *
 * The step is factored as by Tuckerman et al. (J. Phys. A 39, 5629). The box is kept on the host,
 * and so are both chains. */
#include "md/compute/thermo.h"
#include "md/fix/thermostat.h"
#include "md/setup/velocity.h"
#include "portability/kernel.h"

#include <inttypes.h>

typedef struct {
    double fixed_point[3];
    double factor;
} MdDilation;

PORT_INLINE double md_dilate(const MdDilation *dilation, int axis, double x) {
    return (x - dilation->fixed_point[axis]) * dilation->factor + dilation->fixed_point[axis];
}

typedef struct {
    MdMotion motion;
    double scale;        /* for the velocities */
    MdDilation dilation; /* over half a step */
} MdNptArgs;

typedef struct {
    MdColumns tally;
    bool exact;
} MdNptVirialArgs;

/* Scales and kicks, then drifts between two dilations. */
PORT_DECLARE_FOR(md_npt_open, MdNptArgs);
/* Kicks and scales, and sums m v^2. */
PORT_DECLARE_REDUCE(md_npt_close, MdNptArgs, MdSum);
PORT_DECLARE_REDUCE(md_npt_virial, MdNptVirialArgs, MdSum);

#ifdef PORT_TARGET

PORT_FOR(md_npt_open, i, a) {
    MdMovingAtom atom = md_motion_load(&a->motion, i);
    PORT_UNROLL
    for (int k = 0; k < 3; k++) {
        atom.v[k] = atom.v[k] * a->scale + atom.kick[k];
        const double midway = md_dilate(&a->dilation, k, atom.x[k]);
        atom.x[k] = md_dilate(&a->dilation, k, midway + a->motion.timestep * atom.v[k]);
    }
    md_motion_store(&a->motion, i, &atom, true);
}

PORT_SUM(md_npt_close, i, a, sum) {
    MdMovingAtom atom = md_motion_load(&a->motion, i);
    double square = 0;
    PORT_UNROLL
    for (int k = 0; k < 3; k++) {
        atom.v[k] = (atom.v[k] + atom.kick[k]) * a->scale;
        square += atom.v[k] * atom.v[k];
    }
    md_motion_store(&a->motion, i, &atom, false);
    md_sum_add(sum, PORT_AT(a->motion.mass, atom.type) * square, a->motion.exact);
}

PORT_SUM(md_npt_virial, i, a, sum) {
    md_sum_add(sum, PORT_AT(a->tally, i, MD_TALLY_VIRIAL), a->exact);
}

#else

/* A step that would stretch the box by more than this is taken for a blow-up. */
static const double most_strain = 0.1;

typedef struct {
    MdThermostat thermostat;
    MdChain chain;
    double strain_rate;
    double first_volume; /* 0 before the first run */
} NptState;

typedef struct {
    MdNoseHoover settings;
    NptState state;
    double mass_temperature; /* the T in W: the target at the start of the run */
    double virial;
    bool unstable;
    double outputs[8 * MD_MAX_CHAIN + 4];
} Npt;

static Status check(void *self) {
    Npt *npt = self;
    npt->settings.barostat.chain.drag = npt->settings.thermostat.chain.drag;
    npt->mass_temperature = npt->settings.thermostat.temperature.start;
    return STATUS_OK;
}

static MdSum own_virial(MdSystem *system) {
    const MdNptVirialArgs args = {system->tally, md_system_is_exact(system)};
    return md_npt_virial(system->exec, system->atoms.count, &args);
}

static Status setup(MdFix *fix, MdSystem *system) {
    Npt *npt = (Npt *)fix;
    MdSum virial = own_virial(system);
    md_thermo_total(system, &virial, 1, &npt->virial);
    npt->mass_temperature = md_ramp_at(npt->settings.thermostat.temperature, system, system->step);
    if (npt->state.first_volume == 0) npt->state.first_volume = md_box_volume(&system->domain.box);
    return md_thermostat_setup(&npt->state.thermostat, system);
}

static double box_mass(const Npt *npt, const MdSystem *system) {
    const double period = npt->settings.barostat.chain.period;
    return (double)(system->atoms.total + 1) * system->units.boltzmann * npt->mass_temperature *
           period * period;
}

static double box_kinetic_energy(const Npt *npt, const MdSystem *system) {
    return 1.5 * box_mass(npt, system) * npt->state.strain_rate * npt->state.strain_rate;
}

static MdBath box_bath(const Npt *npt, const MdSystem *system, int64_t step) {
    const MdRamp ramp = npt->settings.thermostat.temperature;
    return (MdBath){.freedom = 1,
                    .thermal_energy = system->units.boltzmann * npt->mass_temperature,
                    .target = md_ramp_at(ramp, system, step) / npt->mass_temperature,
                    .earlier_target =
                        md_ramp_at(ramp, system, system->step - 1) / npt->mass_temperature,
                    .timestep = system->timestep};
}

static void advance_box_chain(Npt *npt, const MdSystem *system, int64_t step) {
    const MdBath bath = box_bath(npt, system, step);
    npt->state.strain_rate *= md_chain_half_step(&npt->state.chain, &npt->settings.barostat.chain,
                                                 &bath, box_kinetic_energy(npt, system));
}

static double advance_thermostat(Npt *npt, const MdSystem *system) {
    const MdBath bath = md_thermostat_bath(&npt->settings.thermostat, system, system->step);
    return md_thermostat_half_step(&npt->state.thermostat, &npt->settings.thermostat.chain, &bath);
}

/* The target pressure, as an energy for each unit of volume. */
static double target_pressure(const Npt *npt, const MdSystem *system) {
    return md_ramp_at(npt->settings.barostat.pressure, system, system->step) / system->units.nktv2p;
}

static void accelerate_box(Npt *npt, const MdSystem *system, double kinetic_energy) {
    const double volume = md_box_volume(&system->domain.box);
    const double twice_kinetic = 2 * npt->state.thermostat.kinetic_energy;
    const double tail = system->tail_virial / volume;
    double force =
        (2 * kinetic_energy + npt->virial) / 3 + tail - target_pressure(npt, system) * volume;
    if (npt->settings.barostat.mtk) force += twice_kinetic / (3 * (double)system->atoms.total);

    double rate = npt->state.strain_rate + system->timestep / 2 * force / box_mass(npt, system);
    rate *= md_chain_damping(&npt->settings.barostat.chain, system->timestep);
    if (!(fabs(rate * system->timestep) < most_strain)) npt->unstable = true;
    npt->state.strain_rate = npt->unstable ? 0 : rate;
}

/* What the strain does to the velocities in half a step. */
static double strain_scale(const Npt *npt, const MdSystem *system) {
    const double coupling = npt->settings.barostat.mtk ? 1 + 1 / (double)system->atoms.total : 1;
    return md_exp(-system->timestep / 2 * coupling * npt->state.strain_rate);
}

/* Dilates the box for a whole step, and returns the dilation of half a step. */
static MdDilation dilate_box(const Npt *npt, MdBox *box, double timestep) {
    MdDilation half = {.factor = md_exp(timestep / 2 * npt->state.strain_rate)};
    for (int k = 0; k < 3; k++) {
        const double given = npt->settings.barostat.fixed_point[k];
        half.fixed_point[k] = isnan(given) ? (box->lo[k] + box->hi[k]) / 2 : given;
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
    accelerate_box(npt, system,
                   system->velocities_changed ? scale * scale * md_thermo_kinetic_energy(system)
                                              : npt->state.thermostat.kinetic_energy);
    const MdNptArgs args = {.motion = md_motion_of(system),
                            .scale = scale * strain_scale(npt, system),
                            .dilation = dilate_box(npt, &system->domain.box, system->timestep)};
    md_system_upload_shifts(system);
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

    accelerate_box(npt, system, npt->state.thermostat.kinetic_energy);
    md_velocity_multiply(system, advance_thermostat(npt, system));
    advance_box_chain(npt, system, system->step);
}

static Status end_of_step(MdFix *fix, MdSystem *system) {
    if (!((Npt *)fix)->unstable) return STATUS_OK;
    MdThermo thermo;
    TRY(md_thermo_measure(system, &thermo)); /* names an atom, if one is the cause */
    return RUN_FAILED("step %" PRId64 ": fix %s would change the box by over %g%% in one step, at "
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
    return md_thermostat_energy(&npt->state.thermostat, &npt->settings.thermostat, system) +
           md_chain_energy(&npt->state.chain, &npt->settings.barostat.chain, &bath) +
           box_kinetic_energy(npt, system) + box_potential_energy(npt, system);
}

/* The state of the thermostat, the box and the box's chain, and then their energies. */
static void output(MdFix *fix, const MdSystem *system, MdQuantity *quantity) {
    Npt *npt = (Npt *)fix;
    double *values = quantity->values = npt->outputs;
    const int box = 2 * npt->settings.thermostat.chain.length, chain = box + 2;
    const int half = chain + 2 * npt->settings.barostat.chain.length;
    double *energies = values + half;
    MdBath bath = md_thermostat_bath(&npt->settings.thermostat, system, system->step);
    md_chain_report(&npt->state.thermostat.chain, &npt->settings.thermostat.chain, &bath, values,
                    energies);
    values[box] = md_log(expansion(npt, system)) / 3;
    values[box + 1] = npt->state.strain_rate;
    energies[box] = box_potential_energy(npt, system);
    energies[box + 1] = box_kinetic_energy(npt, system);
    bath = box_bath(npt, system, system->step);
    md_chain_report(&npt->state.chain, &npt->settings.barostat.chain, &bath, values + chain,
                    energies + chain);
    quantity->rows = 2 * half;
}

const MdFixStyle md_fix_npt = {
    .syntax = {"npt", sizeof(Npt), md_npt_arguments, md_nose_hoover_unsupported, check},
    .integrates = true,
    .changes_box = true,
    .tally = MD_TALLY_SCALARS,
    .state = {MD_INTO(Npt, state)},
    .setup = setup,
    .initial_integrate = initial_integrate,
    .final_integrate = final_integrate,
    .end_of_step = end_of_step,
    .energy = energy,
    .output = output};

#endif
