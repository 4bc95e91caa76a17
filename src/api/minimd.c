/* The entries of the library. Each hands a request to its function through `call`. */
#include "api/about.h"
#include "api/loans.h"
#include "api/values.h"
#include "base/escape.h"
#include "base/memory.h"
#include "driver/report.h"
#include "formats/text/text.h"
#include "script/language/interpreter.h"

#include <locale.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *text; /* a name, a path or commands */
    minimd_array array;
    void *result;
} Request;

typedef Status Work(minimd *job, Request *request);

/* A lone process survives even exhausted memory or a failing GPU, though the simulation does not.
 * One rank of several cannot tell the others, and so ends them all. */
static Status survive(Work *work, minimd *job, Request *request) {
    if (job->place.comm && comm_size(job->place.comm) > 1) return work(job, request);
    BaseEscape *const outer = base_escape, *const escape = BASE_NEW(BaseEscape, 1);
    Status status = STATUS_OK;
    base_escape = escape;
    if (setjmp(escape->place)) {
        job->is_closed = job->is_wrecked = true;
        status = RUN_FAILED("%s", escape->message);
    } else {
        if (job->machine.exec) port_exec_enter(job->machine.exec);
        status = work(job, request);
    }
    base_escape = outer;
    free(escape);
    return status;
}

/* The host's locale may write numbers with a comma, which no script or file may have. */
static int call(Work *work, minimd *job, Request *request) {
    if (!job) return MINIMD_BAD_INPUT;
    if (job->is_closed) return api_job_conclude(job, BAD_INPUT("the simulation is closed"));
    const locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0), before = uselocale(plain);
    if (job->session) driver_session_forget_values(job->session);
    Status status = survive(work, job, request);
    uselocale(before);
    freelocale(plain);
    return api_job_conclude(job, status);
}

/* The same for a request that cannot do without its text or the place for its result. */
static int call_with(const void *pointer, Work *work, minimd *job, Request *request) {
    if (job && !(pointer && request->text))
        return api_job_conclude(job, BAD_INPUT("an argument is NULL"));
    return call(work, job, request);
}

const char *minimd_version(void) {
    return api_about_version();
}

const char *minimd_error(const minimd *simulation) {
    return !simulation           ? "there is no simulation"
           : simulation->failure ? simulation->failure->message
                                 : "";
}

void minimd_set_interrupt(minimd *simulation, int (*check)(void *context), void *context) {
    if (simulation) simulation->interrupt = (DriverInterrupt){check, context};
}

/* --- Opening and closing. */

static Status start(minimd *job, Request *request) {
    TRY(comm_check_communicator(request->result));
    job->place.comm = job->place.everyone = comm_create_from(request->result);
    int count = 0;
    while (job->words[count]) count++;
    TRY(api_options_parse(&job->options, job->place.comm, count, job->words));
    TRY(comm_agree(job->place.comm, api_options_check_purpose(&job->options, API_FOR_LIBRARY)));
    return api_job_start(job, NULL);
}

static Status finish(minimd *job, Request *request) {
    (void)request;
    Status status = api_job_close(job);
    if (job->place.is_guest) comm_destroy(job->place.comm);
    job->place.comm = job->place.everyone = NULL;
    return status;
}

int minimd_open(minimd **simulation, const char *const *options, const void *communicator) {
    if (!simulation) return MINIMD_BAD_INPUT;
    minimd *job = *simulation = api_job_create(
        &(ApiOptions){0}, (ApiPlace){.is_guest = true, .sharers = 1}, (ScriptWorld){.count = 1});
    int count = 0;
    while (options && options[count]) count++;
    job->words = BASE_NEW(char *, count + 2);
    for (int k = 0; k <= count; k++)
        job->words[k] = base_format("%s", k ? options[k - 1] : "minimd");
    const int code = call(start, job, &(Request){.result = (void *)communicator});
    if (code && !job->is_closed) base_status_destroy(finish(job, NULL));
    return code;
}

int minimd_close(minimd *simulation) {
    if (simulation && simulation->is_closed) return api_job_conclude(simulation, STATUS_OK);
    return call(finish, simulation, NULL);
}

void minimd_free(minimd *simulation) {
    if (!simulation) return;
    minimd_close(simulation);
    api_job_release(simulation);
}

/* --- Commands. */

static void before_commands(minimd *job) {
    job->has_lists = false;
    api_loans_detach(job);
    if (job->session && !job->options.json) driver_report_keep_last(job->session->report);
}

static Status run_file(minimd *job, Request *request) {
    before_commands(job);
    return api_job_run_file(job, request->text);
}

static Status run_text(minimd *job, Request *request) {
    char *text = NULL;
    before_commands(job);
    Status status =
        format_text_clean("command", request->text, strlen(request->text), &(int64_t){0}, &text);
    if (!status) status = script_run(job->session, "command", text);
    free(text);
    return status;
}

int minimd_file(minimd *simulation, const char *path) {
    return call(run_file, simulation, &(Request){.text = path});
}

int minimd_command(minimd *simulation, const char *text) {
    return call_with(text, run_text, simulation, &(Request){.text = text});
}

/* --- Values. */

static Status get(minimd *job, Request *request) {
    return comm_agree(job->place.comm, api_values_get(job, request->text, request->result));
}

static Status set(minimd *job, Request *request) {
    return api_values_set(job, request->text, request->array);
}

static Status lend(minimd *job, Request *request) {
    return api_loans_lend(job, request->text, request->result);
}

static Status substitute(minimd *job, Request *request) {
    char *text = NULL;
    TRY(comm_agree(job->place.comm, script_substitute(job->session, request->text, &text)));
    free(job->text);
    *(const char **)request->result = job->text = text;
    return STATUS_OK;
}

static Status find_rows(minimd *job, Request *request) {
    const DriverReport *report = job->session ? job->session->report : NULL;
    if (!report || !report->run_count) return BAD_INPUT("there has been no run");
    const DriverRunRecord *run = &report->runs[report->run_count - 1];
    *(minimd_array *)request->result =
        (minimd_array){run->values, 2, run->row_count, run->column_count};
    request->text = run->keywords;
    return STATUS_OK;
}

int minimd_get(minimd *simulation, const char *name, minimd_array *array) {
    return call_with(array, get, simulation, &(Request){name, .result = array});
}

int minimd_set(minimd *simulation, const char *name, const double *values, int64_t rows,
               int64_t columns) {
    return call_with(values, set, simulation,
                     &(Request){name, .array = {values, 2, rows, columns}});
}

int minimd_lend(minimd *simulation, const char *name, struct DLManagedTensor **tensor) {
    return call_with(tensor, lend, simulation, &(Request){name, .result = (void *)tensor});
}

int minimd_substitute(minimd *simulation, const char *text, const char **result) {
    return call_with(result, substitute, simulation, &(Request){text, .result = (void *)result});
}

int minimd_thermo(minimd *simulation, minimd_array *rows, const char **keywords) {
    Request request = {"", .result = rows};
    const int code = call_with(rows, find_rows, simulation, &request);
    if (keywords) *keywords = request.text;
    return code;
}
