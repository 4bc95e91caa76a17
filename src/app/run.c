#include "app/run.h"

#include "app/signal.h"
#include "app/verify.h"

/* From now on a signal stops the run between two steps, so that it can save its state. */
static void hold_signals(void) {
    app_signal_hold(true);
}

static void write_checks(const void *checks, FormatDocument *json) {
    app_verify_write_checks(checks, json);
}

static int verify(minimd *job, AppChecks *checks) {
    const MdOptions options = api_options_for_system(&job->options);
    job->write_more = write_checks;
    job->more = checks;
    Status status = api_job_start(job, NULL);
    if (!status)
        status =
            app_verify(job->machine.exec, job->place.comm, &options, job->session->log, checks);
    return api_job_conclude(job, status);
}

int app_run(const ApiOptions *options, ApiPlace place, ScriptWorld world, const char *heading) {
    const bool prints = comm_rank(place.comm) == 0;
    AppChecks checks = {0};
    minimd *job = api_job_create(options, place, world);
    if (!options->verify) job->will_start = hold_signals;
    minimd_set_interrupt(job, app_signal_pending, NULL);
    int status = options->verify ? verify(job, &checks) : minimd_file(job, options->input);
    if (!status) status = minimd_close(job);
    if (!status)
        status = job->exit_status;
    else if (prints)
        fprintf(stderr, "%s: %s\n", heading, minimd_error(job));
    minimd_free(job);
    app_verify_release_checks(&checks);
    return status;
}
