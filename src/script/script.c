#include "script/script.h"

#include "md/force/two_body.h"
#include "md/pair/styles.h"
#include "script/commands/commands.h"
#include "script/language/look_ahead.h"

#include <stdlib.h>
#include <string.h>

#define COMMAND(name, kind, usage) {#name, NULL, script_command_##name, SCRIPT_##kind, usage, NULL},
#define STYLE(name, style, function, kind, usage) \
    {#name, style, script_command_##function, SCRIPT_##kind, usage, NULL},
#define STYLES(name, kind) {#name, NULL, script_command_##name, SCRIPT_##kind, NULL, name##_syntax},

static const MdSyntax *pair_style_syntax(int index) {
    return (const MdSyntax *)md_pair_styles[index];
}

static const MdSyntax *fix_syntax(int index) {
    return (const MdSyntax *)md_fix_styles[index];
}

static const MdSyntax *compute_syntax(int index) {
    return (const MdSyntax *)md_compute_styles[index];
}

static const ScriptCommandRow commands[] = {
#include "script/commands/table.h"
    {0}};

static Status evaluate_variable(DriverSession *session, const char *name, double *value) {
    if (value) return script_variable(session, name, value);
    if (script_is_atom_variable(session, name)) return script_refuse_atom_variable(name);
    if (script_variables_find(&session->script->variables, name)) return STATUS_OK;
    return BAD_INPUT("there is no variable '%.80s'", name);
}

DriverSession *script_session_create(PortExec *exec, Comm *comm, const MdOptions *options) {
    DriverSession *session = driver_session_create(exec, comm, options);
    session->variable = evaluate_variable;
    session->atom_variable = script_atom_variable;
    session->is_atom_variable = script_is_atom_variable;
    session->script = BASE_NEW(Script, 1);
    *session->script = (Script){.commands = commands,
                                .files = BASE_NEW(ScriptSourceCache, 1),
                                .echo = DRIVER_LOG_FILE,
                                .world.count = 1};
    return session;
}

void script_session_destroy(DriverSession *session) {
    Script *script = session->script;
    driver_session_destroy(session);
    script_source_cache_destroy(script->files);
    free(script->files);
    script_variables_destroy(&script->variables);
    for (int k = 0; k < MD_MAX_PAIR_PARTS; k++)
        format_eam_funcfl_set_clear(&script->funcfl_files[k]);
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
    script->echo = script_take_keyword(&words, "the echo style", SCRIPT_ECHO_TARGETS, NULL);
    return script_words_check(&words);
}

void script_set_world(Script *script, ScriptWorld world) {
    script->world = world;
}

bool script_has_quit(const Script *script, int *exit_status) {
    *exit_status = script->exit_status;
    return script->stopped;
}

/* ---- Input that is still arriving ---- */

bool script_starts_with_command(const char *text) {
    const size_t length = strcspn(text, " \t\n");
    for (const ScriptCommandRow *row = commands; row->name; row++)
        if (strlen(row->name) == length && !strncmp(row->name, text, length)) return true;
    return false;
}

bool script_is_unfinished(const char *text) {
    char *probe = base_format("%s\n", text); /* an unfinished command takes this empty line too */
    const char *cursor = probe, *end = probe + strlen(text);
    for (int line = 1; cursor < end;) {
        char *command = NULL;
        base_status_destroy(script_syntax_join_lines(&cursor, &line, &command));
        free(command);
    }
    const bool is_unfinished = cursor > end;
    free(probe);
    return is_unfinished;
}

/* It may also stand within the quotes of an `if`. */
bool script_has_jump(const char *text) {
    for (const char *word = text; (word = strstr(word, "jump")); word++) {
        const char *before = word;
        while (before > text && strchr(" \t", before[-1])) before--;
        if ((before == text || strchr("\n\"'", before[-1])) && strchr(" \t", word[4])) return true;
    }
    return false;
}

/* ---- Running ---- */

void script_find_inputs(DriverSession *session, const char *path, const char *text) {
    Script script = *session->script;
    DriverSession copy = *session;
    copy.script = &script;
    script.input = script_text_of_file(path, text);
    script.input_path = script.input->path;
    base_status_destroy(script_sources_push(&script.sources, script.input));
    Status faults = BAD_INPUT("the run will report these");
    script_look_ahead_complete(&copy, faults);
    base_status_destroy(faults);
    script_sources_destroy(&script.sources);
    script_text_release(script.input);
    free(script.faults);
}

Status script_run(DriverSession *session, const char *path, const char *text) {
    return script_run_part(session, (ScriptPart){path, text, .line = 1});
}

Status script_run_part(DriverSession *session, ScriptPart part) {
    Script *script = session->script;
    script->input = script_text_of_file(part.path, part.text);
    script->input->lines_before = part.start ? 0 : part.line - 1;
    script->input_path = base_format("%s", part.path);
    script->stopped = script->has_looked = script->checked_to_end = false;
    script->budget = SCRIPT_FIRST_BUDGET;
    Status status = script_sources_push(&script->sources, script->input);
    script->sources.stack[0].position = part.start;
    script->sources.stack[0].next_line = part.line;
    if (!status) status = script_run_down_to(session, 0);
    if (status && status->code == STATUS_BAD_INPUT) script_look_ahead_complete(session, status);
    script_sources_destroy(&script->sources);
    script_text_release(script->input);
    free(script->faults);
    free(script->input_path);
    free(script->first_folder);
    script->input = NULL;
    script->faults = script->input_path = script->first_folder = NULL;
    script->fault_count = 0;
    return status;
}

/* ---- The help ---- */

static void print_usage(FILE *stream, const ScriptCommandRow *row, const char *style,
                        bool takes_group, const char *usage) {
    const char *id = !script_command_takes_id(row) ? "" : takes_group ? " ID GROUP" : " ID all";
    fprintf(stream, "  %s%s%s%s%s%s\n", row->name, id, style ? " " : "", style ? style : "",
            *usage ? " " : "", usage);
}

static void print_coefficients(FILE *stream) {
    fputs("\nThe coefficients of pair_coeff:\n", stream);
    for (const MdPairStyle *const *style = md_pair_styles; *style; style++) {
        const MdTwoBodyStyle *two_body = (*style)->two_body;
        if (!two_body || !two_body->coefficients[0].name) continue;
        fprintf(stream, "  %s:", (*style)->syntax.name);
        for (int k = 0; two_body->coefficients[k].name; k++)
            fprintf(stream, " %s", two_body->coefficients[k].name);
        fputc('\n', stream);
    }
}

void script_print_commands(FILE *stream) {
    for (const ScriptCommandRow *row = commands; row->name; row++) {
        if (!row->styles) print_usage(stream, row, row->style, true, row->usage);
        for (int k = 0; row->styles && row->styles(k); k++) {
            char *usage = script_arguments_usage(row->styles(k));
            print_usage(stream, row, row->styles(k)->name, row->styles(k)->takes_group, usage);
            free(usage);
        }
    }
    print_coefficients(stream);
}
