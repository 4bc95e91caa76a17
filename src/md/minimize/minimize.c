/* A minimisation is a series of rounds, each with one force evaluation:
 *
 *     turn      set the direction, if a new line starts
 *     move      shift the atoms to the line's next trial, and test their displacements
 *     forces    of the pairs, after a rebuild if that test calls for one; then of the fixes
 *     sum       the energy and the products of the forces
 *     decide    on the next trial, the next line or a stop
 *
 * Atoms move by increments, so a rebuild may wrap and reorder them at any point. */
#include "md/minimize/minimize.h"

#include "base/clock.h"
#include "md/compute/thermo.h"
#include "md/step/run.h"

#include <float.h>

typedef struct {
    MdMinimizerState *state;
    MdPositionsLean x;
    MdForcesLean f;
    MdColumnsLean direction, start_force, tally;
    double tail_energy; /* for each atom */
} MdRoundArgs;

typedef struct {
    MdRoundArgs round;
    MdDisplacementTest test;
    int count; /* of atoms */
} MdMoveArgs;

typedef struct {
    MdMinimizerState *state;
    int64_t iterations;  /* after which the host wants to see the atoms */
    int64_t next_ticket; /* that of the next round */
} MdDecideArgs;

typedef struct {
    MdMinimizerState *state;
    const MdSum *energy; /* of one fix */
    bool is_first;
} MdFixEnergyArgs;

PORT_DECLARE_REDUCE(md_minimizer_turn, MdRoundArgs, double);
PORT_DECLARE_FOR(md_minimizer_move, MdMoveArgs);
PORT_DECLARE_FOR(md_minimizer_add_fix_energy, MdFixEnergyArgs);
PORT_DECLARE_REDUCE(md_minimizer_sum, MdRoundArgs, MdDescentSums);
PORT_DECLARE_FOR(md_minimizer_decide, MdDecideArgs);

#ifdef PORT_TARGET

PORT_MAX(md_minimizer_turn, i, a, largest_h) {
    const bool turns = md_descent_turns(&a->state->descent);
    const double beta = a->state->descent.beta;
    for (int k = 0; k < 3; k++) {
        double h = PORT_AT(a->direction, i, k);
        if (turns) {
            const double f = (double)PORT_AT(a->f, i, k);
            PORT_AT(a->direction, i, k) = h = f + beta * h;
            PORT_AT(a->start_force, i, k) = f;
        }
        *largest_h = fmax(*largest_h, fabs(h));
    }
}

PORT_KERNEL_INLINE void move_block(const MdMoveArgs *a, MdBlock block) {
    const MdRoundArgs *round = &a->round;
    const MdLineSearch *line = &round->state->descent.line;
    const double change = md_line_trial(line) - line->here.alpha;
    const MdOrigin origin = md_displacement_origin(&a->test, block);
    for (int64_t i = block.first; i < block.first + block.count; i++) {
        MD_EACH_AXIS (d)
            PORT_AT(round->x, i, d) += (MdPosition)(change * PORT_AT(round->direction, i, d));
    }
    PortVd x[MD_MOVED_COLUMNS];
    MD_BLOCK_LOAD(x, round->x, block);
    md_displacement_check(&a->test, block, origin, x);
}

PORT_FOR(md_minimizer_move, i, a) {
    MD_AT_BLOCK(i, a->count, move_block, a);
}

PORT_FOR(md_minimizer_add_fix_energy, i, a) {
    a->state->fix_energy = (a->is_first ? 0 : a->state->fix_energy) + md_sum_value(a->energy);
}

PORT_KERNEL_INLINE MdDescentSums no_sums(void) {
    const MdDescentSums sums = {0, 0, 0, 0, 0, 0, 0};
    return sums;
}

PORT_KERNEL_INLINE void join_sums(MdDescentSums *sums, const MdDescentSums *other) {
    sums->energy += other->energy;
    sums->f_f += other->f_f;
    sums->f_g += other->f_g;
    sums->f_h += other->f_h;
    sums->check += other->check;
    sums->largest_atom = fmax(sums->largest_atom, other->largest_atom);
    sums->largest_f = fmax(sums->largest_f, other->largest_f);
}

