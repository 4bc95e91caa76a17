#include "api/job.h"

#include "api/about.h"
#include "api/loans.h"
#include "base/clock.h"
#include "base/memory.h"
#include "driver/report.h"
#include "driver/run.h"
#include "script/minimd/run.h"

#include <stdlib.h>
#include <string.h>

minimd *api_job_create(const ApiOptions *options, ApiPlace place, ScriptWorld world) {
    minimd *job = BASE_NEW(minimd, 1);
    *job = (minimd){*options, place, world, .started_at = base_clock_seconds()};
    return job;
}

/* --- The start. */

static Status define_variables(Script *script, const ApiOptions *options) {
    for (int k = 0; k < options->variable_count; k++) {
        const ApiVariable *variable = &options->variables[k];
        TRY(base_status_prefix(
            script_define(script, variable->name, variable->count, variable->values), "-var: "));
    }
    return options->echo ? script_set_echo(script, options->echo) : STATUS_OK;
}

/* Registers the files that an input reads, so that no output can overwrite one. */
static void protect_inputs(const minimd *job, const ApiInput *input) {
    format_files_add_input(job->session->files, input->path, FORMAT_FILE_SCRIPT, false);
    const ScriptMinimdJob dialect = {input->name, input->text, .flags = &job->options.minimd};
    if (input->is_minimd)
        script_minimd_find_inputs(job->session, &dialect);
    else
        script_find_inputs(job->session, input->name, input->text);
}

static Status open_outputs(minimd *job) {
    const ApiOptions *options = &job->options;
    DriverLog *log = job->session->log;
    TRY(format_text_file_open(&job->json, job->session->files, options->json, FORMAT_FILE_DUMP,
                              false));
    if (job->json.stream || job->place.is_guest) job->session->report = driver_report_create();
    TRY(driver_log_open(log, DRIVER_LOG_SCREEN, options->screen, "w"));
    return driver_log_open(log, DRIVER_LOG_FILE, options->log ? options->log : "none", "w");
}

static void print_header(const minimd *job) {
    char *header = api_about_header(&job->machine, &job->options, &job->inert, "  ");
    driver_log_printf(job->session->log, "%s\n%s  using %d OpenMP thread(s) per MPI task\n",
                      api_about_program(), header, job->machine.exec->threads);
    free(header);
}

Status api_job_start(minimd *job, const ApiInput *input) {
    const ApiOptions *options = &job->options;
    const bool is_minimd = input && input->is_minimd;
    if (job->will_start) job->will_start();
    TRY(api_machine_create(&job->machine, options, &job->place));
    const bool has_data_file =
        is_minimd && script_minimd_has_data_file(input->text, &options->minimd);
    job->inert = api_options_find_inert(options, job->machine.exec, has_data_file);

    const MdOptions system = api_options_for_system(options);
    job->session = script_session_create(job->machine.exec, job->place.comm, &system);
    job->session->interrupt = &job->interrupt;
    job->session->partition = job->world.index;
    job->session->outlives_errors = job->place.is_guest;
    script_set_world(job->session->script, job->world);
    TRY(comm_agree(job->place.comm, define_variables(job->session->script, options)));
    if (input) protect_inputs(job, input);
    TRY(open_outputs(job));
    if (!is_minimd) print_header(job);
    return STATUS_OK;
}

/* --- Running an input. */

static Status run_minimd(const minimd *job, const ApiInput *input) {
    char *header =
        api_about_header(&job->machine, &job->options, &job->inert, SCRIPT_MINIMD_HEADER_PREFIX);
    const ScriptMinimdJob dialect = {input->name,         input->text, &job->options.minimd,
                                     api_about_program(), header,      job->inert.words};
    Status status = script_minimd_run(job->session, &dialect);
    free(header);
    return status;
}

/* A mistake in a typed command is shown, and the user may go on. */
static Status forgive(const minimd *job, Status status) {
    if (!status || status->code != STATUS_BAD_INPUT) return status;
    driver_log_printf(job->session->log, "ERROR: %s\n", status->message);
    base_status_destroy(status);
    return STATUS_OK;
}

/* Runs the text part by part, as it arrives. A `jump` may lead to any line, and so a part of a pipe
 * that has one waits for all the rest. */
static Status run_lammps(minimd *job, ApiInput *input) {
    DriverSession *session = job->session;
    size_t done = 0;
    for (int line = 1;;) {
        const bool jumps = script_has_jump(input->text + done);
        if (done < input->size && !(jumps && input->is_open && !input->is_typed)) {
            const size_t first = jumps ? 0 : done;
            const ScriptPart part = {input->name, input->text + first, done - first, line};
            Status status = script_run_part(session, part);
            TRY(input->is_typed ? forgive(job, status) : status);
            if (script_has_quit(session->script, &job->exit_status)) return STATUS_OK;
            while (done < input->size) line += input->text[done++] == '\n';
        }
        if (!input->is_open) return STATUS_OK;
        TRY(driver_run_poll(session));
        TRY(api_input_read_on(input, job->place.comm));
    }
}

