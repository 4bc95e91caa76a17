#include "md/fix/pass.h"

#include "comm/exchange.h"
#include "md/compute/thermo.h"
#include "portability/profile.h"

typedef struct {
    MdMotion motion;
    const double *scale; /* as in MdHalfStepSums */
    MdColumnsLean tally;
    bool has_virial;
} MdPassMeasureArgs;

/* Finds the sums of half_step_sums.h where the force kernel has not. */
PORT_DECLARE_REDUCE(md_pass_measure, MdPassMeasureArgs, MdHalfStepTotals);

#ifdef PORT_TARGET

PORT_SUM(md_pass_measure, i, a, totals) {
    const MdMotion *motion = &a->motion;
    const int type = md_motion_mass_type(motion, i);
    const double scale = a->scale ? *a->scale : 1;
    double square = 0;
    PORT_UNROLL
    for (int k = 0; k < 3; k++) {
        const double v =
            ((double)PORT_AT(motion->v, i, k) + md_motion_kick(motion, i, type, k)) * scale;
        square += v * v;
    }
    md_sum_add(&totals->sum[MD_SUM_MVV], PORT_AT(motion->mass, type) * square, motion->exact);
    if (a->has_virial)
        md_sum_add(&totals->sum[MD_SUM_VIRIAL], PORT_AT(a->tally, i, MD_TALLY_VIRIAL),
                   motion->exact);
}

#else

bool md_pass_is_plain(const MdFix *fix) {
    return fix->group == MD_ALL && md_thermometer_is_plain(fix->thermometer) &&
           !fix->thermometer->is_dynamic;
}

void md_pass_setup(MdPassFix *fix, MdSystem *system, const void *state, size_t bytes, int sums) {
    const int64_t length = fix->state_length = (int)(bytes / sizeof(double));
    PORT_RESERVE(system->exec, &fix->states, "states of a fix", MD_STATE_ROWS * length);
    PORT_RESERVE(system->exec, &fix->sums.memory, "partial sums",
                 fix->is_plain ? MD_MAX_SUM_COLUMNS : 2 * MD_HEAT_SUMS * MD_SUM_SLICES);
    for (int row = MD_STATE_CLOSED; row <= MD_STATE_LATEST; row++)
        port_copy_bytes(system->exec, PORT_ADDRESS(fix->states, row * length), state, bytes);
    fix->sums.table.count = sums;
    fix->sums.are_current = false;
}

/* A state from a restart file has an energy before the first run, which needs the freedom. */
Status md_pass_fix_define(MdFix *fix, MdSystem *system) {
    MdThermometer own = md_thermometer_of(fix->style->has_barometer ? MD_ALL : fix->group);
    md_thermometer_count(&own, system);
    const MdFreedom freedom = md_thermometer_freedom(&own, system);
    const double count = md_freedom_of(&freedom, 0);
    ((MdPassFix *)fix)->freedom = (MdStepFreedom){count, count};
    return STATUS_OK;
}

void md_pass_fix_open(MdFix *fix, MdSystem *system) {
    ((MdPassFix *)fix)->advance(fix, system, system->step - 1, false, true);
}

void md_pass_fix_close(MdFix *fix, MdSystem *system) {
    ((MdPassFix *)fix)->advance(fix, system, system->step, true, false);
}

void md_pass_fix_close_and_open(MdFix *fix, MdSystem *system) {
    ((MdPassFix *)fix)->advance(fix, system, system->step, true, true);
}

void md_pass_fix_request(MdFix *fix, MdForceRequest *forces) {
    MdPassFix *self = (MdPassFix *)fix;
    if (self->is_plain) forces->sums = &self->sums;
}

void md_pass_fix_release(MdFix *fix, MdSystem *system) {
    (void)system;
    PORT_DESTROY(&((MdPassFix *)fix)->states);
    PORT_DESTROY(&((MdPassFix *)fix)->sums.memory);
}

void md_pass_fetch(const MdPassFix *fix, MdSystem *system, void *state) {
    const int64_t length = fix->state_length;
    port_copy_bytes(system->exec, state, PORT_ADDRESS(fix->states, MD_STATE_LATEST * length),
                    (size_t)length * sizeof(double));
}

/* The table of so many totals of heat_sums.h. */
static MdPartialSums heat_table(const MdPassFix *fix, const MdSystem *system, int count) {
    return (MdPartialSums){fix->sums.memory.lean, 1, count, md_heat_slices(system)};
}

