/* The pass over the atoms that fix nvt, npt and nph share. A step opens with a scaling of the
 * velocities, a half kick and the drift, and closes with a half kick and a scaling. One pass closes
 * a step, opens the next, or does both.
 *
 * The scalings follow from a few sums over all atoms and from the fix's state, which both stay in
 * device memory. So that one kernel can do it all, each of its teams works them out for itself:
 *
 *     PORT_TEAM(name, team, a) {
 *         const MdPassScratch scratch = md_pass_begin(team, &a->pass);
 *         PORT_TEAM_RANGE (team, once, 1) advance(scratch.state, scratch.scaling);
 *         md_pass_finish(team, &a->pass, &scratch, kind);
 *     }
 *
 * A fix is *plain* if it acts on all atoms and counts all their motion as heat, and if any barostat
 * dilates them alike along three axes. It then has a kernel that asks no questions of an atom, and
 * gets its sums from the force kernel. Any other fix finds them in a pass of its own (heat_sums.h).
 */
#ifndef MD_FIX_PASS_H
#define MD_FIX_PASS_H

#include "md/atoms/block.h"
#include "md/fix/heat_sums.h"
#include "md/fix/thermostat.h"
#include "portability/kernel.h"

/* The teams read the state while the first of them writes the next, so it is kept in several rows:
 * two for the odd and the even steps that are open, one for a step that is closed, and a copy of
 * the latest. */
enum { MD_STATE_CLOSED = 2, MD_STATE_LATEST, MD_STATE_ROWS };

enum { MD_PASS_LANES = 256 };

/* The kind of a pass, which is a constant in each kernel. One that does not select is plain. */
enum { MD_PASS_DILATES = 1, MD_PASS_SELECTS = 2 };

typedef struct {
    MdMotion motion;
    MdPartialSums sums; /* with no rows if the pass needs none */
    PortDoublesLean states;
    int state_length; /* in doubles */
    int from, to;     /* rows of the states */
    int teams;
    bool closes, opens;
    /* The rest are for a pass that selects. */
    MdThermal scaled;
    MdMembers dilated;
    MdFreedom freedom;
} MdPass;

/* What the pass does to each atom. A plain pass reads only the first of three factors. */
typedef struct {
    double closing, opening[3]; /* the factors for the velocities */
    /* The rest are for a pass that dilates. */
    double strain[3]; /* factors that come before the closing one */
    /* The dilation before the drift, and again after it. */
    double fixed_point[3], dilation[3];
    double limit[2]; /* of the displacement test, for the new box */
    bool halts;      /* the next step is not to be opened */
} MdScaling;

/* A macro, since its arguments may be numbers or vectors. */
#define MD_DILATE(x, fixed_point, factor) (((x) - (fixed_point)) * (factor) + (fixed_point))

typedef struct {
    PORT_SPAN(MdScaling) scaling;
    PORT_SPAN(double) state, warp_sums;
} MdPassScratch;

PORT_INLINE MdPassScratch md_pass_carve(PortScratch *scratch, const MdPass *pass) {
    MdPassScratch s;
    PORT_CARVE(scratch, s.scaling, "scaling", 1);
    PORT_CARVE(scratch, s.state, "state of a fix", pass->state_length);
    PORT_CARVE(scratch, s.warp_sums, "sums of warps",
               MD_PASS_LANES / PORT_LEAST_WARP * (pass->sums.count * pass->sums.slices + 1));
    return s;
}

/* --- The host's side. */

/* The fixes' structs start with this. Their `setup` gives it `advance`, which launches a pass that
 * closes the step `closed`, opens the next, or does both. */
typedef struct {
    MdNoseHoover settings;
    bool is_plain;
    MdStepFreedom freedom; /* the host's copy */
    MdHalfStepSums sums;
    PortDoubles states;
    int state_length;
    void (*advance)(MdFix *fix, MdSystem *system, int64_t closed, bool closes, bool opens);
} MdPassFix;

/* The hooks of such a fix. */
Status md_pass_fix_define(MdFix *fix, MdSystem *system);
void md_pass_fix_open(MdFix *fix, MdSystem *system);
void md_pass_fix_close(MdFix *fix, MdSystem *system);
void md_pass_fix_close_and_open(MdFix *fix, MdSystem *system);
void md_pass_fix_request(MdFix *fix, MdForceRequest *forces);
void md_pass_fix_release(MdFix *fix, MdSystem *system);

/* Whether the fix's group and its thermometer are those of a plain fix. */
bool md_pass_is_plain(const MdFix *fix);

