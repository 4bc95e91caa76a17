#include "driver/run.h"

#include "base/clock.h"
#include "base/memory.h"
#include "driver/report.h"
#include "driver/restart.h"
#include "driver/thermo.h"
#include "formats/text/text.h"
#include "md/step/run.h"

#include <inttypes.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

/* How long printed text, and the progress line, may lag behind. */
static const double lag_seconds = 0.1;

/* What the forces must tally on a step that has output. */
static MdTally output_tally(const DriverSession *session) {
    /* A fix that averages or prints may name anything. */
    for (const MdFix *fix = session->simulation->fixes; fix; fix = fix->next)
        if (fix->style->samples) return MD_TALLY_TENSOR;
    MdTally tally = driver_thermo_tally(session->thermo);
    for (const MdCompute *compute = session->simulation->computes; compute; compute = compute->next)
        if (compute->style->tally[MD_WANT_ATOMS] > tally)
            tally = compute->style->tally[MD_WANT_ATOMS];
    return tally;
}

static double own_seconds(const DriverRun *run) {
    if (run->started_at == 0) return 0;
    return (run->active ? base_clock_seconds() : run->ended_at) - run->started_at;
}

double driver_run_seconds(DriverSession *session) {
    double seconds = own_seconds(session->run);
    comm_reduce_doubles(session->system->comm, COMM_MAX, &seconds, 1);
    return seconds;
}

/* The first step from `step` on that is due a thermo row. */
static int64_t next_row(DriverSession *session, int64_t step) {
    DriverSchedule *schedule = &session->thermo->schedule;
    if (!schedule->every && !schedule->variable[0]) return INT64_MAX;
    return driver_schedule_next(schedule, session, step);
}

static void warn_of_lost_atoms(DriverSession *session) {
    const MdSystem *system = session->system;
    DriverRun *run = session->run;
    if (system->lost_rule != MD_LOST_WARN || run->warned_of_loss ||
        system->atoms.total >= run->row_atoms)
        return;
    run->warned_of_loss = true;
    driver_log_warn(session->log, "Lost atoms: original %" PRId64 " current %" PRId64,
                    run->row_atoms, system->atoms.total);
}

static Status write_row(DriverSession *session, bool first) {
    const MdSystem *system = session->system;
    const DriverThermo *thermo = session->thermo;
    driver_session_clear_needs(session);
    warn_of_lost_atoms(session);
    TRY(driver_thermo_write_row(session, first));
    session->run->row_atoms = system->atoms.total;
    session->run->rows_can_wait = !session->needs.present_state && thermo->schedule.every &&
                                  !thermo->multiline && !thermo->flush;
    session->run->row_step = system->step;
    session->run->row_seconds = driver_run_seconds(session);
    /* A variable must give the next row's step while the system is still on this one. */
    if (system->step < system->run_last) next_row(session, system->step + 1);
    return driver_schedule_check(&session->thermo->schedule);
}

static Status write_row_within_batch(void *context) {
    DriverSession *session = context;
    port_timer_switch(session->system->timer, MD_PHASE_OUTPUT);
    return write_row(session, false);
}

/* `last` asks for a thermo row whatever the interval. */
static Status write_step(DriverSession *session, bool last) {
    MdSystem *system = session->system;
    port_timer_switch(system->timer, MD_PHASE_OUTPUT);
    TRY(driver_output_write_due(session));
    if (last || next_row(session, system->step) == system->step) TRY(write_row(session, false));
    port_timer_switch(system->timer, MD_PHASE_OTHER);
    return STATUS_OK;
}

static void show_progress(DriverSession *session) {
    const MdSystem *system = session->system;
    const double now = base_clock_seconds();
    if (now - session->run->progress_at < lag_seconds || system->step == system->run_first) return;
    session->run->progress_at = now;
    if (comm_rank(system->comm) || !isatty(STDERR_FILENO)) return;
    const double done =
        (double)(system->step - system->run_first) / (double)(system->run_last - system->run_first);
    char *left = driver_summary_clock_text(own_seconds(session->run) * (1 - done) / done);
    char *text = base_format("step %" PRId64 " of %" PRId64 ", %.0f%%, %s left", system->step,
                             system->run_last, floor(100 * done), left);
    driver_log_show_progress(session->log, text);
    free(text);
    free(left);
}

static Status flush_log(DriverSession *session) {
    DriverRun *run = session->run;
    const double now = base_clock_seconds();
    if (run->active && !session->thermo->flush && now - run->flushed_at < lag_seconds)
        return STATUS_OK;
    run->flushed_at = now;
    return driver_log_flush(session->log);
}

/* What the ranks agree on between two batches of steps, in one reduction. */
typedef struct {
    int signal;     /* the number of one that any rank has received, or 0 */
    double seconds; /* for one step, on the slowest rank */
    double overdue; /* the seconds since the deadline of `timer timeout`; negative before it */
} Poll;

