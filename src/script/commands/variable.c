/* variable and next. */
#include "script/commands/commands.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* N [pad], which counts from 1, or FIRST LAST [pad]. */
static Status read_loop(ScriptWords *words, ScriptVariable *loop) {
    bool pads = !strcmp(words->word[words->count - 1], "pad");
    loop->position = 1;
    if (words->count - words->next - pads > 1)
        TRY(script_words_long(words, "the first value", 0, INT64_MAX, &loop->position));
    TRY(script_words_long(words, "the last value", loop->position, INT64_MAX, &loop->last));
    if (script_words_accept(words, "pad")) loop->width = snprintf(NULL, 0, "%" PRId64, loop->last);
    return STATUS_OK;
}

static Status read_texts(ScriptWords *words, ScriptVariable *variable) {
    const char *text = NULL;
    variable->texts = words->word + words->next;
    TRY(script_words_text(words, "the value", &text));
    if (variable->style == SCRIPT_VARIABLE_INDEX) words->next = words->count;
    if (variable->style == SCRIPT_VARIABLE_FORMAT) {
        TRY(script_words_text(words, "the format", &text));
        TRY(format_printf_check(text, FORMAT_PRINTF_DOUBLE));
    }
    variable->text_count = (int)(words->word + words->next - variable->texts);
    variable->last = variable->text_count - 1;
    if (!script_words_left(words)) return STATUS_OK;
    return BAD_INPUT("unexpected word '%.80s'; a value with blanks needs quotes",
                     script_words_peek(words));
}

/* A string has its variables replaced once, when it is defined, even within quotes. */
static Status define_string(DriverSession *session, ScriptVariable variable) {
    char *value = NULL;
    TRY(script_substitute(session, variable.texts[0], &value));
    variable.texts = &value;
    Status status = script_variables_define(&session->script->variables, &variable);
    free(value);
    return status;
}

Status script_command_variable(DriverSession *session, ScriptWords *words) {
    ScriptVariables *variables = &session->script->variables;
    const char *name = NULL;
    TRY(script_words_text(words, "the name", &name));
    if (script_words_accept(words, "delete")) {
        ScriptVariable *old = script_variables_find(variables, name);
        if (old) script_variables_remove(variables, old);
        return script_words_end(words);
    }
    int style = 0;
    TRY(script_words_listed(words, "the style", script_variable_styles,
                            "world universe uloop file atomfile python timer internal atom vector",
                            &style));
    ScriptVariable variable = {.name = (char *)name, .style = (ScriptVariableStyle)style};
    TRY((style == SCRIPT_VARIABLE_LOOP ? read_loop : read_texts)(words, &variable));
    TRY(script_words_end(words));
    if (style == SCRIPT_VARIABLE_STRING) return define_string(session, variable);
    return script_variables_define(variables, &variable);
}

Status script_command_next(DriverSession *session, ScriptWords *words) {
    Script *script = session->script;
    do {
        const char *name = NULL;
        ScriptVariable *variable = NULL;
        TRY(script_words_text(words, "the variable's name", &name));
        if (script_may_lack(script, name)) {
            script->skips_jump = true;
            continue;
        }
        TRY(script_variables_get(&script->variables, name, &variable));
        if (variable->style != SCRIPT_VARIABLE_INDEX && variable->style != SCRIPT_VARIABLE_LOOP)
            return BAD_INPUT("'%.80s' must have the style index or loop", name);
        if (variable->position < variable->last) {
            variable->position++;
        } else {
            script_variables_remove(&script->variables, variable);
            script->skips_jump = true;
        }
    } while (script_words_left(words));
    return STATUS_OK;
}
