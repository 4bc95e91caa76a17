/* fix npt: constant temperature and pressure, in a box that keeps its shape (Martyna, Tobias and
 * Klein, J. Chem. Phys. 101, 4177; Shinoda, Shiga and Mikami, Phys. Rev. B 69, 134103). With e the
 * strain rate, and u and w the first links of the chains on the atoms and on the box:
 *
 *     x' = v + e x,    v' = f / m - (1 + 1 / N) e v - u v,    V' = 3 e V
 *     W e' = (P - P_target) V + 2 K / (3 N) - W w e,          W = (N + 1) kT tau^2
 *
 * The step is factored as by Tuckerman et al. (J. Phys. A 39, 5629). The box and both chains live
 * in device memory, so a rank on its own has to wait for them only at a rebuild. */
#include "md/compute/thermo.h"
#include "md/fix/pass.h"

#include <inttypes.h>

/* A step that would stretch the box by more than this is taken for a blow-up. */
#define MOST_STRAIN 0.1

/* What a restart file keeps. */
typedef struct {
    MdThermostat thermostat;
    MdChain chain;
    double strain_rate;
    double first_volume; /* 0 before the first run */
} MdNptKept;

/* The state of the pass, which must be made of doubles. */
typedef struct {
    MdNptKept kept;
    MdBox box;
    double virial;
    double strain_scale; /* what the strain does to the velocities in each half of the open step */
    double is_unstable;  /* 1 once the barostat has blown up, and else 0 */
    double failed_at;    /* the step on which it did */
} MdNptState;

/* What one half of a step aims at. */
typedef struct {
    MdBath atoms, box;
    double pressure; /* as an energy for each unit of volume */
} MdNptTargets;

typedef struct {
    MdPass pass;
    MdChainSettings thermostat;
    MdBarostatSettings barostat;
    MdNptTargets closing, opening;
    double box_mass; /* W */
    double atoms, tail_virial, mvv2e;
    int64_t closed; /* the step */
    MdMark mark[2];
    int64_t *alarm;
    MdBox *device_box;
    MdPositionsLean shifts;
} MdNptArgs;

PORT_DECLARE_TEAM(md_npt_pass, MdNptArgs);

PORT_INLINE double box_kinetic_energy(double box_mass, double strain_rate) {
    return 1.5 * box_mass * strain_rate * strain_rate;
}

#ifdef PORT_TARGET

PORT_KERNEL_INLINE void advance_box_chain(const MdNptArgs *a, MdNptKept *kept, const MdBath *bath) {
    kept->strain_rate *= md_chain_half_step(&kept->chain, &a->barostat.chain, bath,
                                            box_kinetic_energy(a->box_mass, kept->strain_rate));
}

PORT_KERNEL_INLINE void accelerate_box(const MdNptArgs *a, MdNptState *state, double pressure,
                                       double kinetic_energy) {
    const double volume = md_box_volume(&state->box), timestep = a->pass.motion.timestep;
    const double twice_kinetic = 2 * state->kept.thermostat.kinetic_energy;
    double force =
        (2 * kinetic_energy + state->virial) / 3 + a->tail_virial / volume - pressure * volume;
    if (a->barostat.mtk) force += twice_kinetic / (3 * a->atoms);

    double rate = state->kept.strain_rate + timestep / 2 * force / a->box_mass;
    rate *= a->closing.box.damping;
    if (!(fabs(rate * timestep) < MOST_STRAIN)) state->is_unstable = 1;
    state->kept.strain_rate = state->is_unstable != 0 ? 0 : rate;
}

