/* fix nvt: constant temperature. A step is velocity Verlet between two half steps of a Nose-Hoover
 * chain (chain.h), each of which scales the velocities. With u the velocity of the chain's first
 * link,
 *
 *     x' = v,    v' = f / m - u v
 *
 * The chain lives in device memory, so a rank on its own never has to wait for it. */
#include "md/fix/pass.h"

typedef struct {
    MdPass pass; /* whose state is an MdThermostat */
    MdChainSettings settings;
    MdBath closing_bath, opening_bath;
    double mvv2e;
} MdNvtArgs;

PORT_DECLARE_TEAM(md_nvt_pass, MdNvtArgs);

#ifdef PORT_TARGET

PORT_TEAM_BOUNDED(md_nvt_pass, MD_PASS_LANES, 4, team, a) {
    const MdPassScratch scratch = md_pass_begin(team, &a->pass);
    PORT_TEAM_RANGE (team, once, 1) {
        MdThermostat *thermostat = (MdThermostat *)scratch.state.data;
        MdScaling *scaling = scratch.scaling.data;
        if (a->pass.closes) {
            thermostat->kinetic_energy =
                a->mvv2e / 2 * md_pass_total(&a->pass, &scratch, MD_SUM_MVV);
            scaling->closing = md_thermostat_half_step(thermostat, &a->settings, &a->closing_bath);
        }
        if (a->pass.opens)
            scaling->opening = md_thermostat_half_step(thermostat, &a->settings, &a->opening_bath);
    }
    md_pass_finish(team, &a->pass, &scratch, false);
}

#else

typedef struct {
    MdPassFix pass;
    MdThermostat thermostat; /* the host's copy */
    double outputs[4 * MD_MAX_CHAIN];
} Nvt;

static Status check(void *self) {
    if (((Nvt *)self)->pass.settings.barostat.chain.period == 0) return STATUS_OK;
    return BAD_INPUT("'iso' needs the style npt");
}

static void advance(MdFix *fix, MdSystem *system, int64_t closed, bool closes, bool opens) {
    Nvt *nvt = (Nvt *)fix;
    const MdThermostatSettings *settings = &nvt->pass.settings.thermostat;
    const MdNvtArgs args = {
        .pass = md_pass_prepare(&nvt->pass.memory, fix->neighbor, closed, closes, opens),
        .settings = settings->chain,
        .closing_bath = md_thermostat_bath(settings, system, closed),
        .opening_bath = md_thermostat_bath(settings, system, closed + 1),
        .mvv2e = system->units.mvv2e};
    md_nvt_pass(system->exec, md_pass_teams(&args.pass, system->exec), &args);
    md_pass_count(&args.pass, system->exec, false);
}

static Status setup(MdFix *fix, MdSystem *system) {
    Nvt *nvt = (Nvt *)fix;
    TRY(md_thermostat_setup(&nvt->thermostat, system));
    nvt->pass.advance = advance;
    md_pass_setup(&nvt->pass.memory, system, &nvt->thermostat, sizeof nvt->thermostat, 1);
    return STATUS_OK;
}

static Status catch_up(MdFix *fix, MdSystem *system) {
    Nvt *nvt = (Nvt *)fix;
    md_pass_fetch(&nvt->pass.memory, system, &nvt->thermostat);
    return STATUS_OK;
}

static double energy(const MdFix *fix, const MdSystem *system) {
    const Nvt *nvt = (const Nvt *)fix;
    return md_thermostat_energy(&nvt->thermostat, &nvt->pass.settings.thermostat, system);
}

static void output(MdFix *fix, MdSystem *system, MdQuantity *quantity) {
    Nvt *nvt = (Nvt *)fix;
    const MdThermostatSettings *settings = &nvt->pass.settings.thermostat;
    const MdBath bath = md_thermostat_bath(settings, system, system->step);
    const int half = 2 * settings->chain.length;
    md_chain_report(&nvt->thermostat.chain, &settings->chain, &bath, nvt->outputs,
                    nvt->outputs + half);
    quantity->rows = 2 * half;
    quantity->values = nvt->outputs;
}

const MdFixStyle md_fix_nvt = {
    .syntax = {"nvt", sizeof(Nvt), md_nvt_arguments, md_nose_hoover_unsupported, .check = check},
    .integrates = true,
    .state = {MD_INTO(Nvt, thermostat)},
    .setup = setup,
    .initial_integrate = md_pass_fix_open,
    .final_integrate = md_pass_fix_close,
    .energy = energy,
    .output = output,
    .release = md_pass_fix_release,
    .can_run_ahead = true,
    .catch_up = catch_up,
    .request = md_pass_fix_request,
    .fused_pass = md_pass_fix_close_and_open};

#endif
