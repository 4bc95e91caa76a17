/* fix npt and fix nph: constant pressure, with and without a thermostat. barostat.h has the
 * equations. The box and both chains live in device memory, so a rank on its own has to wait for
 * them only at a rebuild. */
#include "md/compute/thermo.h"
#include "md/fix/barostat.h"

#include <inttypes.h>
#include <string.h>

enum { SELECTING_TEAMS = 2 }; /* on each core of a GPU, since they need more registers */

PORT_DECLARE_TEAM(md_npt_pass, MdBarostatArgs);
PORT_DECLARE_TEAM(md_npt_pass_selecting, MdBarostatArgs);

#ifdef PORT_TARGET

/* The teams read the other axes of the device's box, while the first of them writes the free ones.
 */
PORT_KERNEL_INLINE void npt_pass(PortTeam team, const MdBarostatArgs *a, int kind) {
    const MdPassScratch scratch = md_pass_begin(team, &a->pass);
    MdBarostatState *state = (MdBarostatState *)scratch.state.data;
    PORT_TEAM_RANGE (team, once, 1) {
        MdScaling *scaling = scratch.scaling.data;
        scaling->halts = false;
        if (a->pass.closes) md_barostat_close(a, &scratch, state, scaling, kind);
        if (a->pass.opens && !scaling->halts) md_barostat_open(a, &scratch, state, scaling, kind);
        if (team.index == 0) md_box_copy_axes(a->device_box, &state->box, a->free);
    }
    md_pass_finish(team, &a->pass, &scratch, kind);
    PORT_TEAM_RANGE (team, k, team.index == 0 ? 3 * MD_SHIFTS : 0)
        if (md_axes_have(a->free, k % 3))
            PORT_AT(a->shifts, k / 3, k % 3) = (MdPosition)md_box_shift(&state->box, k / 3, k % 3);
}

PORT_TEAM_BOUNDED(md_npt_pass, MD_PASS_LANES, 4, team, a) {
    npt_pass(team, a, MD_PASS_DILATES);
}

PORT_TEAM_BOUNDED(md_npt_pass_selecting, MD_PASS_LANES, SELECTING_TEAMS, team, a) {
    npt_pass(team, a, MD_PASS_DILATES | MD_PASS_SELECTS);
}

#else

typedef struct {
    MdPassFix pass;
    MdPressureAxes axes;
    MdBarostatKept state;    /* the host's copy */
    double mass_temperature; /* the T in W: the target at the start of the run */
    double centre[3];        /* of the box, when the fix was defined */
    double fixed_point[3];   /* as in MdBarostatArgs */
    double outputs[8 * MD_MAX_CHAIN + 13];
} Npt;

/* --- The settings. */

static Status check_nph(void *self) {
    MdThermostatSettings *thermostat = &((Npt *)self)->pass.settings.thermostat;
    if (thermostat->temperature.start > 0) return BAD_INPUT("'temp' needs the style npt");
    thermostat->chain.length = 0;
    thermostat->chain.period = 1;
    return STATUS_OK;
}

static Status find_axes(Npt *npt, const MdSystem *system) {
    return md_pressure_axes_find(&npt->pass.settings.barostat.keywords, &system->domain.space,
                                 &npt->axes);
}

static double centre_of(const MdBox *box, int axis) {
    return (box->lo[axis] + box->hi[axis]) / 2;
}

static Status define(MdFix *fix, MdSystem *system) {
    Npt *npt = (Npt *)fix;
    MdNoseHoover *settings = &npt->pass.settings;
    TRY(find_axes(npt, system));
    fix->box_axes = npt->axes.free;
    if (!npt->axes.is_isotropic) fix->tally = MD_TALLY_TENSOR;
    MdChainSettings *chain = &settings->barostat.chain;
    chain->drag = settings->thermostat.chain.drag;
    chain->period = HUGE_VAL;
    for (int d = 0; d < 3; d++) {
        if (md_axes_have(npt->axes.free, d))
            chain->period = fmin(chain->period, npt->axes.period[d]);
        npt->centre[d] = centre_of(&system->domain.box, d);
    }
    npt->mass_temperature =
        settings->thermostat.chain.length ? settings->thermostat.temperature.start : 1;
    return md_pass_fix_define(fix, system);
}