PORT_KERNEL_INLINE void close_step(const MdNptArgs *a, const MdPassScratch *scratch,
                                   MdNptState *state, MdScaling *scaling) {
    MdThermostat *thermostat = &state->kept.thermostat;
    thermostat->kinetic_energy = a->mvv2e / 2 * md_pass_total(&a->pass, scratch, MD_SUM_MVV);
    state->virial = md_pass_total(&a->pass, scratch, MD_SUM_VIRIAL);
    accelerate_box(a, state, a->closing.pressure, thermostat->kinetic_energy);
    scaling->strain = state->strain_scale;
    scaling->closing = md_thermostat_half_step(thermostat, &a->thermostat, &a->closing.atoms);
    advance_box_chain(a, &state->kept, &a->closing.box);
    if (state->is_unstable == 0) return;
    scaling->halts = true;
    state->failed_at = (double)a->closed;
    md_alarm_raise(a->alarm, a->closed + 1, MD_DUE_REBUILD);
}

/* Dilates the box for a whole step, and returns the dilation of half a step. */
PORT_KERNEL_INLINE MdDilation dilate_box(const MdNptArgs *a, MdBox *box, double strain_rate) {
    MdDilation half;
    half.factor = md_exp(a->pass.motion.timestep / 2 * strain_rate);
    PORT_UNROLL
    for (int k = 0; k < 3; k++) {
        const double given = a->barostat.fixed_point[k];
        half.fixed_point[k] = isnan(given) ? (box->lo[k] + box->hi[k]) / 2 : given;
        box->lo[k] = MD_DILATE(&half, k, MD_DILATE(&half, k, box->lo[k]));
        box->hi[k] = MD_DILATE(&half, k, MD_DILATE(&half, k, box->hi[k]));
    }
    return half;
}

PORT_KERNEL_INLINE void open_step(const MdNptArgs *a, const MdPassScratch *scratch,
                                  MdNptState *state, MdScaling *scaling) {
    MdNptKept *kept = &state->kept;
    advance_box_chain(a, kept, &a->opening.box);
    const double scale =
        md_thermostat_half_step(&kept->thermostat, &a->thermostat, &a->opening.atoms);
    double kinetic_energy = kept->thermostat.kinetic_energy;
    /* The pressure sees what another fix has done to the velocities since the last step. */
    if (!a->pass.closes && a->pass.sums.rows)
        kinetic_energy =
            scale * scale * (0.5 * a->mvv2e * md_pass_total(&a->pass, scratch, MD_SUM_MVV));
    accelerate_box(a, state, a->opening.pressure, kinetic_energy);

    const double coupling = a->barostat.mtk ? 1 + 1 / a->atoms : 1;
    state->strain_scale = md_exp(-a->pass.motion.timestep / 2 * coupling * kept->strain_rate);
    scaling->opening = scale * state->strain_scale;
    scaling->dilation = dilate_box(a, &state->box, kept->strain_rate);
    for (int k = 0; k < a->pass.motion.test.count; k++)
        scaling->limit[k] = md_mark_limit(&a->mark[k], &state->box);
}

PORT_TEAM_BOUNDED(md_npt_pass, MD_PASS_LANES, 4, team, a) {
    const MdPassScratch scratch = md_pass_begin(team, &a->pass);
    MdNptState *state = (MdNptState *)scratch.state.data;
    PORT_TEAM_RANGE (team, once, 1) {
        MdScaling *scaling = scratch.scaling.data;
        scaling->halts = false;
        if (a->pass.closes) close_step(a, &scratch, state, scaling);
        if (a->pass.opens && !scaling->halts) open_step(a, &scratch, state, scaling);
        if (team.index == 0) *a->device_box = state->box;
    }
    md_pass_finish(team, &a->pass, &scratch, true);
    PORT_TEAM_RANGE (team, k, team.index == 0 ? 3 * MD_SHIFTS : 0)
        PORT_AT(a->shifts, k / 3, k % 3) = (MdPosition)md_box_shift(&state->box, k / 3, k % 3);
}

#else

typedef struct {
    MdPassFix pass;
    MdNptKept state;         /* the host's copy */
    double mass_temperature; /* the T in W: the target at the start of the run */
    double outputs[8 * MD_MAX_CHAIN + 4];
} Npt;