/* Starts a run from this state, which is made of doubles. The closing passes will take the first
 * `sums` of half_step_sums.h if the fix is plain, and else of heat_sums.h. */
void md_pass_setup(MdPassFix *fix, MdSystem *system, const void *state, size_t bytes, int sums);

/* Copies the latest state to the host. */
void md_pass_fetch(const MdPassFix *fix, MdSystem *system, void *state);

/* Prepares a pass that closes the step `closed`, opens the next, or does both. Collective. */
MdPass md_pass_prepare(MdPassFix *self, int64_t closed, bool closes, bool opens);

/* For a pass that only opens: gives it the sums as the velocities are now. Those of the pressure's
 * thermometer follow, if that is another. Collective. */
void md_pass_measure_velocities(MdPassFix *self, MdSystem *system, MdPass *pass);

PortTeams md_pass_teams(const MdPass *pass, const PortExec *exec);

/* Tells the profile, if there is one, the cost of the pass that has just run. */
void md_pass_count(const MdPass *pass, PortExec *exec, bool dilates);

#ifdef PORT_TARGET

/* Loads the state, and has each warp add up its share of the rows of the sums. */
PORT_KERNEL_INLINE MdPassScratch md_pass_begin(PortTeam team, const MdPass *pass) {
    PortScratch memory = {team.scratch, 0};
    const MdPassScratch scratch = md_pass_carve(&memory, pass);
    const MdPartialSums *sums = &pass->sums;
    const int columns = sums->count * sums->slices;
    PORT_LANES (team, lane) {
        /* The last lanes take the state, since the first are the likeliest to have rows. */
        for (int k = team.lanes - 1 - lane; k < pass->state_length; k += team.lanes)
            PORT_ITEM(scratch.state, k) =
                PORT_AT(pass->states, pass->from * pass->state_length + k);
        for (int column = 0; column < columns; column++) {
            double sum = 0;
            for (int row = lane; row < sums->rows; row += team.lanes)
                sum += PORT_AT(sums->partial, row * columns + column);
            port_warp_sum(team, &PORT_ITEM(scratch.warp_sums, lane / PORT_WARP * columns + column),
                          sum, lane % PORT_WARP, PORT_WARP);
        }
    }
    port_team_barrier(team);
    return scratch;
}

/* The total of one of the sums. */
PORT_KERNEL_INLINE double md_pass_total(const MdPass *pass, const MdPassScratch *scratch,
                                        int which) {
    enum { WARPS = PORT_WIDE_TEAMS ? MD_PASS_LANES / PORT_WARP : 1 };
    const int slices = pass->sums.slices, columns = pass->sums.count * slices;
    double total = 0;
    for (int slice = slices - 1; slice >= 0; slice--) { /* in the order of md_sum_value */
        double sum = 0;
        PORT_UNROLL
        for (int warp = 0; warp < WARPS; warp++)
            sum += PORT_ITEM(scratch->warp_sums, warp * columns + which * slices + slice);
        total += sum;
    }
    return total;
}

/* The thermostat's half of closing a step, from the sums. Returns the factor for the velocities. */
PORT_KERNEL_INLINE double md_pass_close_thermostat(const MdPass *pass, const MdPassScratch *scratch,
                                                   int kind, MdThermostat *thermostat,
                                                   MdStepFreedom *freedom,
                                                   const MdChainSettings *settings,
                                                   const MdBath *bath) {
    if (!(kind & MD_PASS_SELECTS)) return md_thermostat_half_step(thermostat, settings, bath);
    freedom->closing = md_freedom_of(&pass->freedom, md_pass_total(pass, scratch, MD_HEAT_ATOMS));
    const MdBath counted = md_bath_with_freedom(*bath, *freedom);
    return md_thermostat_half_step(thermostat, settings, &counted);
}

PORT_KERNEL_INLINE double md_pass_open_thermostat(int kind, MdThermostat *thermostat,
                                                  MdStepFreedom *freedom,
                                                  const MdChainSettings *settings,
                                                  const MdBath *bath) {
    if (!(kind & MD_PASS_SELECTS)) return md_thermostat_half_step(thermostat, settings, bath);
    freedom->opening = freedom->closing;
    const MdBath counted = md_bath_with_freedom(*bath, *freedom);
    return md_thermostat_half_step(thermostat, settings, &counted);
}