/* Version 1 had only an isotropic barostat. */
static bool read_old_state(MdFix *fix, const MdSystem *system, const double *values, int count) {
    struct {
        MdThermostat thermostat;
        MdChain chain;
        double strain_rate, first_volume;
    } old;
    if ((size_t)count * sizeof(double) != sizeof old) return false;
    memcpy(&old, values, sizeof old);
    MdBarostatKept *kept = &((Npt *)fix)->state;
    *kept = (MdBarostatKept){old.thermostat, old.chain, .first_volume = old.first_volume};
    for (int d = 0; d < 3 && old.first_volume > 0; d++) {
        kept->strain_rate[d] = old.strain_rate;
        kept->strain[d] = md_log(md_system_volume(system) / old.first_volume) / 3;
        kept->first_length[d] = md_box_length(&system->domain.box, d) / md_exp(kept->strain[d]);
    }
    return true;
}

/* --- The targets. */

static double box_mass(const Npt *npt, const MdSystem *system, int axis) {
    const double period = npt->axes.period[axis];
    return (double)(system->atoms.total + 1) * system->units.boltzmann * npt->mass_temperature *
           period * period;
}

/* The bath of the box's chain, in a half step that aims at the temperature of `step` and follows
 * one that aimed at that of `earlier`. As in LAMMPS, only an isotropic box counts as one degree of
 * freedom. */
static MdBath box_bath(const Npt *npt, const MdSystem *system, int64_t step, int64_t earlier) {
    const MdRamp ramp = npt->pass.settings.thermostat.temperature;
    MdBath bath = md_chain_bath(&npt->pass.settings.barostat.chain, 1,
                                system->units.boltzmann * npt->mass_temperature, system->timestep);
    bath.target = md_ramp_at(ramp, system, step) / npt->mass_temperature;
    bath.earlier_target = md_ramp_at(ramp, system, earlier) / npt->mass_temperature;
    bath.load = npt->axes.is_isotropic ? 1 : md_axes_count(npt->axes.free);
    return bath;
}

/* As in LAMMPS, the box's chain opens a step with the target of the step before. */
static MdBarostatTargets targets(const Npt *npt, const MdSystem *system, int64_t step, bool opens) {
    const MdPressureAxes *axes = &npt->axes;
    MdBarostatTargets targets = {
        md_thermostat_bath(&npt->pass.settings.thermostat, npt->pass.freedom, system, step),
        .box = box_bath(npt, system, step - opens, step - 1)};
    double pressure[3];
    for (int d = 0; d < 3; d++)
        pressure[d] = md_ramp_at((MdRamp){axes->start[d], axes->stop[d]}, system, step) /
                      system->units.nktv2p;
    targets.pressure = axes->is_isotropic ? pressure[0] : md_axes_mean(axes->free, pressure);
    for (int d = 0; d < 3 && axes->is_named; d++)
        targets.deviation[d] = pressure[d] - targets.pressure;
    return targets;
}

/* Whether the reference box is taken anew on this step. */
static bool resets_at(const Npt *npt, const MdSystem *system, int64_t step) {
    const int64_t every = npt->pass.settings.barostat.reset_every;
    return npt->axes.is_named && every > 0 &&
           (step - system->run_first + system->ramp_before) % every == 0;
}

/* --- The steps. */

/* In a fused step, fix deform has already moved its axes on. Only a rebuild changes the others. */
static int changed_axes(const Npt *npt, const MdSystem *system, bool is_fused) {
    return is_fused ? md_space_shrunk_axes(&system->domain.space) : MD_ALL_AXES & ~npt->axes.free;
}

