#include "driver/run.h"

#include "base/clock.h"
#include "base/memory.h"
#include "driver/log.h"
#include "driver/output.h"
#include "driver/report.h"
#include "driver/signal.h"
#include "driver/thermo.h"
#include "formats/restart/restart.h"
#include "md/step/run.h"
#include "portability/launch.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* How long printed text, and the progress line, may lag behind. */
static const double lag_seconds = 0.1;

MdTally driver_run_tally(const DriverSession *session) {
    /* A fix that averages or prints may name anything. */
    for (const MdFix *fix = session->simulation->fixes; fix; fix = fix->next)
        if (fix->style->samples) return MD_TALLY_TENSOR;
    return driver_thermo_tally(session->thermo);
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

static Status write_row(DriverSession *session, bool first) {
    const MdSystem *system = session->system;
    TRY(driver_thermo_write_row(session, first));
    session->run->row_step = system->step;
    session->run->row_seconds = driver_run_seconds(session);
    /* A variable names the next row's step on this one's. */
    if (system->step < system->run_last) next_row(session, system->step + 1);
    return driver_schedule_check(&session->thermo->schedule);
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

/* What the ranks settle at every stop, in one reduction. */
typedef struct {
    int signal;     /* that any rank has received */
    double seconds; /* the longest that any rank reports */
} Stop;

static Status settle(DriverSession *session, Stop *stop) {
    Status status = flush_log(session);
    double values[] = {status != STATUS_OK, driver_signal_pending(), stop->seconds};
    comm_reduce_doubles(session->system->comm, COMM_MAX, values, BASE_LENGTH(values));
    *stop = (Stop){.signal = (int)values[1], .seconds = values[2]};
    return values[0] > 0 ? comm_agree(session->system->comm, status) : status;
}

static Status interrupt(DriverSession *session, int signal) {
    if (!signal) return STATUS_OK;
    TRY(driver_output_interrupt(session));
    return base_status_prefix(driver_signal_status(signal), "step %" PRId64 ": ",
                              session->system->step);
}

Status driver_run_poll(DriverSession *session) {
    Stop stop = {0};
    TRY(settle(session, &stop));
    return interrupt(session, stop.signal);
}

void driver_run_reset(DriverSession *session) {
    *session->run = (DriverRun){.active = true, .warned_of_pair = session->run->warned_of_pair};
    format_restart_drop_unclaimed(session);
}

Status driver_run_begin(DriverSession *session) {
    MdSystem *system = session->system;
    DriverRun *run = session->run;
    TRY(driver_output_write_due(session));
    TRY(write_row(session, true));
    TRY(comm_agree(system->comm, driver_log_flush(session->log)));
    port_timer_reset(system->timer, MD_PHASE_OTHER);
    run->started_at = run->flushed_at = run->progress_at = base_clock_seconds();
    return STATUS_OK;
}

Status driver_run_write(DriverSession *session) {
    TRY(write_step(session, false));
    return driver_run_poll(session);
}

static void warn_of_pair(DriverSession *session) {
    MdPair *pair = session->simulation->pair;
    if (session->run->warned_of_pair || !pair->style->warning) return;
    const char *warning = pair->style->warning(pair, session->system);
    session->run->warned_of_pair = warning != NULL;
    if (warning) driver_log_warn(session->log, "%s", warning);
}

static Status finish(DriverSession *session, DriverSummaryStyle style) {
    DriverRun *run = session->run;
    if (run->row_step != session->system->step) TRY(write_row(session, false));
    run->ended_at = base_clock_seconds();
    run->active = false;
    const DriverSummary summary = driver_summary_measure(session->simulation);
    driver_log_show_progress(session->log, NULL);
    driver_summary_print(session->log, session->system, &summary, style);
    driver_report_end_run(session->report, &summary);
    warn_of_pair(session);
    return comm_agree(session->system->comm, driver_log_flush(session->log));
}

Status driver_run_end(DriverSession *session) {
    return finish(session, DRIVER_SUMMARY_MINIMIZE);
}

/* A cautious guess at this rank's seconds for a step, until there is a measurement. */
static double guess_step_seconds(const MdSystem *system) {
    const double atom_rate = system->exec->on_device ? 1e9 : 2e6 * system->exec->threads;
    return system->atoms.count / atom_rate + 1e-5;
}

/* Every stop costs a round trip to the device and a fused step, but only at a stop is a signal
 * noticed. So a stretch lasts 0.2 s, or, where steps are slow, 30 of them up to a limit of 3 s. */
static int64_t stretch_steps(double step_seconds) {
    const double rate = 1 / fmax(step_seconds, 1e-7);
    return (int64_t)ceil(fmax(0.2 * rate, fmin(30, 3 * rate)));
}

/* Takes up to `stretch` steps, and no more than up to the next that has output, which it writes.
 * `closing` makes that step the run's last, and one that rebuilds. */
static Status take_stretch(DriverSession *session, int64_t stretch, bool closing, Stop *stop) {
    MdSystem *system = session->system;
    const int64_t next = system->step + 1;
    const int64_t due =
        port_least(port_least(system->run_last, driver_output_next_step(session, next)),
                   port_least(next_row(session, next),
                              md_fixes_next_step(session->simulation->fixes, next, true)));
    /* Go rather half as far again than leave a short stretch over. */
    const int64_t steps = due - system->step <= stretch * 3 / 2 ? due - system->step : stretch;
    const bool writes = closing || system->step + steps == due;
    const bool rebuilds = closing || (writes && driver_output_rebuilds_on(session, due));

    const double start = base_clock_seconds();
    TRY(md_run_advance(session->simulation, steps,
                       writes ? driver_run_tally(session) : MD_TALLY_NONE, rebuilds));
    /* A state that has just blown up must not take the place of a good restart file. */
    if (rebuilds) TRY(md_thermo_measure(system, &(MdThermo){0}));
    if (writes) TRY(write_step(session, closing || system->step == system->run_last));
    if (rebuilds) md_run_renew_forces(session->simulation);
    port_exec_fence(system->exec);
    stop->seconds = (base_clock_seconds() - start) / (double)steps;
    return STATUS_OK;
}

/* Ends early if a signal comes, and then gives its number. */
static Status take_steps(DriverSession *session, int *signal) {
    MdSystem *system = session->system;
    Stop stop = {.seconds = guess_step_seconds(system)};
    while (system->step < system->run_last && !*signal) {
        TRY(settle(session, &stop));
        show_progress(session);
        *signal = stop.signal;
        TRY(take_stretch(session, *signal ? 1 : stretch_steps(stop.seconds), *signal != 0, &stop));
    }
    return STATUS_OK;
}

static Status set_up(DriverSession *session, DriverRunPlan plan) {
    MdSystem *system = session->system;
    if (system->step > DRIVER_MAX_STEP - plan.steps)
        return base_fail(STATUS_BAD_INPUT, "the run would pass step %" PRId64 ", the limit",
                         DRIVER_MAX_STEP);
    system->ramp_before = plan.ramp_before;
    system->ramp_after = plan.ramp_after;
    const bool resumes = plan.resumes && session->run->resumable;
    driver_run_reset(session);
    session->run->continues = plan.resumes;
    if (!resumes) return md_run_setup(session->simulation, plan.steps, driver_run_tally(session));
    md_run_resume(session->simulation, plan.steps);
    return md_run_require_tally(session->simulation, driver_run_tally(session), "run");
}

Status driver_run_steps(DriverSession *session, DriverRunPlan plan) {
    int signal = 0;
    TRY(set_up(session, plan));
    TRY(driver_run_begin(session));
    TRY(take_steps(session, &signal));
    /* The outputs come before the summary, as a batch system soon follows up with SIGKILL. */
    Status interrupted = interrupt(session, signal);
    Status finished = finish(session, plan.summary);
    session->run->resumable = true;
    if (!interrupted) return finished;
    base_status_destroy(finished);
    return interrupted;
}