static Status poll_ranks(DriverSession *session, Poll *poll) {
    TRY(driver_output_poll(session));
    Status status = flush_log(session);
    const DriverInterrupt *asker = session->interrupt;
    const int signal = asker && asker->check ? abs(asker->check(asker->context)) : 0;
    double values[] = {status != STATUS_OK, signal, poll->seconds,
                       base_clock_seconds() - session->timer.deadline};
    comm_reduce_doubles(session->system->comm, COMM_MAX, values, BASE_LENGTH(values));
    *poll = (Poll){.signal = (int)values[1], .seconds = values[2], .overdue = values[3]};
    return values[0] > 0 ? comm_agree(session->system->comm, status) : status;
}

static Status interrupt(DriverSession *session, int signal) {
    if (!signal) return STATUS_OK;
    TRY(driver_output_interrupt(session));
    const char *name = signal == SIGTERM   ? "SIGTERM"
                       : signal == SIGINT  ? "SIGINT"
                       : signal == SIGUSR1 ? "SIGUSR1"
                                           : "the caller";
    return RUN_FAILED("step %" PRId64 ": stopped by %s", session->system->step, name);
}

Status driver_run_poll(DriverSession *session) {
    Poll poll = {0};
    TRY(poll_ranks(session, &poll));
    return interrupt(session, poll.signal);
}

bool driver_run_is_skipped(DriverSession *session) {
    if (driver_timer_seconds_left(&session->timer, session->system->comm) >= 0) return false;
    driver_log_warn(session->log, "Wall time limit reached: the steps that are left are skipped");
    return true;
}

/* Once the deadline has passed, makes the run end after the next multiple of the timer's interval.
 * It then ends as any run does, and its ramps keep their slopes. */
static void heed_deadline(DriverSession *session, const Poll *poll) {
    MdSystem *system = session->system;
    if (poll->overdue < 0) return;
    const int64_t last = system->run_first + md_next_multiple(system->step + 1 - system->run_first,
                                                              session->timer.every);
    if (last >= system->run_last) return;
    system->ramp_after += system->run_last - last;
    system->run_last = last;
    session->run->timed_out = true;
}

/* Forgets the last run, and any state from a restart file that nothing has taken. */
static void reset(DriverSession *session) {
    *session->run = (DriverRun){.active = true,
                                .row_atoms = session->system->atoms.total,
                                .warned_of_pair = session->run->warned_of_pair};
    session->has_changed = false;
    driver_restart_drop_unclaimed(session);
}

/* Writes the first step's output and starts the clock. */
static Status begin(DriverSession *session) {
    MdSystem *system = session->system;
    DriverRun *run = session->run;
    TRY(driver_output_relocate(session));
    TRY(driver_output_finish(session, driver_output_write_due(session)));
    TRY(write_row(session, true));
    TRY(comm_agree(system->comm, driver_log_flush(session->log)));
    const bool times_phases = session->timer.level >= DRIVER_TIMER_NORMAL;
    system->timer_syncs = times_phases && session->timer.syncs;
    port_profile_reset(system->exec);
    port_timer_reset(system->timer, MD_PHASE_OTHER);
    port_timer_show(system->timer, driver_phase_titles);
    port_timer_hold(system->timer, !times_phases);
    comm_account_open(system->comm, system->timer, MD_PHASE_COMM);
    run->cpu_at_start = driver_timer_cpu_seconds();
    run->started_at = run->flushed_at = run->progress_at = base_clock_seconds();
    return STATUS_OK;
}

static void warn_of_pair(DriverSession *session) {
    MdPair *pair = session->simulation->pair;
    if (session->run->warned_of_pair) return;
    const char *warning = pair->style->warning ? pair->style->warning(pair, session->system) : NULL;
    if (pair->tail_energy != 0 && md_space_has_open_face(&session->system->domain.space))
        warning = "tail corrections assume a uniform periodic system, and this box has open faces";
    session->run->warned_of_pair = warning != NULL;
    if (warning) driver_log_warn(session->log, "%s", warning);
}

static Status finish(DriverSession *session, DriverSummaryStyle style) {
    DriverRun *run = session->run;
    if (run->row_step != session->system->step) TRY(write_row(session, false));
    run->ended_at = base_clock_seconds();
    run->active = false;
    port_timer_show(session->system->timer, NULL);
    const DriverSummary summary = driver_summary_measure(session);
    driver_log_show_progress(session->log, NULL);
    if (run->timed_out) driver_log_warn(session->log, "Wall time limit reached");
    driver_summary_print(session->log, session->system, &summary, style);
    driver_report_end_run(session->report, &summary);
    warn_of_pair(session);
    return comm_agree(session->system->comm, driver_log_flush(session->log));
}

