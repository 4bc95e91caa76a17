/* The life of one command: it is read, echoed, stripped of its comment, has its variables replaced,
 * is cut into words, looked up in the table, and run. */
#include "base/memory.h"
#include "driver/log.h"
#include "driver/run.h"
#include "script/language/look_ahead.h"
#include "script/language/state.h"
#include "script/language/syntax.h"

#include <stdlib.h>
#include <string.h>

Script *script_create(void) {
    Script *script = BASE_NEW(Script, 1);
    script->files = BASE_NEW(ScriptSourceCache, 1);
    script->echo = DRIVER_LOG_FILE;
    return script;
}

void script_destroy(Script *script) {
    if (!script) return;
    script_source_cache_destroy(script->files);
    free(script->files);
    script_variables_destroy(&script->variables);
    format_eam_funcfl_set_clear(&script->funcfl_files);
    free(script);
}

bool script_has_quit(const Script *script) {
    return script->stopped;
}

int script_exit_status(const Script *script) {
    return script->exit_status;
}

static void echo(DriverSession *session, const char *command) {
    if (session->script->echo)
        driver_log_printf_to(session->log, (DriverLogTarget)session->script->echo, "%s\n", command);
}

static Status call(DriverSession *session, const ScriptCommandRow *row, ScriptWords *words) {
    if (session->script->ahead) return script_look_ahead_command(session, row, words);
    if (row->kind == SCRIPT_COMMAND_ACTS) session->run->resumable = false;
    TRY(row->function(session, words));
    return script_words_end(words);
}

/* A fault that lies ahead, and so has a place of its own, goes to *ahead. */
static Status run_words(DriverSession *session, ScriptWords *words, Status *ahead) {
    const ScriptCommandRow *row = NULL;
    TRY(script_command_identify(words, &row));
    if (row->kind == SCRIPT_COMMAND_STEPS && !session->script->ahead)
        *ahead = script_look_ahead(session, words);
    if (*ahead) return STATUS_OK;
    return base_status_prefix(call(session, row, words), "%s%s%s: ", row->name,
                              words->style ? " " : "", words->style ? words->style : "");
}

static Status run_command(DriverSession *session, char *command, Status *ahead) {
    echo(session, command);
    script_syntax_cut_comment(command);
    char *plain = NULL;
    TRY(script_substitute(session, command, &plain));
    if (strcmp(plain, command) != 0) echo(session, plain);
    ScriptWords words;
    Status status = script_syntax_split(plain, &words);
    if (!status && words.count) status = run_words(session, &words, ahead);
    free(words.word);
    free(plain);
    return status;
}

Status script_step(DriverSession *session) {
    ScriptSources *sources = &session->script->sources;
    char *command = NULL;
    Status status = script_sources_next(sources, &command), ahead = STATUS_OK;
    if (!command) return status;
    if (!status) status = run_command(session, command, &ahead);
    if (session->script->ahead) script_look_ahead_weigh(session->script, command, status);
    free(command);
    /* A command that fails leaves the sources as they were. */
    if (!status) return ahead;
    return base_status_prefix(status, "%s:%d: ", script_sources_path(sources),
                              script_sources_line(sources));
}

/* Runs commands until only `depth` sources are left. */
static Status run_down_to(DriverSession *session, int depth) {
    Script *script = session->script;
    while (!script->stopped && script->sources.count > depth) {
        script->allowance += SCRIPT_ALLOWANCE_PER_COMMAND;
        Status status = script_step(session); /* which may replace the system */
        TRY(comm_agree(session->system->comm, status));
        TRY(driver_run_poll(session));
    }
    return STATUS_OK;
}

Status script_run_commands(DriverSession *session, int count, char *const *commands) {
    ScriptSources *sources = &session->script->sources;
    if (!count) return STATUS_OK;
    TRY(script_sources_push_branch(sources, count, commands));
    return run_down_to(session, sources->count - 1);
}

void script_find_inputs(DriverSession *session, const char *path, const char *text) {
    Script script = *session->script;
    DriverSession copy = *session;
    copy.script = &script;
    script.input = script_source_text_of_file(path, text);
    base_status_destroy(script_sources_push(&script.sources, script.input));
    Status faults = base_fail(STATUS_BAD_INPUT, "the run will report these");
    script_look_ahead_complete(&copy, faults);
    base_status_destroy(faults);
    script_sources_destroy(&script.sources);
    script_source_text_release(script.input);
    free(script.faults);
}

Status script_run(DriverSession *session, const char *path, const char *text) {
    Script *script = session->script;
    script->input = script_source_text_of_file(path, text);
    script->stopped = script->has_looked = script->checked_to_end = false;
    script->allowance = SCRIPT_FIRST_ALLOWANCE;
    Status status = script_sources_push(&script->sources, script->input);
    if (!status) status = run_down_to(session, 0);
    if (status && status->code == STATUS_BAD_INPUT) script_look_ahead_complete(session, status);
    script_sources_destroy(&script->sources);
    script_source_text_release(script->input);
    free(script->faults);
    script->input = NULL;
    script->faults = NULL;
    script->fault_count = 0;
    return status;
}
