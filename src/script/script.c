#include "script/script.h"

#include "script/commands/commands.h"
#include "script/language/look_ahead.h"

#include <stdlib.h>

static Status evaluate_variable(DriverSession *session, const char *name, double *value) {
    if (value) return script_variable(session, name, value);
    if (script_variables_find(&session->script->variables, name)) return STATUS_OK;
    return BAD_INPUT("there is no variable '%.80s'", name);
}

DriverSession *script_session_create(PortExec *exec, Comm *comm, const MdOptions *options) {
    DriverSession *session = driver_session_create(exec, comm, options);
    session->variable = evaluate_variable;
    session->script = BASE_NEW(Script, 1);
    *session->script = (Script){.commands = script_commands,
                                .files = BASE_NEW(ScriptSourceCache, 1),
                                .echo = DRIVER_LOG_FILE};
    return session;
}

void script_session_destroy(DriverSession *session) {
    Script *script = session->script;
    driver_session_destroy(session);
    script_source_cache_destroy(script->files);
    free(script->files);
    script_variables_destroy(&script->variables);
    format_eam_funcfl_set_clear(&script->funcfl_files);
    free(script);
}

Status script_define(Script *script, const char *name, int count, char *const *values) {
    if (count < 1) return BAD_INPUT("the value of '%.80s' is missing", name);
    const ScriptVariable variable = {
        .name = (char *)name, .texts = (char **)values, .text_count = count, .last = count - 1};
    return script_variables_define(&script->variables, &variable);
}

Status script_set_echo(Script *script, const char *where) {
    ScriptWords words = {.count = 1, .word = (char **)&where};
    return script_words_choice(&words, "the echo style", SCRIPT_ECHO_TARGETS, &script->echo);
}

int script_exit_status(const Script *script) {
    return script->exit_status;
}

void script_find_inputs(DriverSession *session, const char *path, const char *text) {
    Script script = *session->script;
    DriverSession copy = *session;
    copy.script = &script;
    script.input = script_source_text_of_file(path, text);
    base_status_destroy(script_sources_push(&script.sources, script.input));
    Status faults = BAD_INPUT("the run will report these");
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
    if (!status) status = script_run_down_to(session, 0);
    if (status && status->code == STATUS_BAD_INPUT) script_look_ahead_complete(session, status);
    script_sources_destroy(&script->sources);
    script_source_text_release(script->input);
    free(script->faults);
    script->input = NULL;
    script->faults = NULL;
    script->fault_count = 0;
    return status;
}

void script_print_commands(FILE *stream) {
    script_commands_print(stream);
}