PORT_REDUCE(md_minimizer_sum, no_sums, join_sums, i, a, sums) {
    MdDescentSums atom = no_sums();
    atom.energy = PORT_AT(a->tally, i, MD_TALLY_ENERGY) + a->tail_energy;
    if (i == 0) atom.energy += a->state->fix_energy;
    atom.check = PORT_AT(a->tally, i, MD_TALLY_VIRIAL);
    for (int k = 0; k < 3; k++) {
        const double f = (double)PORT_AT(a->f, i, k);
        atom.f_f += f * f;
        atom.f_g += f * PORT_AT(a->start_force, i, k);
        atom.f_h += f * PORT_AT(a->direction, i, k);
        atom.check += f;
        atom.largest_f = fmax(atom.largest_f, fabs(f));
    }
    atom.largest_atom = atom.f_f;
    join_sums(sums, &atom);
}

/* It works on a copy, so that a GPU waits for all its loads at once. */
PORT_FOR(md_minimizer_decide, i, a) {
    MdDescent descent = a->state->descent;
    const int64_t before = descent.iterations;
    md_descent_visit(&descent, a->state->sums);
    a->state->descent = descent;
    if (descent.stop || (descent.iterations > before && descent.iterations >= a->iterations))
        a->state->alarm = a->next_ticket;
}

#else

static MdRoundArgs round_args(const MdMinimizer *minimizer) {
    const MdSystem *system = minimizer->simulation->system;
    const double tail_energy = system->tail_energy / md_system_volume(system);
    return (MdRoundArgs){.state = minimizer->state.data,
                         .x = system->atoms.x.lean,
                         .f = system->atoms.f.lean,
                         .direction = minimizer->direction->values.lean,
                         .start_force = minimizer->start_force->values.lean,
                         .tally = system->tally.lean,
                         .tail_energy = tail_energy / (double)system->atoms.total};
}

/* Gives the kernels the host's state, and resets the alarm. */
static void upload(const MdMinimizer *minimizer) {
    const MdMinimizerState state = {minimizer->descent, .alarm = INT64_MAX};
    port_copy_bytes(minimizer->simulation->system->exec, minimizer->state.data, &state,
                    sizeof state);
}

static MdMinimizerState download(const MdMinimizer *minimizer) {
    MdMinimizerState state;
    port_copy_bytes(minimizer->simulation->system->exec, &state, minimizer->state.data,
                    sizeof state);
    return state;
}

/* The ticket of a round's forces and of what follows them. It is also the alarm that the round's
 * displacement check raises. The turn and the move have the ticket before it. */
static int64_t ticket_of(int64_t round) {
    return md_alarm_at(round, MD_DUE_REBUILD);
}

/* Also leaves this rank's largest_h in the kernels' state. */
static void turn(const MdMinimizer *minimizer) {
    MdSystem *system = minimizer->simulation->system;
    const MdRoundArgs args = round_args(minimizer);
    md_minimizer_turn_into(system->exec, system->atoms.count, &args,
                           &args.state->descent.line.largest_h);
}

static void move_atoms(const MdMinimizer *minimizer, int64_t round) {
    MdSystem *system = minimizer->simulation->system;
    MdDisplacement *check = &minimizer->simulation->neighbor->displacement;
    MdMoveArgs args = {round_args(minimizer), md_displacement_test_for(check, round, true),
                       system->atoms.count};
    args.test.alarm = &minimizer->state.data->alarm;
    md_minimizer_move(system->exec, system->atoms.count, &args);
}

static void collect_fix_energy(const MdMinimizer *minimizer) {
    MdSystem *system = minimizer->simulation->system;
    MdFixEnergyArgs args = {minimizer->state.data, .is_first = true};
    for (MdFix *fix = minimizer->simulation->fixes; fix; fix = fix->next) {
        if (!fix->adds_energy) continue;
        args.energy = md_fix_sums(fix, system);
        md_minimizer_add_fix_energy(system->exec, 1, &args);
        args.is_first = false;
    }
}

