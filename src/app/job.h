/* One job: a simulation from an input, or --verify, with its header, logs and JSON report. */
#ifndef APP_JOB_H
#define APP_JOB_H

#include "app/options.h"

/* `exit_status` is what a script's `quit` asks for, else 0. Collective. */
MUST_USE Status app_job_run(const AppOptions *options, Comm *comm, int *exit_status);

#endif