static void advance(MdFix *fix, MdSystem *system, int64_t closed, bool closes, bool opens) {
    Npt *npt = (Npt *)fix;
    const MdNoseHoover *settings = &npt->pass.settings;
    const MdDisplacement *displacement = &fix->neighbor->displacement;
    MdBarostatArgs args = {.pass = md_pass_prepare(&npt->pass, closed, closes, opens),
                           .atoms_chain = settings->thermostat.chain,
                           .box_chain = settings->barostat.chain,
                           .closing = targets(npt, system, closed, false),
                           .opening = targets(npt, system, closed + 1, true),
                           .free = npt->axes.free,
                           .coupled = npt->axes.coupled,
                           .dimensions = md_space_dimensions(&system->domain.space),
                           .changed = changed_axes(npt, system, opens),
                           .is_isotropic = npt->axes.is_isotropic,
                           .mtk = settings->barostat.mtk,
                           .shares_thermometer = fix->thermometer == fix->pressure_thermometer,
                           .resets = resets_at(npt, system, closed + 1),
                           .atoms = (double)system->atoms.total,
                           .tail_virial = system->tail_virial,
                           .mvv2e = system->units.mvv2e,
                           .closed = closed,
                           .mark = {displacement->mark[0], displacement->mark[1]},
                           .alarm = displacement->alarms.data,
                           .device_box = system->device_box.data,
                           .shifts = system->shifts.lean};
    for (int d = 0; d < 3; d++) {
        args.mass[d] = box_mass(npt, system, d);
        args.fixed_point[d] = npt->fixed_point[d];
    }
    if (!npt->pass.is_plain)
        args.pass.teams =
            (int)port_least(args.pass.teams, (int64_t)SELECTING_TEAMS * system->exec->cores);
    if (!closes && (system->velocities_changed || fix->cannot_fuse))
        md_pass_measure_velocities(&npt->pass, system, &args.pass);
    (npt->pass.is_plain ? md_npt_pass : md_npt_pass_selecting)(
        system->exec, md_pass_teams(&args.pass, system->exec), &args);
    md_pass_count(&args.pass, system->exec, true);
}

/* fix nph keeps the temperature with which it first ran, unless it is given one. */
static Status choose_temperature(Npt *npt, MdSystem *system) {
    MdNoseHoover *settings = &npt->pass.settings;
    double *first = &npt->state.first_temperature;
    if (settings->thermostat.chain.length == 0) {
        if (settings->barostat.temperature > 0) *first = settings->barostat.temperature;
        if (*first == 0)
            *first = md_thermometer_read(settings->fix.thermometer, system).temperature;
        if (!(*first >= 1e-6)) {
            *first = 0;
            return BAD_INPUT("fix %s: the temperature is too near 0 to give the barostat a mass: "
                             "use 'ptemp'",
                             settings->fix.id);
        }
        settings->thermostat.temperature = (MdRamp){*first, *first};
    }
    npt->mass_temperature = md_ramp_at(settings->thermostat.temperature, system, system->step);
    return STATUS_OK;
}

/* The centre stays where it is, but for rounding. Taking it from the box at each step lets a
 * restart go on with the same bits. */
static void choose_fixed_point(Npt *npt, const MdBox *box) {
    for (int d = 0; d < 3; d++) {
        double *point = &npt->fixed_point[d];
        *point = md_axes_have(npt->axes.free, d) ? npt->pass.settings.barostat.fixed_point[d] : 0;
        const double moved = fabs(centre_of(box, d) - npt->centre[d]);
        if (isnan(*point) && moved > 1e-9 * md_box_length(box, d)) *point = npt->centre[d];
    }
}

