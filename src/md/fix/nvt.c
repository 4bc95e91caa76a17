/* fix nvt: constant temperature. A step is velocity Verlet between two half steps of a Nose-Hoover
 * chain (chain.h), each of which scales the velocities. With u the velocity of the chain's first
 * link,
 *
 *     x' = v,    v' = f / m - u v
 *
 * The term in u leaves out the bias of the thermometer.
 *
 * The chain lives in device memory, so a rank on its own never has to wait for it. */
#include "md/fix/pass.h"

typedef struct {
    MdThermostat thermostat;
    MdStepFreedom freedom;
} MdNvtState;

typedef struct {
    MdPass pass;
    MdChainSettings settings;
    MdBath closing_bath, opening_bath;
    double mvv2e;
} MdNvtArgs;

PORT_DECLARE_TEAM(md_nvt_pass, MdNvtArgs);
PORT_DECLARE_TEAM(md_nvt_pass_selecting, MdNvtArgs);

#ifdef PORT_TARGET

PORT_KERNEL_INLINE void nvt_pass(PortTeam team, const MdNvtArgs *a, int kind) {
    const MdPassScratch scratch = md_pass_begin(team, &a->pass);
    PORT_TEAM_RANGE (team, once, 1) {
        MdNvtState *state = (MdNvtState *)scratch.state.data;
        MdThermostat *thermostat = &state->thermostat;
        MdScaling *scaling = scratch.scaling.data;
        if (a->pass.closes) {
            thermostat->kinetic_energy =
                a->mvv2e / 2 * md_pass_total(&a->pass, &scratch, MD_SUM_MVV);
            scaling->closing =
                md_pass_close_thermostat(&a->pass, &scratch, kind, thermostat, &state->freedom,
                                         &a->settings, &a->closing_bath);
        }
        if (a->pass.opens)
            scaling->opening[0] = md_pass_open_thermostat(kind, thermostat, &state->freedom,
                                                          &a->settings, &a->opening_bath);
    }
    md_pass_finish(team, &a->pass, &scratch, kind);
}

PORT_TEAM_BOUNDED(md_nvt_pass, MD_PASS_LANES, 4, team, a) {
    nvt_pass(team, a, 0);
}

PORT_TEAM_BOUNDED(md_nvt_pass_selecting, MD_PASS_LANES, 4, team, a) {
    nvt_pass(team, a, MD_PASS_SELECTS);
}

#else

typedef struct {
    MdPassFix pass;
    MdThermostat thermostat; /* the host's copy */
    double outputs[4 * MD_MAX_CHAIN];
} Nvt;

static Status check(void *self) {
    const MdBarostatSettings *barostat = &((Nvt *)self)->pass.settings.barostat;
    if (!md_pressure_keywords_are_given(&barostat->keywords)) return md_nose_hoover_check(self);
    return BAD_INPUT("a pressure needs the style npt");
}

static MdBath bath_of(const Nvt *nvt, const MdSystem *system, int64_t step) {
    return md_thermostat_bath(&nvt->pass.settings.thermostat, nvt->pass.freedom, system, step);
}

static void advance(MdFix *fix, MdSystem *system, int64_t closed, bool closes, bool opens) {
    Nvt *nvt = (Nvt *)fix;
    const MdNvtArgs args = {.pass = md_pass_prepare(&nvt->pass, closed, closes, opens),
                            .settings = nvt->pass.settings.thermostat.chain,
                            .closing_bath = bath_of(nvt, system, closed),
                            .opening_bath = bath_of(nvt, system, closed + 1),
                            .mvv2e = system->units.mvv2e};
    (nvt->pass.is_plain ? md_nvt_pass : md_nvt_pass_selecting)(
        system->exec, md_pass_teams(&args.pass, system->exec), &args);
    md_pass_count(&args.pass, system->exec, false);
}

static Status setup(MdFix *fix, MdSystem *system) {
    Nvt *nvt = (Nvt *)fix;
    MdPassFix *pass = &nvt->pass;
    TRY(md_thermostat_setup(&pass->settings, system, &nvt->thermostat, &pass->freedom));
    const MdNvtState state = {nvt->thermostat, pass->freedom};
    pass->advance = advance;
    pass->is_plain = md_pass_is_plain(fix);
    md_pass_setup(pass, system, &state, sizeof state, pass->is_plain ? 1 : MD_HEAT_ATOMS + 1);
    return STATUS_OK;
}

static Status catch_up(MdFix *fix, MdSystem *system) {
    Nvt *nvt = (Nvt *)fix;
    MdNvtState state;
    md_pass_fetch(&nvt->pass, system, &state);
    nvt->thermostat = state.thermostat;
    nvt->pass.freedom = state.freedom;
    return STATUS_OK;
}

static double energy(const MdFix *fix, const MdSystem *system) {
    const Nvt *nvt = (const Nvt *)fix;
    const MdBath bath = bath_of(nvt, system, system->step);
    return md_chain_energy(&nvt->thermostat.chain, &nvt->pass.settings.thermostat.chain, &bath);
}

static void output(MdFix *fix, MdSystem *system, MdQuantity *quantity) {
    Nvt *nvt = (Nvt *)fix;
    const MdThermostatSettings *settings = &nvt->pass.settings.thermostat;
    const MdBath bath = bath_of(nvt, system, system->step);
    const int half = 2 * settings->chain.length;
    md_chain_report(&nvt->thermostat.chain, &settings->chain, &bath, nvt->outputs,
                    nvt->outputs + half);
    quantity->rows = 2 * half;
    quantity->values = nvt->outputs;
}

const MdFixStyle md_fix_nvt = {.syntax = {"nvt", sizeof(Nvt), md_nvt_arguments,
                                          md_nose_hoover_unsupported, .check = check,
                                          .takes_group = true},
                               .integrates = true,
                               .has_thermometer = true,
                               .state = {MD_INTO(Nvt, thermostat)},
                               .define = md_pass_fix_define,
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