static Status check(void *self) {
    Npt *npt = self;
    npt->pass.settings.barostat.chain.drag = npt->pass.settings.thermostat.chain.drag;
    npt->mass_temperature = npt->pass.settings.thermostat.temperature.start;
    return STATUS_OK;
}

static double box_mass(const Npt *npt, const MdSystem *system) {
    const double period = npt->pass.settings.barostat.chain.period;
    return (double)(system->atoms.total + 1) * system->units.boltzmann * npt->mass_temperature *
           period * period;
}

/* The bath of the box's chain, in a half step that aims at the temperature of `step` and follows
 * one that aimed at that of `earlier`. */
static MdBath box_bath(const Npt *npt, const MdSystem *system, int64_t step, int64_t earlier) {
    const MdRamp ramp = npt->pass.settings.thermostat.temperature;
    MdBath bath = md_chain_bath(&npt->pass.settings.barostat.chain, 1,
                                system->units.boltzmann * npt->mass_temperature, system->timestep);
    bath.target = md_ramp_at(ramp, system, step) / npt->mass_temperature;
    bath.earlier_target = md_ramp_at(ramp, system, earlier) / npt->mass_temperature;
    return bath;
}

/* The target pressure, as an energy for each unit of volume. */
static double target_pressure(const Npt *npt, const MdSystem *system, int64_t step) {
    return md_ramp_at(npt->pass.settings.barostat.pressure, system, step) / system->units.nktv2p;
}

/* As in LAMMPS, the box's chain opens a step with the target of the step before. */
static MdNptTargets targets(const Npt *npt, const MdSystem *system, int64_t step, bool opens) {
    return (MdNptTargets){md_thermostat_bath(&npt->pass.settings.thermostat, system, step),
                          box_bath(npt, system, step - opens, step - 1),
                          target_pressure(npt, system, step)};
}

static void advance(MdFix *fix, MdSystem *system, int64_t closed, bool closes, bool opens) {
    Npt *npt = (Npt *)fix;
    const MdDisplacement *displacement = &fix->neighbor->displacement;
    MdNptArgs args = {.pass =
                          md_pass_prepare(&npt->pass.memory, fix->neighbor, closed, closes, opens),
                      .thermostat = npt->pass.settings.thermostat.chain,
                      .barostat = npt->pass.settings.barostat,
                      .closing = targets(npt, system, closed, false),
                      .opening = targets(npt, system, closed + 1, true),
                      .box_mass = box_mass(npt, system),
                      .atoms = (double)system->atoms.total,
                      .tail_virial = system->tail_virial,
                      .mvv2e = system->units.mvv2e,
                      .closed = closed,
                      .mark = {displacement->mark[0], displacement->mark[1]},
                      .alarm = displacement->alarms.data,
                      .device_box = system->device_box.data,
                      .shifts = system->shifts.lean};
    if (!closes && system->velocities_changed)
        md_pass_measure_velocities(&npt->pass.memory, system, &args.pass);
    md_npt_pass(system->exec, md_pass_teams(&args.pass, system->exec), &args);
    md_pass_count(&args.pass, system->exec, true);
}

static Status setup(MdFix *fix, MdSystem *system) {
    Npt *npt = (Npt *)fix;
    MdThermo thermo;
    TRY(md_thermo_measure(system, &thermo));
    npt->mass_temperature =
        md_ramp_at(npt->pass.settings.thermostat.temperature, system, system->step);
    if (npt->state.first_volume == 0) npt->state.first_volume = md_box_volume(&system->domain.box);
    TRY(md_thermostat_setup(&npt->state.thermostat, system));

    const MdNptState state = {npt->state, system->domain.box, .virial = thermo.virial};
    npt->pass.advance = advance;
    md_pass_setup(&npt->pass.memory, system, &state, sizeof state, MD_HALF_STEP_SUMS);
    npt->pass.memory.sums.scale =
        &((const MdNptState *)npt->pass.memory.states.any.data)[MD_STATE_LATEST].strain_scale;
    return STATUS_OK;
}