static void upload_state(Npt *npt, MdSystem *system, double virial) {
    MdPassFix *pass = &npt->pass;
    MdBarostatState state = {
        .box = system->domain.box, .freedom = pass->freedom, .virial = {virial}};
    double *energy = npt->state.kinetic_energy;
    if (pass->is_plain) {
        for (int d = 0; d < 3; d++) energy[d] = d == 0 ? npt->state.thermostat.kinetic_energy : 0;
    } else {
        double sums[MD_HEAT_SUMS];
        md_heat_read(&pass->settings.fix, system, sums);
        for (int d = 0; d < 3; d++) {
            md_thermostat_update_energy(&energy[d],
                                        system->units.mvv2e / 2 * sums[MD_HEAT_AXES + d]);
            state.virial[d] = sums[MD_HEAT_VIRIAL + d];
        }
    }
    state.kept = npt->state;
    md_pass_setup(pass, system, &state, sizeof state,
                  pass->is_plain ? (int)MD_HALF_STEP_SUMS : (int)MD_HEAT_SUMS);
    pass->sums.scale =
        ((const MdBarostatState *)pass->states.any.data)[MD_STATE_LATEST].strain_scale;
}

static Status setup(MdFix *fix, MdSystem *system) {
    Npt *npt = (Npt *)fix;
    MdPassFix *pass = &npt->pass;
    const MdThermometer *thermometer = fix->thermometer;
    MdThermo thermo;
    TRY(base_status_prefix(find_axes(npt, system), "fix %s: ", fix->id));
    TRY(md_thermo_measure(system, &thermo));
    TRY(choose_temperature(npt, system));
    TRY(md_thermostat_setup(&pass->settings, system, &npt->state.thermostat, &pass->freedom));
    choose_fixed_point(npt, &system->domain.box);
    /* It matters on which step an atom that does not follow the box is wrapped into it. */
    if (pass->settings.barostat.dilated != MD_ALL) md_neighbor_follow_input(fix->neighbor);
    if (npt->state.first_volume == 0 || resets_at(npt, system, system->step))
        md_barostat_set_reference(&npt->state, &system->domain.box, md_system_volume(system));
    for (int d = 0; d < 3; d++) /* a restart file's state may be of other axes */
        if (!md_axes_have(npt->axes.free, d)) npt->state.strain_rate[d] = 0;

    /* The kinetic energies with which a step opens follow from those with which the last one
     * closed, as long as this fix alone has scaled all that they count. */
    fix->cannot_fuse = fix->group != MD_ALL || thermometer != fix->pressure_thermometer ||
                       thermometer->subset.region.count > 0;
    pass->is_plain = md_pass_is_plain(fix) && !fix->cannot_fuse && npt->axes.is_isotropic &&
                     npt->axes.free == MD_ALL_AXES && pass->settings.barostat.dilated == MD_ALL;
    pass->advance = advance;
    upload_state(npt, system, thermo.virial);
    return STATUS_OK;
}

static Status catch_up(MdFix *fix, MdSystem *system) {
    Npt *npt = (Npt *)fix;
    MdBarostatState state;
    md_pass_fetch(&npt->pass, system, &state);
    npt->state = state.kept;
    npt->pass.freedom = state.freedom;
    md_system_adopt_box(system, &state.box, npt->axes.free);
    if (state.failed_at == 0) return STATUS_OK;

    md_system_set_step(system, (int64_t)state.failed_at);
    MdThermo thermo;
    TRY(md_thermo_measure(system, &thermo)); /* names an atom, if one is the cause */
    return RUN_FAILED("step %" PRId64 ": fix %s would change the box by over %g%% in one step, at "
                      "a pressure of %g; relax the system first, or lengthen Pdamp",
                      system->step, fix->id, 100 * MD_MOST_STRAIN, thermo.pressure);
}

/* --- The outputs. */

/* How many values the state of the box takes: one strain and its rate, or three of each. */
static int box_values(const Npt *npt) {
    return npt->axes.is_isotropic ? 2 : 6;
}

/* Lists the strains and their rates in `state`, and their energies in `energies`. Returns the
 * energy of straining the reference box. */
