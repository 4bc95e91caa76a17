/* The program. It starts the ranks, reads the command line, and has the library run the input. */
#include "api/about.h"
#include "app/partitions.h"
#include "app/signal.h"
#include "portability/profile.h"

#include <signal.h>
#include <stdlib.h>

/* For --help, --version and --list-devices. */
static Status inform(const ApiOptions *options) {
    if (options->help) api_options_print_help(stdout);
    if (options->version) api_about_print_version(stdout);
    if (options->list_devices) TRY(api_about_print_devices(stdout));
    if (fflush(stdout) == 0 && !ferror(stdout)) return STATUS_OK;
    return RUN_FAILED("cannot write to standard output");
}

static Status act(const ApiOptions *options, Comm *comm, int *exit_status) {
    if (options->help || options->version || options->list_devices)
        return comm_agree(comm, comm_rank(comm) ? STATUS_OK : inform(options));
    if (options->verify) TRY(comm_agree(comm, api_options_check_purpose(options, API_FOR_VERIFY)));
    if (options->partitions) return app_partitions_run(options, comm, exit_status);
    TRY(comm_agree(comm, api_options_check_purpose(options, API_FOR_ONE_JOB)));
    const ApiPlace place = {comm, comm, .sharers = 1};
    *exit_status = app_run(options, place, (ScriptWorld){.count = 1}, "ERROR");
    return STATUS_OK;
}

static int report(Status failure, bool prints) {
    const int exit_status = (int)failure->code;
    if (prints) fprintf(stderr, "ERROR: %s\n", failure->message);
    base_status_destroy(failure);
    return exit_status;
}

int main(int argc, char **argv) {
    signal(SIGXFSZ, SIG_IGN); /* so that a file past its size limit is a failed write */
    /* By default CUDA loads each kernel at its first launch, in the middle of a timed loop. */
    setenv("CUDA_MODULE_LOADING", "EAGER", 0);

    /* MPI's threads inherit blocked signals, so that a signal stays pending until a run looks for
     * it. */
    Comm *comm = NULL;
    app_signal_hold(true);
    Status status = comm_create(&argc, &argv, &comm);
    app_signal_hold(false);
    if (status) return report(status, true);

    ApiOptions options;
    int exit_status = 0;
    status = api_options_parse(&options, comm, argc, argv);
    if (!status) status = act(&options, comm, &exit_status);
    if (status) exit_status = report(status, comm_rank(comm) == 0);
    api_options_release(&options);
    port_tool_finish();
    comm_destroy(comm);
    return exit_status;
}
