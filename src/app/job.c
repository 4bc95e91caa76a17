#include "app/job.h"

#include "app/about.h"
#include "app/input.h"
#include "app/verify.h"
#include "base/clock.h"
#include "io/analysis/text_file.h"
#include "io/minimd/run.h"
#include "io/report.h"
#include "io/script.h"
#include "io/signal.h"

#include <stdlib.h>

typedef struct {
    const AppOptions *options;
    Comm *comm;
    double started_at;
    AppInput input;
    AppMachine machine;
    IoSession *session;
    IoTextFile json; /* opened before the run, so that a bad path costs no time */
} Job;

static void print_header(const Job *job) {
    char *header = app_about_header(&job->machine, job->options, "  ");
    io_log_printf(job->session->log, "%s\n%s  using %d OpenMP thread(s) per MPI task\n",
                  app_about_program(), header, job->machine.exec->threads);
    free(header);
}

static Status define_variables(IoScript *script, const AppOptions *options) {
    for (int k = 0; k < options->variable_count; k++) {
        const AppVariable *variable = &options->variables[k];
        TRY(base_status_prefix(
            io_script_define(script, variable->name, variable->count, variable->values), "-var: "));
    }
    return options->echo ? io_script_set_echo(script, options->echo) : STATUS_OK;
}

static Status run_lammps(const Job *job) {
    print_header(job);
    TRY(io_script_run(job->session, job->input.name, job->input.text));
    char *time = io_summary_clock_text(base_clock_seconds() - job->started_at);
    io_log_printf(job->session->log, "Total wall time: %s\n", time);
    free(time);
    return STATUS_OK;
}

static Status run_minimd(const Job *job) {
    char *header = app_about_header(&job->machine, job->options, IO_MINIMD_HEADER_PREFIX);
    const IoMinimdJob minimd = {job->input.name, job->input.text, &job->options->minimd,
                                app_about_program(), header};
    Status status = io_minimd_run(job->session, &minimd);
    free(header);
    return status;
}

static Status run_verify(const Job *job) {
    const MdOptions options = app_options_for_system(job->options);
    print_header(job);
    io_signal_hold(false); /* there is nothing to save */
    return app_verify(job->machine.exec, job->comm, &options, job->session->log);
}

/* Enters the inputs in the register before any output is opened, so that none can replace them. */
static void find_inputs(const Job *job) {
    const AppInput *input = &job->input;
    io_files_add_input(job->session->files, input->path, IO_FILE_SCRIPT, false);
    const IoMinimdJob minimd = {input->name, input->text, .flags = &job->options->minimd};
    if (input->is_minimd)
        io_minimd_find_inputs(job->session, &minimd);
    else
        io_script_find_inputs(job->session, input->name, input->text);
}

static Status open_outputs(Job *job) {
    const AppOptions *options = job->options;
    IoLog *log = job->session->log;
    TRY(io_text_file_open(&job->json, job->session->files, options->json, IO_FILE_DUMP, false));
    if (job->json.stream) job->session->report = io_report_create();
    TRY(io_log_open(log, IO_LOG_SCREEN, options->screen, "w"));
    return io_log_open(log, IO_LOG_FILE, options->log ? options->log : "none", "w");
}

static Status run_session(Job *job) {
    const AppOptions *options = job->options;
    TRY(comm_agree(job->comm, define_variables(job->session->script, options)));
    if (!options->verify) find_inputs(job);
    TRY(open_outputs(job));
    if (options->verify) return run_verify(job);
    return job->input.is_minimd ? run_minimd(job) : run_lammps(job);
}

static void write_settings(IoDocument *json, const Job *job) {
    const AppOptions *options = job->options;
    const PortExec *exec = job->machine.exec;
    io_document_open(json, "settings", IO_DOCUMENT_MAP);
    io_document_open(json, "command", IO_DOCUMENT_ROW);
    for (int k = 0; k < options->argc; k++) io_document_text(json, NULL, options->argv[k]);
    io_document_close(json);
    io_document_text(json, "input", job->input.name);
    io_document_text(json, "dialect", job->input.is_minimd ? "minimd" : "lammps");
    io_document_integer(json, "ranks", comm_size(job->comm));
    io_document_integer(json, "threads", exec->threads);
    io_document_text(json, "backend", exec->backend);
    io_document_text(json, "isa", exec->isa);
    io_document_text(json, "halo", job->machine.halo);
    io_document_text(json, "precision", options->precision);
    io_document_text(json, "kernels", options->variant->engine->name);
    io_document_flag(json, "reproducible", options->reproducible);
    io_document_close(json);
}

static Status write_json(Job *job, Status outcome, int exit_status) {
    if (!job->json.stream) return STATUS_OK;
    IoDocument json = {.stream = job->json.stream};
    io_document_open(&json, NULL, IO_DOCUMENT_MAP);
    io_document_text(&json, "program", "minimd");
    io_document_integer(&json, "schema", 1);
    io_document_integer(&json, "status", outcome ? (int)outcome->code : exit_status);
    io_document_text(&json, "error", outcome ? outcome->message : NULL);
    io_document_number(&json, "wall_seconds", base_clock_seconds() - job->started_at);
    app_about_write_build(&json);
    write_settings(&json, job);
    app_about_write_machine(&json, &job->machine);
    io_report_write_runs(job->session->report, &json);
    io_document_close(&json);
    job->json.stream = NULL;
    return io_document_close_file(job->options->json, json.stream);
}

static Status first_failure(Status earlier, Status later) {
    if (!earlier) return later;
    base_status_destroy(later);
    return earlier;
}

/* Closes every output, whatever has failed before. */
static Status close_outputs(Job *job, Status status, int exit_status) {
    IoLog *log = job->session->log;
    io_log_show_progress(log, NULL);
    if (status) io_log_printf_to(log, IO_LOG_FILE, "ERROR: %s\n", status->message);
    status = first_failure(status, io_log_open(log, IO_LOG_FILE, "none", "w"));
    status = first_failure(status, io_log_open(log, IO_LOG_SCREEN, "none", "w"));
    return first_failure(status, comm_agree(job->comm, write_json(job, status, exit_status)));
}

static Status run(Job *job, int *exit_status) {
    const AppOptions *options = job->options;
    TRY(options->verify ? comm_agree(job->comm, app_options_check_purpose(options, APP_FOR_VERIFY))
                        : app_input_load(&job->input, options, job->comm));
    io_signal_hold(true);
    TRY(app_machine_create(&job->machine, options, job->comm));

    const MdOptions system = app_options_for_system(options);
    job->session = io_session_create(job->machine.exec, job->comm, &system);
    Status status = run_session(job);
    *exit_status = io_script_exit_status(job->session->script);
    status = close_outputs(job, status, *exit_status);
    io_text_file_close(&job->json);
    io_session_destroy(job->session);
    return status;
}

Status app_job_run(const AppOptions *options, Comm *comm, int *exit_status) {
    Job job = {.options = options, .comm = comm, .started_at = base_clock_seconds()};
    Status status = run(&job, exit_status);
    app_machine_destroy(&job.machine);
    free(job.input.text);
    return status;
}