/* A cautious guess at this rank's seconds for a step, until there is a measurement. */
static double guess_step_seconds(const MdSystem *system) {
    const double atom_rate = system->exec->on_device ? 1e9 : 2e6 * system->exec->threads;
    return system->atoms.count / atom_rate + 1e-5;
}

/* Steps are taken in batches, and a signal is noticed only between two of them. But ending a batch
 * waits for the device and gives up one fused step. So a batch lasts 0.2 s. Where steps are slow,
 * it has 30 of them, up to a limit of 3 s. It does not reach far past a deadline that lies ahead.
 */
static int64_t batch_steps(const Poll *poll) {
    const double rate = 1 / fmax(poll->seconds, 1e-7);
    const double steps = fmax(0.2 * rate, fmin(30, 3 * rate));
    return (int64_t)ceil(poll->overdue < 0 ? fmin(steps, -poll->overdue * rate) : steps);
}

/* Takes about `batch` steps, but stops at the next step whose output needs the atoms, and writes
 * that. If it `is_final`, the last step ends the run and rebuilds the neighbor lists. */
static Status take_batch(DriverSession *session, int64_t batch, bool is_final, Poll *poll) {
    MdSystem *system = session->system;
    const int64_t next = system->step + 1, row = next_row(session, next);
    /* Rows that are further apart than this gain nothing by waiting, and so are printed at once. */
    const int64_t every = session->thermo->schedule.every;
    const bool rows_wait =
        session->run->rows_can_wait && (double)every * poll->seconds < lag_seconds / 2;
    session->simulation->observer =
        (MdObserver){output_tally(session), rows_wait ? every : 0, write_row_within_batch, session};

    const int64_t due =
        port_least(port_least(system->run_last, driver_output_next_step(session, next)),
                   rows_wait ? INT64_MAX : row);
    /* Take up to half a batch more, rather than leave a short one over. */
    const int64_t steps = due - system->step <= batch * 3 / 2 ? due - system->step : batch;
    const int64_t end = system->step + steps;
    const bool writes = is_final || end == due || (rows_wait && end % every == 0);
    const bool rebuilds = is_final || (end == due && driver_output_rebuilds_on(session, due));

    const double start = base_clock_seconds();
    TRY(md_run_advance(session->simulation, steps, writes ? output_tally(session) : MD_TALLY_NONE,
                       rebuilds));
    TRY(md_simulation_find_fault(session->simulation));
    /* A state that has just blown up must not take the place of a good restart file. */
    if (rebuilds) TRY(md_thermo_measure(system, &(MdThermo){0}));
    if (writes) TRY(write_step(session, is_final || system->step == system->run_last));
    if (rebuilds) TRY(md_run_renew(session->simulation));
    port_exec_fence(system->exec);
    poll->seconds = (base_clock_seconds() - start) / (double)steps;
    return STATUS_OK;
}

/* Ends early if a signal comes, and then gives its number. */
static Status take_steps(DriverSession *session, int *signal) {
    MdSystem *system = session->system;
    Poll poll = {.seconds = guess_step_seconds(system)};
    while (system->step < system->run_last && !*signal) {
        TRY(poll_ranks(session, &poll));
        show_progress(session);
        heed_deadline(session, &poll);
        *signal = poll.signal;
        TRY(take_batch(session, *signal ? 1 : batch_steps(&poll), *signal != 0, &poll));
    }
    return STATUS_OK;
}

static Status set_up(DriverSession *session, DriverRunPlan plan) {
    MdSystem *system = session->system;
    if (system->step > FORMAT_MAX_STEP - plan.steps)
        return BAD_INPUT("the run would pass step %" PRId64 ", the limit", FORMAT_MAX_STEP);
    system->ramp_before = plan.ramp_before;
    system->ramp_after = plan.ramp_after;
    const DriverRun last = *session->run;
    reset(session);
    /* A dump shows the steps on which the atoms are wrapped into the box. */
    session->simulation->neighbor->own_skin.may_lengthen = true;
    if (session->outputs || session->shows_rebuilds)
        md_neighbor_follow_input(session->simulation->neighbor);
    session->run->continues = plan.resumes && last.ended_at > 0;
    if (!plan.resumes || !last.resumable)
        return md_run_setup(session->simulation, plan.steps, output_tally(session));
    md_run_resume(session->simulation, plan.steps);
    TRY(md_fixes_begin_run(session->simulation->fixes, system, true));
    return md_run_require_tally(session->simulation, output_tally(session), "run");
}

/* Leaves a run that has failed halfway, so that other commands can follow. */
static void abandon(DriverSession *session) {
    session->run->ended_at = base_clock_seconds();
    session->run->active = session->run->resumable = false;
    session->system->tallied = MD_TALLY_NONE;
    comm_account_close(session->system->comm);
}

