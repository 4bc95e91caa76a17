/* fix nvt: constant temperature. A step is velocity Verlet between two half steps of a Nose-Hoover
 * chain (chain.h), each of which scales the velocities. With u the velocity of the chain's first
 * link,
 *
 *     x' = v,    v' = f / m - u v
 *
 * The chain lives in device memory, so between outputs one rank never waits for its device. */
#include "md/fix/thermostat.h"
#include "portability/kernel.h"

/* What the kernels hand to one another. */
typedef struct {
    MdThermostat thermostat;
    MdSum measured; /* m v^2 */
    double closing_scale, opening_scale;
} MdNvtShared;

PORT_VIEW(MdNvtSharedView, MdNvtShared, 1, PORT_LAYOUT_RIGHT, 0);

/* A step opens with a scaling, a half kick and the drift, and closes with a half kick and a
 * scaling. One pass over the atoms closes a step, opens the next, or does both. */
typedef struct {
    MdMotion motion;
    MdNvtShared *shared;
    bool closes, opens;
    int64_t count;
} MdNvtMoveArgs;

typedef struct {
    MdNvtShared *shared;
    bool closes, opens;
    MdChainSettings settings;
    MdBath closing_bath, opening_bath;
    double mvv2e;
} MdNvtChainArgs;

typedef struct {
    PortDoubles twice_kinetic;
    bool exact;
} MdNvtGatherArgs;

/* m v^2 as the closing kick will leave it. */
PORT_DECLARE_REDUCE(md_nvt_measure, MdMotion, MdSum);
/* The same sum, of terms that the force kernel has stored. */
PORT_DECLARE_REDUCE(md_nvt_gather, MdNvtGatherArgs, MdSum);
/* For one index. */
PORT_DECLARE_FOR(md_nvt_advance_chain, MdNvtChainArgs);
PORT_DECLARE_FOR(md_nvt_move, MdNvtMoveArgs);

#ifdef PORT_TARGET

PORT_SUM(md_nvt_measure, i, a, sum) {
    const int type = md_motion_mass_type(a, i);
    double square = 0;
    PORT_UNROLL
    for (int k = 0; k < 3; k++) {
        const double v = (double)PORT_AT(a->v, i, k) + md_motion_kick(a, i, type, k);
        square += v * v;
    }
    md_sum_add(sum, PORT_AT(a->mass, type) * square, a->exact);
}

PORT_SUM(md_nvt_gather, i, a, sum) {
    md_sum_add(sum, PORT_AT(a->twice_kinetic, i), a->exact);
}

PORT_FOR(md_nvt_advance_chain, i, a) {
    MdNvtShared *shared = a->shared + i;
    MdThermostat thermostat = shared->thermostat;
    if (a->closes) {
        thermostat.kinetic_energy = a->mvv2e / 2 * md_sum_value(&shared->measured);
        shared->closing_scale =
            md_thermostat_half_step(&thermostat, &a->settings, &a->closing_bath);
    }
    if (a->opens)
        shared->opening_scale =
            md_thermostat_half_step(&thermostat, &a->settings, &a->opening_bath);
    shared->thermostat = thermostat;
}

/* A GPU takes the atoms in reverse. Its cache still holds the last atoms from the force kernel, and
 * will then hold the first ones for the next. */
PORT_FOR(md_nvt_move, index, a) {
    const int64_t i = PORT_WIDE_TEAMS ? a->count - 1 - index : index;
    const MdMotion *motion = &a->motion;
    const double closing_scale = a->shared->closing_scale, opening_scale = a->shared->opening_scale;
    MdMovingAtom atom = md_motion_load(motion, i);
    PORT_UNROLL
    for (int k = 0; k < 3; k++) {
        if (a->closes) atom.v[k] = (MdVelocity)((atom.v[k] + atom.kick[k]) * closing_scale);
        if (a->opens) atom.v[k] = (MdVelocity)(atom.v[k] * opening_scale + atom.kick[k]);
        atom.x[k] += motion->timestep * atom.v[k];
    }
    md_motion_store(motion, i, &atom, a->opens);
}

#else

typedef struct {
    MdNoseHoover settings;
    MdThermostat thermostat; /* the host's copy, which is current after a whole step */
    MdNvtSharedView shared;
    PortDoubles twice_kinetic;
    double outputs[4 * MD_MAX_CHAIN];
} Nvt;