static Status catch_up(MdFix *fix, MdSystem *system) {
    Npt *npt = (Npt *)fix;
    MdNptState state;
    md_pass_fetch(&npt->pass.memory, system, &state);
    npt->state = state.kept;
    system->domain.box = system->uploaded_box = state.box;
    if (state.failed_at == 0) return STATUS_OK;

    md_system_set_step(system, (int64_t)state.failed_at);
    MdThermo thermo;
    TRY(md_thermo_measure(system, &thermo)); /* names an atom, if one is the cause */
    return RUN_FAILED("step %" PRId64 ": fix %s would change the box by over %g%% in one step, at "
                      "a pressure of %g; relax the system first, or lengthen Pdamp",
                      system->step, fix->id, 100 * MOST_STRAIN, thermo.pressure);
}

/* The volume over that at the start of the first run. */
static double expansion(const Npt *npt, const MdSystem *system) {
    const double first = npt->state.first_volume;
    return first == 0 ? 1 : md_box_volume(&system->domain.box) / first;
}

static double box_potential_energy(const Npt *npt, const MdSystem *system) {
    return target_pressure(npt, system, system->step) * npt->state.first_volume *
           (expansion(npt, system) - 1);
}

static double energy(const MdFix *fix, const MdSystem *system) {
    const Npt *npt = (const Npt *)fix;
    const MdBath bath = box_bath(npt, system, system->step, system->step);
    return md_thermostat_energy(&npt->state.thermostat, &npt->pass.settings.thermostat, system) +
           md_chain_energy(&npt->state.chain, &npt->pass.settings.barostat.chain, &bath) +
           box_kinetic_energy(box_mass(npt, system), npt->state.strain_rate) +
           box_potential_energy(npt, system);
}

/* The state of the thermostat, the box and the box's chain, and then their energies. */
static void output(MdFix *fix, MdSystem *system, MdQuantity *quantity) {
    Npt *npt = (Npt *)fix;
    double *values = quantity->values = npt->outputs;
    const int box = 2 * npt->pass.settings.thermostat.chain.length, chain = box + 2;
    const int half = chain + 2 * npt->pass.settings.barostat.chain.length;
    double *energies = values + half;
    MdBath bath = md_thermostat_bath(&npt->pass.settings.thermostat, system, system->step);
    md_chain_report(&npt->state.thermostat.chain, &npt->pass.settings.thermostat.chain, &bath,
                    values, energies);
    values[box] = md_log(expansion(npt, system)) / 3;
    values[box + 1] = npt->state.strain_rate;
    energies[box] = box_potential_energy(npt, system);
    energies[box + 1] = box_kinetic_energy(box_mass(npt, system), npt->state.strain_rate);
    bath = box_bath(npt, system, system->step, system->step);
    md_chain_report(&npt->state.chain, &npt->pass.settings.barostat.chain, &bath, values + chain,
                    energies + chain);
    quantity->rows = 2 * half;
}

const MdFixStyle md_fix_npt = {
    .syntax = {"npt", sizeof(Npt), md_npt_arguments, md_nose_hoover_unsupported, .check = check},
    .integrates = true,
    .changes_box = true,
    .tally = MD_TALLY_SCALARS,
    .state = {MD_INTO(Npt, state)},
    .setup = setup,
    .initial_integrate = md_pass_fix_open,
    .final_integrate = md_pass_fix_close,
    .energy = energy,
    .output = output,
    .release = md_pass_fix_release,
    .can_run_ahead = true,
    .is_watched = true,
    .catch_up = catch_up,
    .request = md_pass_fix_request,
    .fused_pass = md_pass_fix_close_and_open};

#endif