/* A tool sees a run as a region, in which the timer's phases are regions too. A noted fault is the
 * cause of any failure that has followed. */
static Status leave_region(DriverSession *session, Status status) {
    port_timer_show(session->system->timer, NULL);
    port_region_pop();
    if (session->run->active) abandon(session);
    Status cause = status ? md_simulation_find_fault(session->simulation) : STATUS_OK;
    if (!cause) return status;
    base_status_destroy(status);
    return cause;
}

static Status run_steps(DriverSession *session, DriverRunPlan plan) {
    int signal = 0;
    TRY(set_up(session, plan));
    TRY(md_simulation_find_fault(session->simulation));
    TRY(begin(session));
    TRY(driver_output_finish(session, take_steps(session, &signal)));
    /* The outputs come before the summary, as a batch system soon follows up with SIGKILL. */
    Status interrupted = interrupt(session, signal);
    Status finished = finish(session, plan.summary);
    session->run->resumable = true;
    if (!interrupted) return finished;
    base_status_destroy(finished);
    return interrupted;
}

Status driver_run_steps(DriverSession *session, DriverRunPlan plan) {
    port_region_push("run");
    return leave_region(session, run_steps(session, plan));
}

/* ---- Minimization ---- */

static void print_statistics(DriverSession *session, const MdMinimizer *minimizer) {
    const MdDescent *descent = &minimizer->descent;
    const MdDescentSums *first = &minimizer->first.here, *last = &descent->here;
    const double alpha = descent->line.here.alpha;
    driver_log_printf(
        session->log,
        "\nMinimization stats:\n"
        "  Stopping criterion = %s\n"
        "  Energy initial, next-to-last, final = \n"
        "    %18.15g %18.15g %18.15g\n"
        "  Force two-norm initial, final = %.8g %.8g\n"
        "  Force max component initial, final = %.8g %.8g\n"
        "  Final line search alpha, max atom move = %.8g %.8g\n"
        "  Iterations, force evaluations = %" PRId64 " %" PRId64 "\n\n",
        session->run->timed_out ? "walltime limit reached" : md_stop_name(descent->stop),
        driver_thermo_normalize(session, first->energy),
        driver_thermo_normalize(session, descent->previous_energy),
        driver_thermo_normalize(session, last->energy), md_descent_two_norm(&minimizer->first),
        md_descent_two_norm(descent), first->largest_f, last->largest_f, alpha,
        alpha * descent->line.largest_h, descent->iterations, descent->evaluations);
}

/* As in LAMMPS, a minimization that uses up its iterations ends as a run does, not early. */
static bool ends_early(const DriverSession *session, const MdMinimizer *minimizer) {
    const MdStop stop = minimizer->descent.stop;
    return stop && (stop != MD_STOP_ITERATIONS || session->run->timed_out);
}

static Status take_iterations(DriverSession *session, MdMinimizer *minimizer) {
    const MdSystem *system = session->system;
    while (!minimizer->descent.stop) {
        const int64_t next = system->step + 1, row = next_row(session, next);
        TRY(md_minimizer_advance(minimizer,
                                 port_least(row, driver_output_next_step(session, next))));
        session->run->ends_early = ends_early(session, minimizer);
        TRY(write_step(session, false));
        Poll poll = {0};
        TRY(poll_ranks(session, &poll));
        TRY(interrupt(session, poll.signal));
        if (!minimizer->descent.stop) heed_deadline(session, &poll);
        minimizer->descent.settings.most_iterations = system->run_last - system->run_first;
    }
    return STATUS_OK;
}

static Status descend(DriverSession *session, MdMinimizer *minimizer) {
    session->run->ends_early = ends_early(session, minimizer);
    TRY(md_simulation_find_fault(session->simulation));
    TRY(begin(session));
    TRY(driver_output_finish(session, take_iterations(session, minimizer)));
    /* It may have converged in the iterations that the deadline had left to it. */
    session->run->timed_out &= minimizer->descent.stop == MD_STOP_ITERATIONS;
    TRY(finish(session, DRIVER_SUMMARY_MINIMIZE));
    print_statistics(session, minimizer);
    return STATUS_OK;
}

static Status minimize(DriverSession *session, MdMinimizeSettings settings) {
    MdSystem *system = session->system;
    system->ramp_before = system->ramp_after = 0;
    reset(session);
    settings.tally = output_tally(session);
    TRY(md_run_setup_forces(session->simulation, settings.most_iterations, settings.tally));
    MdMinimizer minimizer;
    Status status = md_minimizer_create(&minimizer, session->simulation, &settings);
    if (!status) status = descend(session, &minimizer);
    session->run->ends_early = false;
    md_minimizer_destroy(&minimizer);
    return status;
}

Status driver_run_minimize(DriverSession *session, MdMinimizeSettings settings) {
    port_region_push("minimize");
    return leave_region(session, minimize(session, settings));
}