PORT_KERNEL_INLINE void md_pass_move(const MdPass *pass, const MdScaling *scaling,
                                     const MdDisplacementTest *test, int kind, MdBlock block) {
    const MdMotion *motion = &pass->motion;
    const bool dilates = kind & MD_PASS_DILATES, selects = kind & MD_PASS_SELECTS;
    /* 1 for the atoms that move, those that dilate and the velocities that are scaled. */
    const PortVd one = port_vd_splat(1);
    const PortVd moves = selects ? md_block_members(&motion->members, block) : one;
    const PortVd follows = selects && dilates ? md_block_members(&pass->dilated, block) : one;
    PortVd scaled[3] = {one, one, one};
    if (selects && !md_block_any(moves) && !(dilates && md_block_any(follows))) return;
    if (selects) md_thermal_mask(&pass->scaled, motion->x, block, scaled);

    PortVd x[MD_MOVED_COLUMNS], v[3], kick[3];
    MD_BLOCK_LOAD(x, motion->x, block);
    MD_BLOCK_LOAD(v, motion->v, block);
    MD_BLOCK_LOAD(kick, motion->f, block);
    const MdOrigin origin = md_displacement_origin(test, block);
    const PortVd half_kick = md_motion_half_kicks(motion, block) * moves;
    MD_EACH_AXIS (d) kick[d] *= half_kick;
#define MD_FACTOR(mask, factor) (selects ? md_block_factor(mask, factor) : port_vd_splat(factor))

    if (pass->closes) {
        MD_EACH_AXIS (d) {
            v[d] += kick[d];
            if (dilates) v[d] *= MD_FACTOR(scaled[d], scaling->strain[selects ? d : 0]);
            v[d] =
                md_block_round(v[d] * MD_FACTOR(scaled[d], scaling->closing), sizeof(MdVelocity));
        }
    }
    md_closing_keep(&motion->closing, motion->f, block, x, v);

    if (pass->opens && !(dilates && scaling->halts)) {
        MD_EACH_AXIS (d) {
            const int own = selects && dilates ? d : 0;
            v[d] = md_block_round(v[d] * MD_FACTOR(scaled[d], scaling->opening[own]) + kick[d],
                                  sizeof(MdVelocity));
            const PortVd fixed_point = follows * (dilates ? scaling->fixed_point[d] : 0);
            const PortVd dilation = dilates ? MD_FACTOR(follows, scaling->dilation[own]) : one;
            if (dilates) x[d] = MD_DILATE(x[d], fixed_point, dilation);
            x[d] += motion->timestep * moves * v[d];
            if (dilates) x[d] = MD_DILATE(x[d], fixed_point, dilation);
            x[d] = md_block_round(x[d], sizeof(MdPosition));
        }
        md_displacement_check_some(test, block, origin, x, moves);
        MD_BLOCK_STORE(motion->x, block, x);
    }
    MD_BLOCK_STORE(motion->v, block, v);
#undef MD_FACTOR
}

/* Stores the state, and moves this team's share of the atoms. */
PORT_KERNEL_INLINE void md_pass_finish(PortTeam team, const MdPass *pass,
                                       const MdPassScratch *scratch, int kind) {
    port_team_barrier(team);
    PORT_TEAM_RANGE (team, k, team.index == 0 ? pass->state_length : 0)
        PORT_AT(pass->states, pass->to * pass->state_length + k) =
            PORT_AT(pass->states, MD_STATE_LATEST * pass->state_length + k) =
                PORT_ITEM(scratch->state, k);

    const MdScaling scaling = PORT_ITEM(scratch->scaling, 0);
    MdDisplacementTest test = pass->motion.test;
    for (int k = 0; k < 2 && kind & MD_PASS_DILATES; k++) test.limit[k] = scaling.limit[k];
    /* A GPU's teams take turns, and each of a CPU's takes one run of atoms. */
    const int64_t count = pass->motion.count;
    const int64_t share =
        PORT_WIDE_TEAMS ? team.lanes : port_round_up(count / pass->teams + 1, MD_BLOCK);
    const int64_t first = team.index * share;
    const int64_t end = PORT_WIDE_TEAMS ? count : port_least(first + share, count);
    const int step = PORT_WIDE_TEAMS ? pass->teams * team.lanes : MD_BLOCK;
    PORT_LANES (team, lane) {
        PORT_NO_UNROLL
        for (int64_t index = first + lane; index < end; index += step)
            MD_WITH_BLOCK(md_motion_atom(&pass->motion, index), end, md_pass_move, pass, &scaling,
                          &test, kind);
    }
}

#endif

#endif
