/* run and log. */
#include "script/commands/commands.h"

#include "driver/run.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    int64_t count;
    int64_t start, stop; /* of the ramps, or -1 */
    int64_t every;       /* the most steps in one piece */
    bool upto, pre, post;
    char *const *commands; /* to run after each piece */
    int command_count;
} RunWords;

static void take_every(ScriptWords *words, RunWords *run) {
    run->every = script_take_long(words, "the interval", 1, FORMAT_MAX_STEP);
    run->commands = words->word + words->next;
    const int count = words->count - words->next;
    run->command_count = strcmp(script_take_text(words, "a command or NULL"), "NULL") ? count : 0;
    if (run->command_count) words->next = words->count;
}

static void take_run_keyword(ScriptWords *words, RunWords *run) {
    enum { UPTO, START, STOP, PRE, POST, EVERY };
    const int keyword =
        script_take_keyword(words, "keyword", "upto start stop pre post every", NULL);
    if (keyword == UPTO) run->upto = true;
    if (keyword == START) run->start = script_take_long(words, "start", 0, FORMAT_MAX_STEP);
    if (keyword == STOP) run->stop = script_take_long(words, "stop", 0, FORMAT_MAX_STEP);
    if (keyword == PRE) run->pre = script_take_yes_no(words, "pre");
    if (keyword == POST) run->post = script_take_yes_no(words, "post");
    if (keyword == EVERY) take_every(words, run);
}

static Status check_range(const RunWords *run, int64_t first, int64_t last) {
    if (last < first)
        return BAD_INPUT("cannot run up to step %" PRId64 " from step %" PRId64, last, first);
    if (run->start <= first && (run->stop < 0 || run->stop >= last)) return STATUS_OK;
    return BAD_INPUT("start and stop must enclose the run, from step %" PRId64 " to %" PRId64,
                     first, last);
}

static void warn_of_omissions(DriverSession *session) {
    if (session->simulation->pair_state == MD_PAIR_NOT_GIVEN)
        driver_log_warn(session->log, "there is no pair style, so the atoms do not interact");
    for (const MdFix *fix = session->simulation->fixes; fix; fix = fix->next)
        if (fix->style->integrates) return;
    driver_log_warn(session->log,
                    "there is no integrator, such as fix nve, so the atoms will not move");
}

/* Runs the next piece of the `left` steps, and then the commands. */
static Status run_piece(DriverSession *session, const RunWords *run, bool is_first, int64_t *left) {
    const int64_t step = session->system->step, steps = *left < run->every ? *left : run->every;
    TRY(check_range(run, step, step + *left));
    *left -= steps;
    const bool in_pieces = run->every != INT64_MAX;
    const bool full = run->post || (in_pieces && !*left);
    const DriverRunPlan plan = {.steps = steps,
                                .ramp_before = run->start < 0 ? 0 : step - run->start,
                                .ramp_after = run->stop < 0 ? 0 : run->stop - step - steps,
                                .resumes = !run->pre && !(in_pieces && is_first),
                                .summary = full ? DRIVER_SUMMARY_FULL : DRIVER_SUMMARY_BRIEF};
    TRY(driver_run_steps(session, plan));
    return script_run_commands(session, run->command_count, run->commands);
}

Status script_command_run(DriverSession *session, ScriptWords *words) {
    RunWords run = {.start = -1, .stop = -1, .every = INT64_MAX, .pre = true, .post = true};
    run.count = script_take_long(words, "the number of steps", 0, FORMAT_MAX_STEP);
    while (script_words_left(words)) take_run_keyword(words, &run);
    TRY(script_words_end(words));
    if (driver_run_is_skipped(session)) return STATUS_OK;
    int64_t left = run.upto ? run.count - session->system->step : run.count;
    if (left > 0 && session->system->type_count) warn_of_omissions(session);
    TRY(run_piece(session, &run, true, &left));
    while (left && !session->script->stopped && !driver_run_is_skipped(session))
        TRY(run_piece(session, &run, false, &left));
    return STATUS_OK;
}

Status script_command_log(DriverSession *session, ScriptWords *words) {
    const char *path = script_take_text(words, "the file");
    const bool append = script_words_accept(words, "append");
    if (strcmp(path, "none") != 0)
        script_check_output(words, session->files, FORMAT_FILE_LOG, path);
    TRY(script_words_end(words));
    return driver_log_open(session->log, DRIVER_LOG_FILE, path, append ? "a" : "w");
}