static Status run_input(minimd *job, ApiInput *input) {
    const ApiPurpose purpose = input->is_minimd ? API_FOR_MINIMD : API_FOR_LAMMPS;
    TRY(comm_agree(job->place.comm, api_options_check_purpose(&job->options, purpose)));
    if (!job->input_name) {
        job->input_name = base_format("%s", input->name);
        job->dialect = input->is_minimd ? "minimd" : "lammps";
    }
    if (job->session)
        protect_inputs(job, input);
    else
        TRY(api_job_start(job, input));
    if (input->is_minimd) return run_minimd(job, input);
    TRY(run_lammps(job, input));
    if (job->place.is_guest) return STATUS_OK;
    char *time = driver_summary_clock_text(base_clock_seconds() - job->started_at);
    driver_log_printf(job->session->log, "Total wall time: %s\n", time);
    free(time);
    return STATUS_OK;
}

Status api_job_run_file(minimd *job, const char *path) {
    ApiInput input;
    /* Partitions choose their hardware together, so they must all get that far, or none. */
    Status status = api_input_open(&input, path, job->place.everyone);
    if (!status) status = run_input(job, &input);
    api_input_destroy(&input);
    return status;
}

/* --- The end. */

static void write_settings(FormatDocument *json, const minimd *job) {
    const ApiOptions *options = &job->options;
    const PortExec *exec = job->machine.exec;
    format_document_open(json, "settings", FORMAT_DOCUMENT_MAP);
    format_document_texts(json, "command", (const char *const *)options->argv);
    format_document_texts(json, "options_without_effect", job->inert.words);
    format_document_text(json, "input", job->input_name);
    format_document_text(json, "dialect", job->dialect);
    format_document_integer(json, "ranks", comm_size(job->place.comm));
    format_document_integer(json, "threads", exec->threads);
    format_document_text(json, "backend", exec->backend);
    format_document_text(json, "isa", exec->isa);
    format_document_text(json, "halo", job->machine.halo);
    format_document_flag(json, "loopback", options->loopback);
    format_document_text(json, "precision", options->precision);
    format_document_text(json, "kernels", options->variant->engine->name);
    format_document_flag(json, "profile", options->profile);
    format_document_flag(json, "reproducible", options->reproducible);
    format_document_close(json);
}

static Status write_json(minimd *job, Status outcome) {
    if (!job->json.stream) return STATUS_OK;
    FormatDocument json = {.stream = job->json.stream};
    format_document_open(&json, NULL, FORMAT_DOCUMENT_MAP);
    format_document_text(&json, "program", "minimd");
    format_document_integer(&json, "schema", 1);
    format_document_integer(&json, "status", outcome ? (int)outcome->code : job->exit_status);
    format_document_text(&json, "error", outcome ? outcome->message : NULL);
    format_document_number(&json, "wall_seconds", base_clock_seconds() - job->started_at);
    api_about_write_build(&json);
    write_settings(&json, job);
    api_about_write_machine(&json, &job->machine);
    driver_report_write_runs(job->session->report, &json);
    if (job->write_more) job->write_more(job->more, &json);
    format_document_close(&json);
    job->json.stream = NULL;
    return format_document_close_file(job->options.json, json.stream);
}

static Status first_failure(Status earlier, Status later) {
    if (!earlier) return later;
    base_status_destroy(later);
    return earlier;
}

int api_job_conclude(minimd *job, Status status) {
    base_status_destroy(job->failure);
    job->failure = status;
    if (status && job->session && !job->is_wrecked) {
        DriverLog *log = job->session->log;
        driver_log_show_progress(log, NULL);
        driver_log_printf_to(log, DRIVER_LOG_FILE, "ERROR: %s\n", status->message);
        base_status_destroy(driver_log_flush(log));
    }
    return status ? (int)status->code : MINIMD_OK;
}

Status api_job_close(minimd *job) {
    job->is_closed = true;
    if (!job->session) return STATUS_OK;
    DriverLog *log = job->session->log;
    Status status = driver_log_open(log, DRIVER_LOG_FILE, "none", "w");
    status = first_failure(status, driver_log_open(log, DRIVER_LOG_SCREEN, "none", "w"));
    Status written = write_json(job, job->failure ? job->failure : status);
    status = first_failure(status, comm_agree(job->place.comm, written));
    format_text_file_close(&job->json);
    script_session_destroy(job->session);
    job->session = NULL;
    return status;
}

void api_job_release(minimd *job) {
    if (atomic_fetch_sub(&job->other_users, 1) > 0) return;
    if (job->machine.exec && !job->is_wrecked) {
        port_exec_enter(job->machine.exec);
        api_loans_collect(job);
        api_machine_destroy(&job->machine);
    }
    if (job->words) api_options_release(&job->options);
    for (char **word = job->words; word && *word; word++) free(*word);
    free((void *)job->words);
    base_status_destroy(job->failure);
    free(job->input_name);
    free(job->values);
    free(job->text);
    free(job);
}
