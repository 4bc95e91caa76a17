/* if, include, label, jump, clear and quit. */
#include "io/commands.h"
#include "io/script/formula.h"
#include "io/script/look_ahead.h"
#include "io/script/state.h"
#include "io/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *condition; /* NULL for `else` */
    char **commands;
    int count;
} Branch;

/* The first branch, or one that starts with `elif` or `else`. */
static Status take_branch(IoWords *words, bool is_first, Branch *branch) {
    *branch = (Branch){0};
    if (is_first || io_words_accept(words, "elif"))
        TRY(io_words_text(words, "the condition", &branch->condition));
    else
        words->next++;
    if (is_first && !io_words_accept(words, "then"))
        return base_fail(STATUS_BAD_INPUT,
                         "'then' must follow the condition, which needs quotes if it has blanks");
    branch->commands = words->word + words->next;
    while (io_words_left(words) && !io_text_is_among(words->word[words->next], "elif else")) {
        words->next++;
        branch->count++;
    }
    if (!branch->count) return base_fail(STATUS_BAD_INPUT, "a branch has no commands");
    return branch->condition ? STATUS_OK : io_words_end(words);
}

static Status decide(IoSession *session, const Branch *branch, bool *taken) {
    char *plain = NULL;
    double truth = 1;
    Status status = STATUS_OK;
    if (branch->condition) {
        TRY(io_script_substitute(session, branch->condition, &plain));
        status = io_formula_decide(session, plain, &truth);
    }
    free(plain);
    TRY(status);
    if (session->script->surveying) truth = (double)NAN;
    if (isnan(truth)) io_look_ahead_branch(session, branch->count, branch->commands);
    *taken = truth == 1;
    return STATUS_OK;
}

Status io_command_if(IoSession *session, IoWords *words) {
    Branch chosen = {0};
    for (bool is_first = true; is_first || io_words_left(words); is_first = false) {
        Branch branch;
        bool taken = false;
        TRY(take_branch(words, is_first, &branch));
        if (!chosen.count) TRY(decide(session, &branch, &taken));
        if (taken) chosen = branch;
    }
    if (!chosen.count) return STATUS_OK;
    return io_sources_push_branch(&session->script->sources, chosen.count, chosen.commands);
}

static Status load(IoSession *session, const char *path, IoSourceText **text) {
    io_files_add_input(session->files, path, IO_FILE_INCLUDE, session->script->ahead);
    if (session->script->ahead) return io_look_ahead_load(session, path, text);
    return io_source_cache_load(session->script->files, session->system->comm, path, text);
}

Status io_command_include(IoSession *session, IoWords *words) {
    const char *path = NULL;
    IoSourceText *text = NULL;
    TRY(io_words_text(words, "the file", &path));
    TRY(io_words_end(words));
    TRY(load(session, path, &text));
    return text ? io_sources_push(&session->script->sources, text) : STATUS_OK;
}

Status io_command_label(IoSession *session, IoWords *words) {
    (void)session;
    const char *name = NULL;
    TRY(io_words_text(words, "the name", &name));
    return io_words_end(words);
}

Status io_command_jump(IoSession *session, IoWords *words) {
    IoScript *script = session->script;
    const char *path = NULL, *label = NULL;
    TRY(io_words_text(words, "the file", &path));
    if (io_words_left(words)) TRY(io_words_text(words, "the label", &label));
    TRY(io_words_end(words));
    if (script->skips_jump) {
        script->skips_jump = false;
        return STATUS_OK;
    }
    if (!strcmp(path, "SELF") || !strcmp(path, io_sources_path(&script->sources)))
        return io_sources_jump(&script->sources, NULL, label);
    IoSourceText *text = NULL;
    TRY(load(session, path, &text));
    return text ? io_sources_jump(&script->sources, text, label) : STATUS_OK;
}

Status io_command_clear(IoSession *session, IoWords *words) {
    TRY(io_words_end(words));
    io_session_clear(session);
    return STATUS_OK;
}

Status io_command_quit(IoSession *session, IoWords *words) {
    if (io_words_left(words))
        TRY(io_words_int(words, "the exit status", 0, 255, &session->script->exit_status));
    session->script->stopped = true;
    return io_words_end(words);
}