static Status compute_forces(const MdMinimizer *minimizer) {
    MdSimulation *simulation = minimizer->simulation;
    md_force_compute(simulation->pair, simulation->neighbor,
                     (MdForceRequest){.tally = minimizer->descent.settings.tally});
    for (MdFix *fix = simulation->fixes; fix; fix = fix->next)
        if (fix->style->acts_in_minimize) TRY(md_fix_post_force(fix, simulation->system));
    collect_fix_energy(minimizer);
    return STATUS_OK;
}

static Status set_up_fixes(MdSimulation *simulation) {
    for (MdFix *fix = simulation->fixes; fix; fix = fix->next)
        if (fix->style->acts_in_minimize)
            TRY(md_fix_setup(fix, simulation->neighbor, simulation->computes));
    return STATUS_OK;
}

/* Sets the clock to the step of the iteration that is under way, which errors name. */
static void enter_step(const MdMinimizer *minimizer) {
    MdSystem *system = minimizer->simulation->system;
    system->step = system->run_first + minimizer->descent.iterations + 1;
}

static Status rebuild(const MdMinimizer *minimizer) {
    enter_step(minimizer);
    return md_neighbor_rebuild(minimizer->simulation->neighbor);
}

/* --- Rounds that the host decides. Ranks with different hardware then still decide alike. */

/* The maxima stay this rank's own, unless a criterion needs them. */
static Status sum_over_ranks(MdMinimizer *minimizer, MdDescentSums *total) {
    MdSystem *system = minimizer->simulation->system;
    const MdRoundArgs args = round_args(minimizer);
    const MdDescentSums own = md_minimizer_sum(system->exec, system->atoms.count, &args);
    double sums[] = {own.energy, own.f_f, own.f_g, own.f_h, own.check};
    double largest[] = {own.largest_atom, own.largest_f};
    comm_reduce_doubles(system->comm, COMM_SUM, sums, 5);
    if (minimizer->descent.settings.norm != MD_NORM_TWO)
        comm_reduce_doubles(system->comm, COMM_MAX, largest, 2);
    *total = (MdDescentSums){sums[0], sums[1], sums[2], sums[3], sums[4], largest[0], largest[1]};
    return md_strain_add_sums(&minimizer->strain, system, total,
                              &minimizer->descent.unweighted_f_f);
}

static void turn_on_all_ranks(MdMinimizer *minimizer) {
    double *largest_h = &minimizer->descent.line.largest_h;
    upload(minimizer);
    turn(minimizer);
    *largest_h = download(minimizer).descent.line.largest_h;
    comm_reduce_doubles(minimizer->simulation->system->comm, COMM_MAX, largest_h, 1);
    md_strain_turn(&minimizer->strain, minimizer->simulation->system, &minimizer->descent);
}

static Status take_round(MdMinimizer *minimizer) {
    MdSystem *system = minimizer->simulation->system;
    if (md_descent_turns(&minimizer->descent)) turn_on_all_ranks(minimizer);
    enter_step(minimizer);
    md_strain_move(&minimizer->strain, system, &minimizer->descent.line,
                   minimizer->direction->values);
    upload(minimizer);
    move_atoms(minimizer, 1);
    int64_t alarm = download(minimizer).alarm;
    comm_reduce_longs(system->comm, COMM_MIN, &alarm, 1);
    if (alarm == INT64_MAX)
        md_halo_start(minimizer->simulation->neighbor->halo, system->atoms.x);
    else
        TRY(rebuild(minimizer));
    TRY(compute_forces(minimizer));
    port_timer_switch(system->timer, MD_PHASE_OTHER);
    MdDescentSums sums;
    TRY(sum_over_ranks(minimizer, &sums));
    md_descent_visit(&minimizer->descent, sums);
    return STATUS_OK;
}

static Status take_iteration(MdMinimizer *minimizer) {
    MdDescent *descent = &minimizer->descent;
    const int64_t before = descent->iterations;
    while (!descent->stop && descent->iterations == before) TRY(take_round(minimizer));
    if (!md_strain_reset(&minimizer->strain, minimizer->simulation->system, descent))
        return STATUS_OK;
    MdDescentSums sums;
    TRY(sum_over_ranks(minimizer, &sums));
    md_descent_start_over(descent, sums);
    return STATUS_OK;
}

