#include "md/fixes/nvt.h"

#include "base/memory.h"

#include <stdlib.h>

typedef struct {
    MdFix fix;
    MdThermostatSettings settings;
    MdThermostat thermostat; /* the host's copy, current after a whole step */
    MdNvtSharedView shared;
} Nvt;

static Status setup(MdFix *fix, MdSystem *system) {
    Nvt *nvt = (Nvt *)fix;
    TRY(md_thermostat_setup(&nvt->thermostat, system));
    PORT_RESERVE(system->exec, &nvt->shared, "thermostat", 1);
    port_copy_bytes(system->exec, &nvt->shared.data->thermostat, &nvt->thermostat,
                    sizeof nvt->thermostat);
    return STATUS_OK;
}

static void advance(Nvt *nvt, MdSystem *system, bool closes, bool opens) {
    MdNvtShared *shared = nvt->shared.data;
    const MdNvtMoveArgs move = {md_motion_of(system), shared, closes, opens, system->atoms.count};
    const int64_t closed_step = opens ? system->step - 1 : system->step;
    const MdNvtChainArgs chain = {
        .shared = shared,
        .closes = closes,
        .opens = opens,
        .settings = nvt->settings.chain,
        .closing_bath = md_thermostat_bath(&nvt->settings, system, closed_step),
        .opening_bath = md_thermostat_bath(&nvt->settings, system, closed_step + 1),
        .mvv2e = system->units.mvv2e};
    if (closes) {
        const MdNvtGatherArgs gather = {system->mvv, move.motion.exact};
        if (system->has_mvv)
            md_nvt_gather_into(system->exec, move.count, &gather, &shared->measured);
        else
            md_nvt_measure_into(system->exec, move.count, &move.motion, &shared->measured);
        md_motion_total(system, &shared->measured, 1);
    }
    md_nvt_advance_chain(system->exec, 1, &chain);
    md_nvt_move(system->exec, system->atoms.count, &move);
}

static void initial_integrate(MdFix *fix, MdSystem *system) {
    advance((Nvt *)fix, system, false, true);
}

static void final_integrate(MdFix *fix, MdSystem *system) {
    Nvt *nvt = (Nvt *)fix;
    advance(nvt, system, true, false);
    port_copy_bytes(system->exec, &nvt->thermostat, &nvt->shared.data->thermostat,
                    sizeof nvt->thermostat);
}

static void join_steps(MdFix *fix, MdSystem *system) {
    advance((Nvt *)fix, system, true, true);
}

static double energy(const MdFix *fix, const MdSystem *system) {
    const Nvt *nvt = (const Nvt *)fix;
    return md_thermostat_energy(&nvt->thermostat, &nvt->settings, system);
}

static int vector(const MdFix *fix, const MdSystem *system, double values[MD_MAX_FIX_VALUES]) {
    const Nvt *nvt = (const Nvt *)fix;
    const MdBath bath = md_thermostat_bath(&nvt->settings, system, system->step);
    const int half = 2 * nvt->settings.chain.length;
    md_chain_report(&nvt->thermostat.chain, &nvt->settings.chain, &bath, values, values + half);
    return 2 * half;
}

static void destroy(MdFix *fix, MdSystem *system) {
    (void)system;
    PORT_DESTROY(&((Nvt *)fix)->shared);
    free(fix);
}

static const MdFixStyle nvt_style = {.name = "nvt",
                                     .integrates = true,
                                     .joins_with_mvv = true,
                                     .setup = setup,
                                     .initial_integrate = initial_integrate,
                                     .final_integrate = final_integrate,
                                     .join_steps = join_steps,
                                     .vector = vector,
                                     .energy = energy,
                                     .destroy = destroy};

MdFix *md_fix_nvt_create(const MdThermostatSettings *settings) {
    Nvt *nvt = BASE_NEW(Nvt, 1);
    nvt->settings = *settings;
    nvt->fix = (MdFix){.style = &nvt_style,
                       .state = (double *)&nvt->thermostat,
                       .state_count = sizeof nvt->thermostat / sizeof(double)};
    return &nvt->fix;
}
