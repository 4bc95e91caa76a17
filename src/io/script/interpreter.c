/* The life of one command: it is read, echoed, stripped of its comment, has its variables replaced,
 * is cut into words, looked up in the table, and run. */
#include "base/memory.h"
#include "io/log.h"
#include "io/run.h"
#include "io/script/look_ahead.h"
#include "io/script/state.h"
#include "io/script/syntax.h"

#include <stdlib.h>
#include <string.h>

IoScript *io_script_create(void) {
    IoScript *script = BASE_NEW(IoScript, 1);
    script->files = BASE_NEW(IoSourceCache, 1);
    script->echo = IO_LOG_FILE;
    return script;
}

void io_script_destroy(IoScript *script) {
    if (!script) return;
    io_source_cache_destroy(script->files);
    free(script->files);
    io_variables_destroy(&script->variables);
    io_eam_funcfl_set_clear(&script->funcfl_files);
    free(script);
}

bool io_script_has_quit(const IoScript *script) {
    return script->stopped;
}

int io_script_exit_status(const IoScript *script) {
    return script->exit_status;
}

static void echo(IoSession *session, const char *command) {
    if (session->script->echo)
        io_log_printf_to(session->log, (IoLogTarget)session->script->echo, "%s\n", command);
}

static Status call(IoSession *session, const IoCommandRow *row, IoWords *words) {
    if (session->script->ahead) return io_look_ahead_command(session, row, words);
    if (row->kind == IO_COMMAND_ACTS) session->run->resumable = false;
    TRY(row->function(session, words));
    return io_words_end(words);
}

/* A fault that lies ahead, and so has a place of its own, goes to *ahead. */
static Status run_words(IoSession *session, IoWords *words, Status *ahead) {
    const IoCommandRow *row = NULL;
    TRY(io_command_identify(words, &row));
    if (row->kind == IO_COMMAND_STEPS && !session->script->ahead)
        *ahead = io_look_ahead(session, words);
    if (*ahead) return STATUS_OK;
    return base_status_prefix(call(session, row, words), "%s%s%s: ", row->name,
                              words->style ? " " : "", words->style ? words->style : "");
}

static Status run_command(IoSession *session, char *command, Status *ahead) {
    echo(session, command);
    io_syntax_cut_comment(command);
    char *plain = NULL;
    TRY(io_script_substitute(session, command, &plain));
    if (strcmp(plain, command) != 0) echo(session, plain);
    IoWords words;
    Status status = io_syntax_split(plain, &words);
    if (!status && words.count) status = run_words(session, &words, ahead);
    free(words.word);
    free(plain);
    return status;
}

Status io_script_step(IoSession *session) {
    IoSources *sources = &session->script->sources;
    char *command = NULL;
    Status status = io_sources_next(sources, &command), ahead = STATUS_OK;
    if (!command) return status;
    if (!status) status = run_command(session, command, &ahead);
    if (session->script->ahead) io_look_ahead_weigh(session->script, command, status);
    free(command);
    /* A command that fails leaves the sources as they were. */
    if (!status) return ahead;
    return base_status_prefix(status, "%s:%d: ", io_sources_path(sources),
                              io_sources_line(sources));
}

/* Runs commands until only `depth` sources are left. */
static Status run_down_to(IoSession *session, int depth) {
    IoScript *script = session->script;
    while (!script->stopped && script->sources.count > depth) {
        script->allowance += IO_ALLOWANCE_PER_COMMAND;
        Status status = io_script_step(session); /* which may replace the system */
        TRY(comm_agree(session->system->comm, status));
        TRY(io_run_poll(session));
    }
    return STATUS_OK;
}

Status io_script_run_commands(IoSession *session, int count, char *const *commands) {
    IoSources *sources = &session->script->sources;
    if (!count) return STATUS_OK;
    TRY(io_sources_push_branch(sources, count, commands));
    return run_down_to(session, sources->count - 1);
}

void io_script_find_inputs(IoSession *session, const char *path, const char *text) {
    IoScript script = *session->script;
    IoSession copy = *session;
    copy.script = &script;
    script.input = io_source_text_of_file(path, text);
    base_status_destroy(io_sources_push(&script.sources, script.input));
    Status faults = base_fail(STATUS_BAD_INPUT, "the run will report these");
    io_look_ahead_complete(&copy, faults);
    base_status_destroy(faults);
    io_sources_destroy(&script.sources);
    io_source_text_release(script.input);
    free(script.faults);
}

Status io_script_run(IoSession *session, const char *path, const char *text) {
    IoScript *script = session->script;
    script->input = io_source_text_of_file(path, text);
    script->stopped = script->has_looked = script->checked_to_end = false;
    script->allowance = IO_FIRST_ALLOWANCE;
    Status status = io_sources_push(&script->sources, script->input);
    if (!status) status = run_down_to(session, 0);
    if (status && status->code == STATUS_BAD_INPUT) io_look_ahead_complete(session, status);
    io_sources_destroy(&script->sources);
    io_source_text_release(script->input);
    free(script->faults);
    script->input = NULL;
    script->faults = NULL;
    script->fault_count = 0;
    return status;
}
