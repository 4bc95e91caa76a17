/* Runs one command after another. Each is read, echoed and stripped of its comment. Then it has its
 * variables replaced, is cut into words, and is looked up in the table. */
#include "script/language/interpreter.h"

#include "driver/run.h"
#include "formats/text/text.h"
#include "md/setup/backup.h"
#include "script/language/look_ahead.h"

#include <stdlib.h>
#include <string.h>

static void echo(DriverSession *session, const char *command) {
    if (session->script->echo)
        driver_log_printf_to(session->log, (DriverLogTarget)session->script->echo, "%s\n", command);
}

Status script_call(ScriptCommand *command, DriverSession *session, ScriptWords *words) {
    script_words_fail(words, command(session, words));
    return script_words_check(words);
}

static bool changes_simulation(const ScriptCommandRow *row) {
    return row->kind == SCRIPT_CHANGES || row->kind == SCRIPT_EDITS;
}

static bool may_change_forces(const DriverSession *session, const ScriptCommandRow *row) {
    if (changes_simulation(row)) return true;
    for (const MdFix *fix = session->simulation->fixes; fix; fix = fix->next)
        if (md_fix_has_variables(fix)) return format_is_among(row->name, "variable next");
    return false;
}

/* A command that changes the atoms in several steps may be refused at a later one. Where the
 * session is to go on after that, it must leave nothing half done. */
static Status call_whole(DriverSession *session, const ScriptCommandRow *row, ScriptWords *words) {
    if (!session->outlives_errors || row->kind != SCRIPT_EDITS)
        return script_call(row->function, session, words);
    MdBackup backup = md_backup_create(session->system);
    Status status = comm_agree(session->system->comm, script_call(row->function, session, words));
    if (status) md_backup_restore(&backup, session->system);
    md_backup_destroy(&backup);
    return status;
}

/* A fault that lies ahead has a file and line of its own, so it goes to *ahead. */
static Status run_words(DriverSession *session, ScriptWords *words, Status *ahead) {
    const ScriptCommandRow *row = NULL;
    TRY(script_command_identify(session->script, words, &row));
    Status status = STATUS_OK;
    if (session->script->ahead) {
        status = script_look_ahead_command(session, row, words);
    } else {
        if (row->kind == SCRIPT_RUNS) *ahead = script_look_ahead(session, words);
        if (*ahead) return STATUS_OK;
        if (changes_simulation(row)) session->run->resumable = false;
        session->has_changed |= may_change_forces(session, row);
        if (words->id)
            status = md_group_find(&session->system->groups, words->group_name, &words->group);
        if (!status) status = call_whole(session, row, words);
        if (!status) status = script_words_end(words);
    }
    return base_status_prefix(status, "%s%s%s: ", row->name, words->style ? " " : "",
                              words->style ? words->style : "");
}

static Status run_command(DriverSession *session, char *command, Status *ahead) {
    echo(session, command);
    driver_session_forget_values(session);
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
    if (session->script->ahead) script_look_ahead_note(session->script, command, status);
    free(command);
    /* A command that fails leaves the sources as they were. */
    if (!status) return ahead;
    return base_status_prefix(status, "%s:%d: ", script_sources_path(sources),
                              script_sources_line(sources));
}

Status script_run_down_to(DriverSession *session, int depth) {
    Script *script = session->script;
    while (!script->stopped && script->sources.count > depth) {
        script->budget += SCRIPT_BUDGET_PER_COMMAND;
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
    return script_run_down_to(session, sources->count - 1);
}
