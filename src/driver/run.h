/* Runs dynamics or a minimization, with all its output. Every function is collective. */
#ifndef DRIVER_RUN_H
#define DRIVER_RUN_H

#include "driver/summary.h"
#include "formats/step_name.h"

/* The run under way, or the last one. Times that end in _at come from base_clock_seconds. */
typedef struct DriverRun {
    bool active;
    bool continues; /* it follows another with `pre no`, so its first step is not printed again */
    bool warned_of_loss;
    int64_t row_atoms; /* how many there were at the last thermo row */
    bool resumable;    /* it was dynamics, and no command has changed the system since */
    bool saved;        /* write_data or write_restart has come after it */
    bool ends_early;   /* a minimization stops on this step, which therefore gets every output */
    bool timed_out;    /* the limit of `timer timeout` has cut it short */
    double started_at, ended_at;
    double cpu_at_start; /* from driver_timer_cpu_seconds */
    double flushed_at, progress_at;
    int64_t row_step; /* the step of the last thermo row, and the run's seconds by then */
    double row_seconds;
    bool rows_can_wait;  /* they need no more than a record of the thermo sums */
    bool warned_of_pair; /* in this run or an earlier one */
} DriverRun;

typedef struct {
    int64_t steps;
    int64_t ramp_before, ramp_after; /* as in MdSystem */
    bool resumes;                    /* skips the set-up, if the last run is resumable */
    DriverSummaryStyle summary;
} DriverRunPlan;

/* Whether the limit of `timer timeout` has passed, so that a run must be skipped. If so, warns. */
bool driver_run_is_skipped(DriverSession *session);

/* Sets up, takes the steps with all their output, and prints the summary. */
MUST_USE Status driver_run_steps(DriverSession *session, DriverRunPlan plan);

/* The same for an energy minimization. It fills in the tally of the settings itself. */
MUST_USE Status driver_run_minimize(DriverSession *session, MdMinimizeSettings settings);

/* Call this between commands. Fails if a write to the log has failed, or if a signal asks the job
 * to end. In that case it first writes any periodic restart files. */
MUST_USE Status driver_run_poll(DriverSession *session);

/* How long the run has taken so far; the same on every rank. */
double driver_run_seconds(DriverSession *session);

#endif