/* A rank on its own leaves the force kernel's rows for the pass to add up. */
static MdPartialSums plain_sums(MdHalfStepSums *sums, MdSystem *system) {
    const int count = sums->table.count;
    const bool has_rows = sums->are_current;
    sums->are_current = false;
    if (!has_rows) {
        const MdPassMeasureArgs args = {md_motion_of(system, MD_ALL), sums->scale,
                                        system->tally.lean, count > MD_SUM_VIRIAL};
        md_pass_measure_into(system->exec, system->atoms.count, &args, sums->memory.any.data);
        md_motion_total(system, sums->memory.data, count);
    } else if (!comm_has_peers(system->comm)) {
        return sums->table;
    } else if (!sums->are_total) {
        md_half_step_sums_total(sums, system);
    }
    return (MdPartialSums){sums->memory.lean, 1, count, MD_SUM_SLICES};
}

static MdPartialSums closing_sums(MdPassFix *self, MdSystem *system) {
    const MdFix *fix = &self->settings.fix;
    if (self->is_plain) return plain_sums(&self->sums, system);
    const MdHeatRequest request = {fix->thermometer, self->sums.table.count, .closes = true,
                                   .strain = self->sums.scale};
    md_heat_sum(fix, system, &request, self->sums.memory.data);
    return heat_table(self, system, request.count);
}

MdPass md_pass_prepare(MdPassFix *self, int64_t closed, bool closes, bool opens) {
    const MdFix *fix = &self->settings.fix;
    MdSystem *system = fix->neighbor->system;
    const PortExec *exec = system->exec;
    /* One round of teams fills the hardware, and none is without a good share of atoms. */
    const int64_t most_teams = exec->wide_teams ? 4 * exec->cores : exec->cores;
    const int64_t teams = (system->atoms.count - 1) / (exec->wide_teams ? MD_PASS_LANES : 1024) + 1;
    MdPass pass = {
        .motion = md_motion_of(system, fix->group),
        .states = self->states.lean,
        .state_length = self->state_length,
        .from = closes ? (int)(closed % 2) : MD_STATE_CLOSED,
        .to = opens ? (int)((closed + 1) % 2) : MD_STATE_CLOSED,
        .teams = (int)(exec->wide_teams || teams == 1 ? port_least(teams, most_teams) : most_teams),
        .closes = closes,
        .opens = opens,
        .scaled = md_thermometer_thermal(fix->thermometer, system, fix->group),
        .dilated = md_members_of(&system->atoms, self->settings.barostat.dilated),
        .freedom = md_thermometer_freedom(fix->thermometer, system)};
    if (closes) pass.sums = closing_sums(self, system);
    if (opens) pass.motion.test = md_neighbor_test_for(fix->neighbor, closed + 1);
    return pass;
}

void md_pass_measure_velocities(MdPassFix *self, MdSystem *system, MdPass *pass) {
    const MdFix *fix = &self->settings.fix;
    double *sums = self->sums.memory.data;
    if (self->is_plain) {
        md_thermo_sum_mvv(system, (MdSum *)sums);
        md_motion_total(system, sums, 1);
        pass->sums = (MdPartialSums){self->sums.memory.lean, 1, 1, MD_SUM_SLICES};
        return;
    }
    const MdThermometer *both[2] = {fix->thermometer, fix->pressure_thermometer};
    const int count = both[0] == both[1] ? 1 : 2;
    for (int k = 0; k < count; k++, sums += (ptrdiff_t)MD_HEAT_SUMS * md_heat_slices(system))
        md_heat_sum(fix, system, &(MdHeatRequest){both[k], .count = MD_HEAT_SUMS}, sums);
    pass->sums = heat_table(self, system, count * MD_HEAT_SUMS);
}

PortTeams md_pass_teams(const MdPass *pass, const PortExec *exec) {
    PortScratch scratch = {NULL, 0};
    md_pass_carve(&scratch, pass);
    return (PortTeams){pass->teams, exec->wide_teams ? MD_PASS_LANES : 1, scratch.bytes};
}

/* For each atom, md_pass_move reads a force, and reads and writes a velocity. If it opens a step,
 * it also reads and writes a position, and reads an origin for each test. Before
 * that, every team adds up the rows of the sums. */
void md_pass_count(const MdPass *pass, PortExec *exec, bool dilates) {
    if (!exec->is_profiled) return;
    const int tests = pass->motion.test.count;
    const int flops =
        3 + pass->closes * (dilates ? 9 : 6) + pass->opens * (dilates ? 30 : 12) + 9 * tests;
    const size_t bytes = 3 * sizeof(MdForce) + 6 * sizeof(MdVelocity) +
                         pass->opens * (8 * sizeof(MdPosition)) +
                         (size_t)tests * 3 * sizeof(double);
    const double atoms = pass->motion.count;
    const double sums =
        (double)pass->teams * pass->sums.rows * pass->sums.count * pass->sums.slices;
    port_profile_count(exec, (PortCost){atoms * flops + sums, atoms * (double)bytes, false});
}

#endif