static Status check(void *self) {
    if (((Nvt *)self)->settings.barostat.chain.period == 0) return STATUS_OK;
    return BAD_INPUT("'iso' needs the style npt");
}

static Status setup(MdFix *fix, MdSystem *system) {
    Nvt *nvt = (Nvt *)fix;
    TRY(md_thermostat_setup(&nvt->thermostat, system));
    PORT_RESERVE(system->exec, &nvt->shared, "thermostat", 1);
    port_copy_bytes(system->exec, &nvt->shared.data->thermostat, &nvt->thermostat,
                    sizeof nvt->thermostat);
    return STATUS_OK;
}

/* Ends the step `closed`, starts the one after it, or does both. */
static void advance(Nvt *nvt, MdSystem *system, int64_t closed, bool closes, bool opens) {
    const MdThermostatSettings *settings = &nvt->settings.thermostat;
    MdNvtShared *shared = nvt->shared.data;
    const MdNvtMoveArgs move = {md_motion_of(system), shared, closes, opens, system->atoms.count};
    const MdNvtChainArgs chain = {.shared = shared,
                                  .closes = closes,
                                  .opens = opens,
                                  .settings = settings->chain,
                                  .closing_bath = md_thermostat_bath(settings, system, closed),
                                  .opening_bath = md_thermostat_bath(settings, system, closed + 1),
                                  .mvv2e = system->units.mvv2e};
    if (closes) md_motion_total(system, &shared->measured, 1);
    md_nvt_advance_chain(system->exec, 1, &chain);
    md_nvt_move(system->exec, system->atoms.count, &move);
}

static void initial_integrate(MdFix *fix, MdSystem *system) {
    advance((Nvt *)fix, system, system->step - 1, false, true);
}

static void final_integrate(MdFix *fix, MdSystem *system) {
    Nvt *nvt = (Nvt *)fix;
    const MdMotion motion = md_motion_of(system);
    md_nvt_measure_into(system->exec, system->atoms.count, &motion, &nvt->shared.data->measured);
    advance(nvt, system, system->step, true, false);
    port_copy_bytes(system->exec, &nvt->thermostat, &nvt->shared.data->thermostat,
                    sizeof nvt->thermostat);
}

static void request(MdFix *fix, MdSystem *system, MdForceRequest *forces) {
    Nvt *nvt = (Nvt *)fix;
    PORT_RESERVE(system->exec, &nvt->twice_kinetic, "m v^2", system->atoms.count + 1);
    forces->twice_kinetic = nvt->twice_kinetic;
}

static void fused_pass(MdFix *fix, MdSystem *system) {
    Nvt *nvt = (Nvt *)fix;
    const MdNvtGatherArgs args = {nvt->twice_kinetic, md_system_is_exact(system)};
    md_nvt_gather_into(system->exec, system->atoms.count, &args, &nvt->shared.data->measured);
    advance(nvt, system, system->step, true, true);
}

static double energy(const MdFix *fix, const MdSystem *system) {
    const Nvt *nvt = (const Nvt *)fix;
    return md_thermostat_energy(&nvt->thermostat, &nvt->settings.thermostat, system);
}

static void output(MdFix *fix, const MdSystem *system, MdQuantity *quantity) {
    Nvt *nvt = (Nvt *)fix;
    const MdThermostatSettings *settings = &nvt->settings.thermostat;
    const MdBath bath = md_thermostat_bath(settings, system, system->step);
    const int half = 2 * settings->chain.length;
    md_chain_report(&nvt->thermostat.chain, &settings->chain, &bath, nvt->outputs,
                    nvt->outputs + half);
    quantity->rows = 2 * half;
    quantity->values = nvt->outputs;
}

static void release(MdFix *fix) {
    PORT_DESTROY(&((Nvt *)fix)->shared);
    PORT_DESTROY(&((Nvt *)fix)->twice_kinetic);
}

const MdFixStyle md_fix_nvt = {
    .syntax = {"nvt", sizeof(Nvt), md_nvt_arguments, md_nose_hoover_unsupported, check},
    .integrates = true,
    .state = {MD_INTO(Nvt, thermostat)},
    .setup = setup,
    .initial_integrate = initial_integrate,
    .final_integrate = final_integrate,
    .energy = energy,
    .output = output,
    .release = release,
    .request = request,
    .fused_pass = fused_pass};

#endif
