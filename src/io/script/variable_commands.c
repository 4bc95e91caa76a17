/* variable, next and the option -var. */
#include "io/commands.h"
#include "io/script/state.h"
#include "io/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

Status io_script_define(IoScript *script, const char *name, int count, char *const *values) {
    if (count < 1) return base_fail(STATUS_BAD_INPUT, "the value of '%.80s' is missing", name);
    const IoVariable variable = {
        .name = (char *)name, .texts = (char **)values, .text_count = count, .last = count - 1};
    return io_variables_define(&script->variables, &variable);
}

/* N [pad], which counts from 1, or FIRST LAST [pad]. */
static Status read_loop(IoWords *words, IoVariable *loop) {
    bool pads = !strcmp(words->word[words->count - 1], "pad");
    loop->position = 1;
    if (words->count - words->next - pads > 1)
        TRY(io_words_long(words, "the first value", 0, INT64_MAX, &loop->position));
    TRY(io_words_long(words, "the last value", loop->position, INT64_MAX, &loop->last));
    if (io_words_accept(words, "pad")) loop->width = snprintf(NULL, 0, "%" PRId64, loop->last);
    return STATUS_OK;
}

static Status read_texts(IoWords *words, IoVariable *variable) {
    const char *text = NULL;
    variable->texts = words->word + words->next;
    TRY(io_words_text(words, "the value", &text));
    if (variable->style == IO_VARIABLE_INDEX) words->next = words->count;
    if (variable->style == IO_VARIABLE_FORMAT) {
        TRY(io_words_text(words, "the format", &text));
        TRY(io_format_check(text, IO_FORMAT_DOUBLE));
    }
    variable->text_count = (int)(words->word + words->next - variable->texts);
    variable->last = variable->text_count - 1;
    if (!io_words_left(words)) return STATUS_OK;
    return base_fail(STATUS_BAD_INPUT, "unexpected word '%.80s'; a value with blanks needs quotes",
                     words->word[words->next]);
}

/* A string has its variables replaced once, when it is defined, even within quotes. */
static Status define_string(IoSession *session, IoVariable variable) {
    char *value = NULL;
    TRY(io_script_substitute(session, variable.texts[0], &value));
    variable.texts = &value;
    Status status = io_variables_define(&session->script->variables, &variable);
    free(value);
    return status;
}

Status io_command_variable(IoSession *session, IoWords *words) {
    IoVariables *variables = &session->script->variables;
    const char *name = NULL;
    TRY(io_words_text(words, "the name", &name));
    if (io_words_accept(words, "delete")) {
        IoVariable *old = io_variables_find(variables, name);
        if (old) io_variables_remove(variables, old);
        return io_words_end(words);
    }
    int style = 0;
    TRY(io_words_keyword(words, "the style", io_variable_styles,
                         "world universe uloop file atomfile python timer internal atom vector",
                         &style));
    IoVariable variable = {.name = (char *)name, .style = (IoVariableStyle)style};
    TRY((style == IO_VARIABLE_LOOP ? read_loop : read_texts)(words, &variable));
    TRY(io_words_end(words));
    if (style == IO_VARIABLE_STRING) return define_string(session, variable);
    return io_variables_define(variables, &variable);
}

Status io_command_next(IoSession *session, IoWords *words) {
    IoScript *script = session->script;
    do {
        const char *name = NULL;
        IoVariable *variable = NULL;
        TRY(io_words_text(words, "the variable's name", &name));
        if (io_script_may_lack(script, name)) {
            script->skips_jump = true;
            continue;
        }
        TRY(io_variables_get(&script->variables, name, &variable));
        if (variable->style != IO_VARIABLE_INDEX && variable->style != IO_VARIABLE_LOOP)
            return base_fail(STATUS_BAD_INPUT, "'%.80s' must have the style index or loop", name);
        if (variable->position < variable->last) {
            variable->position++;
        } else {
            io_variables_remove(&script->variables, variable);
            script->skips_jump = true;
        }
    } while (io_words_left(words));
    return STATUS_OK;
}
