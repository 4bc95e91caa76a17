/* A minimisation is a series of rounds, each with one force evaluation:
 *
 *     turn      set the direction, if a new line starts
 *     move      shift the atoms to the line's next trial, and test their displacements
 *     forces    of the pairs, after a rebuild if that test calls for one; then of the fixes
 *     sum       the energy and the products of the forces
 *     decide    on the next trial, the next line or a stop
 *
 * The method (method.h) says how to turn, move and decide. Atoms move by increments, so a rebuild
 * may wrap and reorder them at any point. */
#include "md/minimize/minimize.h"

#include "base/clock.h"
#include "md/compute/thermo.h"
#include "md/minimize/sums.h"
#include "md/step/run.h"

static MdRoundArgs round_args(const MdMinimizer *minimizer) {
    const MdSystem *system = minimizer->simulation->system;
    const MdProperty *g = minimizer->start_force ? minimizer->start_force : minimizer->direction;
    const double tail_energy = system->tail_energy / md_system_volume(system);
    return (MdRoundArgs){.state = minimizer->state.data,
                         .x = system->atoms.x.lean,
                         .v = system->atoms.v.lean,
                         .f = system->atoms.f.lean,
                         .direction = minimizer->direction->values.lean,
                         .start_force = g->values.lean,
                         .tally = system->tally.lean,
                         .mass = system->type_mass.lean,
                         .ftm2v = system->units.ftm2v,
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
    minimizer->method->turn(system->exec, system->atoms.count, &args,
                            &args.state->descent.line.largest_h);
}

static void move_atoms(const MdMinimizer *minimizer, int64_t round) {
    MdSystem *system = minimizer->simulation->system;
    MdDisplacement *check = &minimizer->simulation->neighbor->displacement;
    MdMoveArgs args = {round_args(minimizer), md_displacement_test_for(check, round, true),
                       system->atoms.count};
    args.test.alarm = &minimizer->state.data->alarm;
    minimizer->method->move(system->exec, system->atoms.count, &args);
}

static Status compute_forces(const MdMinimizer *minimizer) {
    MdSimulation *simulation = minimizer->simulation;
    md_force_compute(
        simulation->pair, simulation->neighbor,
        (MdForceRequest){.tally = minimizer->descent.settings.tally, .is_unobserved = true});
    for (MdFix *fix = simulation->fixes; fix; fix = fix->next)
        if (fix->style->acts_in_minimize) TRY(md_fix_post_force(fix, simulation->system));
    md_round_collect_fix_energy(simulation, minimizer->state.data);
    const MdRoundArgs args = round_args(minimizer);
    if (minimizer->method->after_forces)
        minimizer->method->after_forces(simulation->system->exec, simulation->system->atoms.count,
                                        &args);
    return STATUS_OK;
}

static Status set_up_fixes(MdSimulation *simulation) {
    for (MdFix *fix = simulation->fixes; fix; fix = fix->next) {
        if (fix->style->acts_in_minimize)
            TRY(md_fix_setup(fix, simulation->neighbor, simulation->computes));
        if (fix->potential_is_unknown && fix->adds_energy)
            return BAD_INPUT("fix %s: its force differs from atom to atom, so give its 'energy'",
                             fix->id);
    }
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

static Status sum_over_ranks(MdMinimizer *minimizer, MdDescentSums *total) {
    MdSystem *system = minimizer->simulation->system;
    const MdRoundArgs args = round_args(minimizer);
    *total = md_round_sum(system, &args, minimizer->descent.settings.norm);
    if (!md_descent_is_finite(total)) return STATUS_OK;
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
    minimizer->method->visit(&minimizer->descent, sums);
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
    minimizer->method->start_over(descent, sums);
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
    return system->exec->wide_teams && system->options.engine->can_fuse &&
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
    md_round_sum_on_device(system, &args);
    minimizer->method->decide(system->exec, 1,
                              &(MdDecideArgs){state, iterations, ticket_of(round) + 1});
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

static const MdMethod *method_of(const MdMinimizeSettings *settings) {
    if (settings->style != MD_MINIMIZE_FIRE) return &md_method_conjugate;
    return settings->fire.integrator == MD_FIRE_VERLET ? &md_method_fire_verlet : &md_method_fire;
}

Status md_minimizer_create(MdMinimizer *minimizer, MdSimulation *simulation,
                           const MdMinimizeSettings *settings) {
    MdSystem *system = simulation->system;
    MdDescent *descent = &minimizer->descent;
    *minimizer = (MdMinimizer){simulation, method_of(settings), .descent.settings = *settings};
    PORT_CREATE(system->exec, &minimizer->state, "minimizer", 1);
    TRY(md_atoms_add_property(&system->atoms, system->exec, NULL, 3, &minimizer->direction));
    if (minimizer->method->keeps_forces)
        TRY(md_atoms_add_property(&system->atoms, system->exec, NULL, 3, &minimizer->start_force));
    TRY(md_strain_create(&minimizer->strain, simulation->fixes, system,
                         simulation->pair->lists.length_scale));
    if (settings->style == MD_MINIMIZE_FIRE && settings->fire.longest < settings->fire.shortest)
        return BAD_INPUT("min_modify's tmax is less than its tmin");
    if (minimizer->strain.relax && !minimizer->method->start_over)
        return BAD_INPUT("fix %s (box/relax) needs min_style cg or sd",
                         minimizer->strain.relax->fix.id);
    TRY(set_up_fixes(simulation));
    md_round_collect_fix_energy(simulation, minimizer->state.data);
    MdTally *tally = &descent->settings.tally;
    for (const MdFix *fix = simulation->fixes; fix; fix = fix->next)
        if (fix->style->acts_in_minimize && (fix->tally || fix->style->has_barometer))
            *tally = MD_TALLY_TENSOR;
    TRY(md_run_require_tally(simulation, *tally, "minimize"));
    TRY(md_thermo_measure(system, &(MdThermo){0}));
    TRY(sum_over_ranks(minimizer, &descent->here));
    comm_reduce_doubles(system->comm, COMM_MAX, &descent->here.largest_f, 1);
    if (!md_descent_is_finite(&descent->here))
        return RUN_FAILED("the forces or the energy are too large to add up");
    minimizer->first = *descent;
    descent->previous_energy = descent->here.energy;
    minimizer->method->start(descent, simulation);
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

MdMinimizeSettings md_minimize_defaults(void) {
    return (MdMinimizeSettings){.max_move = 0.1,
                                .fire = {.steps_back = true,
                                         .delays_at_start = true,
                                         .delay = 20,
                                         .most_uphill = 2000,
                                         .longest = 10,
                                         .shortest = 0.02,
                                         .dt_growth = 1.1,
                                         .dt_shrink = 0.5,
                                         .first_alpha = 0.25,
                                         .alpha_shrink = 0.99}};
}

const char *md_stop_name(MdStop stop) {
    static const char *const names[] = {[MD_STOP_NO_FORCE] = "forces are zero",
                                        [MD_STOP_FORCE_TOLERANCE] = "force tolerance",
                                        [MD_STOP_NO_MOVE] = "linesearch alpha is zero",
                                        [MD_STOP_ENERGY_TOLERANCE] = "energy tolerance",
                                        [MD_STOP_ITERATIONS] = "max iterations",
                                        [MD_STOP_EVALUATIONS] = "max force evaluations",
                                        [MD_STOP_UPHILL] = "max iterations with v.f negative",
                                        [MD_STOP_NOT_FINITE] = "not finite"};
    return names[stop];
}