static double report_box(const Npt *npt, const MdSystem *system, const MdBarostatTargets *aims,
                         double *state, double *energies) {
    const MdBarostatKept *kept = &npt->state;
    const bool has_run = kept->first_volume > 0;
    const double work = has_run ? aims->pressure * kept->first_volume *
                                      (md_system_volume(system) / kept->first_volume - 1)
                                : 0;
    const int axes = md_axes_count(npt->axes.free), count = box_values(npt) / 2;
    double strain_energy = 0;
    for (int d = 0; d < count; d++) {
        const double rate = kept->strain_rate[d];
        const int share = count == 1 ? axes : md_axes_have(npt->axes.free, d);
        state[d] = kept->strain[d];
        state[count + d] = rate;
        energies[d] = work * ((double)share / axes);
        energies[count + d] = 0.5 * share * box_mass(npt, system, d) * rate * rate;
    }
    for (int d = 0; d < 3 && has_run; d++)
        strain_energy +=
            md_barostat_strain_force(kept, &system->domain.box, aims->deviation[d], d) / 2;
    return strain_energy;
}

static double energy(const MdFix *fix, const MdSystem *system) {
    const Npt *npt = (const Npt *)fix;
    const MdNoseHoover *settings = &npt->pass.settings;
    const MdBarostatTargets aims = targets(npt, system, system->step, false);
    double state[6], energies[6];
    const double strain_energy = report_box(npt, system, &aims, state, energies);
    double total =
        md_chain_energy(&npt->state.thermostat.chain, &settings->thermostat.chain, &aims.atoms) +
        md_chain_energy(&npt->state.chain, &settings->barostat.chain, &aims.box);
    for (int k = box_values(npt) - 1; k >= 0; k--) total += energies[k];
    return total + strain_energy;
}

/* The state of the thermostat, the box and the box's chain, and then their energies. */
static void output(MdFix *fix, MdSystem *system, MdQuantity *quantity) {
    Npt *npt = (Npt *)fix;
    const MdNoseHoover *settings = &npt->pass.settings;
    const int box = 2 * settings->thermostat.chain.length, chain = box + box_values(npt);
    const int half = chain + 2 * settings->barostat.chain.length;
    double *values = quantity->values = npt->outputs, *energies = values + half;
    MdBarostatTargets aims = targets(npt, system, system->step, false);
    aims.box.load = 1; /* as in LAMMPS's vector */
    md_chain_report(&npt->state.thermostat.chain, &settings->thermostat.chain, &aims.atoms, values,
                    energies);
    md_chain_report(&npt->state.chain, &settings->barostat.chain, &aims.box, values + chain,
                    energies + chain);
    energies[half] = report_box(npt, system, &aims, values + box, energies + box);
    quantity->rows = 2 * half + npt->axes.is_named;
}

#define STYLE(name, arguments, checker)                                                            \
    {                                                                                              \
        .syntax = {name,    sizeof(Npt),        arguments, md_nose_hoover_unsupported,             \
                   checker, .takes_group = true},                                                  \
        .integrates = true, .changes_box = true, .has_thermometer = true, .has_barometer = true,   \
        .tally = MD_TALLY_SCALARS, .state = {MD_INTO(Npt, state)},                                 \
        .read_old_state = read_old_state, .define = define, .setup = setup,                        \
        .initial_integrate = md_pass_fix_open, .final_integrate = md_pass_fix_close,               \
        .energy = energy, .output = output, .release = md_pass_fix_release, .can_run_ahead = true, \
        .is_watched = true, .catch_up = catch_up, .request = md_pass_fix_request,                  \
        .fused_pass = md_pass_fix_close_and_open                                                   \
    }

const MdFixStyle md_fix_npt = STYLE("npt", md_nvt_arguments, md_nose_hoover_check);
const MdFixStyle md_fix_nph = STYLE("nph", md_nph_arguments, check_nph);

#endif