/* --- Rounds that a GPU decides. They are all the same launches, so the host can stay a round ahead
 * without knowing how they turn out. When the host is needed, a kernel shuts the gate on the later
 * ones. Launching changes nothing on the host, so it has nothing to take back. */

static bool can_run_ahead(const MdMinimizer *minimizer) {
    const MdSimulation *simulation = minimizer->simulation;
    const MdSystem *system = simulation->system;
    if (minimizer->strain.relax) return false;
    /* The host does not know which step a round belongs to. */
    for (const MdFix *fix = simulation->fixes; fix; fix = fix->next)
        if (fix->style->acts_in_minimize && fix->style->post_force &&
            (!fix->style->can_run_ahead || md_fix_has_variables(fix) || fix->every > 1))
            return false;
    return system->exec->wide_teams && system->options.engine->has_epilogue &&
           !md_neighbor_has_ghosts(simulation->neighbor);
}

static void launch_move(const MdMinimizer *minimizer, int64_t round) {
    PortExec *exec = minimizer->simulation->system->exec;
    port_exec_gate(exec, &minimizer->state.data->alarm, ticket_of(round) - 1);
    turn(minimizer);
    move_atoms(minimizer, round);
}

static void launch_evaluation(const MdMinimizer *minimizer, int64_t round, int64_t iterations) {
    MdSystem *system = minimizer->simulation->system;
    MdMinimizerState *state = minimizer->state.data;
    port_exec_gate(system->exec, &state->alarm, ticket_of(round));
    system->is_ahead = true;
    base_status_destroy(compute_forces(minimizer)); /* only a variable can fail */
    system->is_ahead = false;
    const MdRoundArgs args = round_args(minimizer);
    md_minimizer_sum_into(system->exec, system->atoms.count, &args, &state->sums);
    md_minimizer_decide(system->exec, 1, &(MdDecideArgs){state, iterations, ticket_of(round) + 1});
}

/* Launches rounds until the gate is shut, and returns whether that was for a rebuild. With
 * `has_moved`, the first round lacks only its evaluation. */
static bool launch_rounds(MdMinimizer *minimizer, bool has_moved, int64_t iterations,
                          double deadline) {
    PortExec *exec = minimizer->simulation->system->exec;
    upload(minimizer);
    int64_t alarm = INT64_MAX;
    for (int64_t round = 1; alarm == INT64_MAX; round++) {
        if (round > 1 || !has_moved) launch_move(minimizer, round);
        launch_evaluation(minimizer, round, base_clock_seconds() < deadline ? iterations : 0);
        alarm = port_exec_await_gate(exec, ticket_of(round - 1));
    }
    port_exec_gate(exec, NULL, 0);
    minimizer->descent = download(minimizer).descent;
    return alarm == ticket_of(md_alarm_step(alarm));
}

/* Ends with iteration number `iterations`, or with the first that ends after a deadline. */
static Status run_ahead(MdMinimizer *minimizer, int64_t iterations) {
    const double deadline = base_clock_seconds() + 0.2;
    bool has_moved = false;
    while (launch_rounds(minimizer, has_moved, iterations, deadline)) {
        TRY(rebuild(minimizer));
        has_moved = true;
    }
    return STATUS_OK;
}

/* --- The minimiser. */

/* Whether a fix does work on the atoms that the energy does not show. */
static bool has_hidden_work(const MdFix *fixes) {
    for (const MdFix *fix = fixes; fix; fix = fix->next) {
        if (!fix->style->acts_in_minimize || fix->adds_energy) continue;
        if (fix->style->has_potential || fix->style == &md_fix_box_relax) return true;
        for (const MdArgument *row = md_syntax_rows(&fix->style->syntax); row->kind; row++) {
            const MdValue *force = (const MdValue *)((const char *)fix + row->offset);
            if (row->kind == MD_VALUE && (force->variable || force->number != 0)) return true;
        }
    }
    return false;
}

