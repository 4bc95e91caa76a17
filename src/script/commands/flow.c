/* if, include, label, jump, clear and quit. */
#include "script/commands/commands.h"

#include "script/language/formula.h"
#include "script/language/look_ahead.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *condition; /* NULL for `else` */
    char **commands;
    int count;
} Branch;

/* The first branch, or one that starts with `elif` or `else`. */
static Status take_branch(ScriptWords *words, bool is_first, Branch *branch) {
    *branch = (Branch){0};
    if (is_first || script_words_accept(words, "elif"))
        branch->condition = script_take_text(words, "the condition");
    else
        words->next++;
    if (is_first && !script_words_accept(words, "then"))
        return BAD_INPUT("'then' must follow the condition, which needs quotes if it has blanks");
    branch->commands = words->word + words->next;
    while (script_words_left(words) && !format_is_among(script_words_peek(words), "elif else")) {
        words->next++;
        branch->count++;
    }
    if (!branch->count) return BAD_INPUT("a branch has no commands");
    return branch->condition ? STATUS_OK : script_words_end(words);
}

static Status decide(DriverSession *session, const Branch *branch, bool *taken) {
    char *plain = NULL;
    double truth = 1;
    if (branch->condition) TRY(script_substitute(session, branch->condition, &plain));
    Status status = plain ? script_formula_decide(session, plain, &truth) : STATUS_OK;
    free(plain);
    TRY(status);
    if (session->script->scanning) truth = (double)NAN;
    if (isnan(truth)) script_look_ahead_branch(session, branch->count, branch->commands);
    *taken = truth == 1;
    return STATUS_OK;
}

Status script_command_if(DriverSession *session, ScriptWords *words) {
    Branch chosen = {0};
    for (bool is_first = true; is_first || script_words_left(words); is_first = false) {
        Branch branch;
        bool taken = false;
        TRY(take_branch(words, is_first, &branch));
        if (!chosen.count) TRY(decide(session, &branch, &taken));
        if (taken) chosen = branch;
    }
    if (!chosen.count) return STATUS_OK;
    return script_sources_push_branch(&session->script->sources, chosen.count, chosen.commands);
}

static Status load(DriverSession *session, const char *path, ScriptText **text) {
    format_files_add_input(session->files, path, FORMAT_FILE_INCLUDE, session->script->ahead);
    if (session->script->ahead) return script_look_ahead_load(session, path, text);
    return script_source_cache_load(session->script->files, session->system->comm, path, text);
}

Status script_command_include(DriverSession *session, ScriptWords *words) {
    const char *path = script_take_text(words, "the file");
    ScriptText *text = NULL;
    TRY(script_words_end(words));
    TRY(load(session, path, &text));
    return text ? script_sources_push(&session->script->sources, text) : STATUS_OK;
}

Status script_command_label(DriverSession *session, ScriptWords *words) {
    (void)session;
    script_take_text(words, "the name");
    return script_words_end(words);
}

Status script_command_jump(DriverSession *session, ScriptWords *words) {
    Script *script = session->script;
    const char *path = script_take_text(words, "the file");
    const char *label = script_words_left(words) ? script_take_text(words, "the label") : NULL;
    TRY(script_words_end(words));
    if (script->skips_jump) {
        script->skips_jump = false;
        return STATUS_OK;
    }
    /* In another folder, the same name may be that of another file. */
    const bool has_moved = script->first_folder || script->later_folder;
    if (!strcmp(path, "SELF") ||
        (!has_moved && !strcmp(path, script_sources_path(&script->sources))))
        return script_sources_jump(&script->sources, NULL, label);
    ScriptText *text = NULL;
    TRY(load(session, path, &text));
    return text ? script_sources_jump(&script->sources, text, label) : STATUS_OK;
}

Status script_command_clear(DriverSession *session, ScriptWords *words) {
    TRY(script_words_end(words));
    driver_session_clear(session);
    return STATUS_OK;
}

Status script_command_quit(DriverSession *session, ScriptWords *words) {
    if (script_words_left(words))
        session->script->exit_status = script_take_int(words, "the exit status", 0, 255);
    TRY(script_words_check(words));
    session->script->stopped = true;
    return script_words_end(words);
}
