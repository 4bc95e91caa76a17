/* Running: the `run` command, and the parts of it that `minimize` shares. All are collective. */
#ifndef DRIVER_RUN_H
#define DRIVER_RUN_H

#include "driver/summary.h"

/* Expressions and reports hold a step in a double. */
#define DRIVER_MAX_STEP (INT64_C(1) << 53)

/* The run under way, or the last one. Moments are those of base_clock_seconds. */
typedef struct DriverRun {
    bool active;
    bool continues; /* it has `pre no`, so its first step is not printed again */
    bool resumable; /* it was dynamics, and no command has acted on the system since */
    bool saved;     /* write_data or write_restart has come after it */
    double started_at, ended_at;
    double flushed_at, progress_at;
    int64_t row_step; /* of the last thermo row, and how far into the run it came */
    double row_seconds;
    bool warned_of_pair; /* in this run or an earlier one */
} DriverRun;

typedef struct {
    int64_t steps;
    int64_t ramp_before, ramp_after; /* as in MdSystem */
    bool resumes;                    /* does without the set-up, if the last run is resumable */
    DriverSummaryStyle summary;
} DriverRunPlan;

/* Sets up, takes the steps with all their output, and prints the summary. */
MUST_USE Status driver_run_steps(DriverSession *session, DriverRunPlan plan);

/* For a driver of its own, which calls in turn
 *
 *     driver_run_reset
 *     md_run_setup_forces(system, most_steps, driver_run_tally(session))
 *     driver_run_begin
 *     driver_run_write      after each step, whose forces have that tally
 *     driver_run_end
 */
MdTally driver_run_tally(const DriverSession *session);

/* Forgets the last run, and whatever state from a restart file nothing has claimed. */
void driver_run_reset(DriverSession *session);

/* Writes the first step's output and starts the clock. */
MUST_USE Status driver_run_begin(DriverSession *session);

/* Writes whatever is due on the current step. Fails if a signal asks the job to end. */
MUST_USE Status driver_run_write(DriverSession *session);

/* Prints the last thermo row unless it is there already, and the summary. */
MUST_USE Status driver_run_end(DriverSession *session);

/* For between runs. Fails if a write to the log has failed, or if a signal asks the job to end: in
 * that case the outputs, such as periodic restarts, have a last word first. */
MUST_USE Status driver_run_poll(DriverSession *session);

/* How long the run has taken so far; the same on every rank. */
double driver_run_seconds(DriverSession *session);

#endif