/* The least move is one that changes the forces by clearly more than their rounding error. */
static MdLineSearch line_search(const MdSimulation *simulation, double most_move) {
    const MdSystem *system = simulation->system;
    const bool is_mixed = system->options.arithmetic == MD_ARITHMETIC_MIXED;
    const MdBox *box = &system->domain.box;
    double extent = 0;
    for (int k = 0; k < 3; k++) extent = fmax(extent, fmax(fabs(box->lo[k]), fabs(box->hi[k])));
    const double in_pairs =
        is_mixed ? simulation->pair->lists.length_scale * (double)FLT_EPSILON : 0;
    return (MdLineSearch){.least_move = 8 * fmax(extent * DBL_EPSILON, in_pairs),
                          .most_move = most_move,
                          .goes_by_slopes = has_hidden_work(simulation->fixes),
                          .precision = is_mixed ? (double)FLT_EPSILON : 256 * DBL_EPSILON};
}

Status md_minimizer_create(MdMinimizer *minimizer, MdSimulation *simulation,
                           const MdMinimizeSettings *settings) {
    MdSystem *system = simulation->system;
    MdDescent *descent = &minimizer->descent;
    *minimizer = (MdMinimizer){
        simulation, .descent = {*settings, .line = line_search(simulation, settings->max_move)}};
    PORT_CREATE(system->exec, &minimizer->state, "minimizer", 1);
    TRY(md_atoms_add_property(&system->atoms, system->exec, NULL, 3, &minimizer->direction));
    TRY(md_atoms_add_property(&system->atoms, system->exec, NULL, 3, &minimizer->start_force));
    TRY(md_strain_create(&minimizer->strain, simulation->fixes, system,
                         simulation->pair->lists.length_scale));
    TRY(set_up_fixes(simulation));
    collect_fix_energy(minimizer);
    MdTally *tally = &descent->settings.tally;
    for (const MdFix *fix = simulation->fixes; fix; fix = fix->next)
        if (fix->style->acts_in_minimize && (fix->tally || fix->style->has_barometer))
            *tally = MD_TALLY_TENSOR;
    TRY(md_run_require_tally(simulation, *tally, "minimize"));
    TRY(md_thermo_measure(system, &(MdThermo){0}));
    TRY(sum_over_ranks(minimizer, &descent->here));
    comm_reduce_doubles(system->comm, COMM_MAX, &descent->here.largest_f, 1);
    minimizer->first = *descent;
    descent->previous_energy = descent->here.energy;
    md_descent_start_iteration(descent);
    return STATUS_OK;
}

void md_minimizer_destroy(MdMinimizer *minimizer) {
    MdAtoms *atoms = &minimizer->simulation->system->atoms;
    md_atoms_remove_property(atoms, minimizer->direction);
    md_atoms_remove_property(atoms, minimizer->start_force);
    PORT_DESTROY(&minimizer->state);
}

static Status report_not_finite(const MdMinimizer *minimizer) {
    MdSystem *system = minimizer->simulation->system;
    enter_step(minimizer);
    TRY(set_up_fixes(minimizer->simulation)); /* so that one that has failed notes this step */
    TRY(md_thermo_measure(system, &(MdThermo){0})); /* which can name an atom */
    return RUN_FAILED("step %lld: the forces are too large to add up", (long long)system->step);
}

Status md_minimizer_advance(MdMinimizer *minimizer, int64_t last) {
    MdSystem *system = minimizer->simulation->system;
    MdDescent *descent = &minimizer->descent;
    TRY(can_run_ahead(minimizer) ? run_ahead(minimizer, last - system->run_first)
                                 : take_iteration(minimizer));
    if (descent->stop == MD_STOP_NOT_FINITE) return report_not_finite(minimizer);
    if (descent->stop) comm_reduce_doubles(system->comm, COMM_MAX, &descent->here.largest_f, 1);
    system->step = system->run_first + descent->iterations;
    return STATUS_OK;
}

const char *md_stop_name(MdStop stop) {
    static const char *const names[] = {[MD_STOP_NO_FORCE] = "forces are zero",
                                        [MD_STOP_FORCE_TOLERANCE] = "force tolerance",
                                        [MD_STOP_NO_MOVE] = "linesearch alpha is zero",
                                        [MD_STOP_ENERGY_TOLERANCE] = "energy tolerance",
                                        [MD_STOP_ITERATIONS] = "max iterations",
                                        [MD_STOP_EVALUATIONS] = "max force evaluations",
                                        [MD_STOP_NOT_FINITE] = "not finite"};
    return names[stop];
}

#endif
