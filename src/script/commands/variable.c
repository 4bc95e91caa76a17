/* variable and next. */
#include "script/commands/commands.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* N [pad], which counts from 1, or FIRST LAST [pad]. */
static void take_loop(ScriptWords *words, ScriptVariable *loop) {
    const bool pads = !strcmp(words->word[words->count - 1], "pad");
    const bool has_first =
        loop->style == SCRIPT_VARIABLE_LOOP && words->count - words->next - pads > 1;
    loop->position = has_first ? script_take_long(words, "the first value", 0, INT64_MAX) : 1;
    loop->last = script_take_long(words, "the last value", loop->position, INT64_MAX);
    if (script_words_accept(words, "pad")) loop->width = snprintf(NULL, 0, "%" PRId64, loop->last);
}

static void take_texts(ScriptWords *words, ScriptVariable *variable) {
    variable->texts = words->word + words->next;
    script_take_text(words, "the value");
    if (script_style_is_list(variable->style)) words->next = words->count;
    if (variable->style == SCRIPT_VARIABLE_FORMAT)
        script_words_fail(words, format_printf_check(script_take_text(words, "the format"),
                                                     FORMAT_PRINTF_DOUBLE));
    variable->text_count = (int)(words->word + words->next - variable->texts);
    variable->last = variable->text_count - 1;
    if (script_words_left(words))
        script_words_reject(words, "unexpected word '%.80s'; a value with blanks needs quotes",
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

/* Each partition starts at the value of its own number. */
static Status take_own_value(Script *script, ScriptVariable *variable) {
    const int64_t values = variable->last - variable->position + 1, count = script->world.count;
    if (variable->style == SCRIPT_VARIABLE_WORLD ? values != count : values < count)
        return BAD_INPUT("it has %" PRId64 " value%s for %" PRId64 " partition%s", values,
                         values == 1 ? "" : "s", count, count == 1 ? "" : "s");
    variable->position += script->world.index;
    if (variable->style != SCRIPT_VARIABLE_WORLD) variable->ordinal = script->shared_variables++;
    return STATUS_OK;
}

Status script_command_variable(DriverSession *session, ScriptWords *words) {
    ScriptVariables *variables = &session->script->variables;
    const char *name = script_take_text(words, "the name");
    if (script_words_accept(words, "delete")) {
        ScriptVariable *old = script_variables_find(variables, name);
        if (old) script_variables_remove(variables, old);
        return script_words_end(words);
    }
    const int style = script_take_listed(words, "the style", script_variable_styles,
                                         "file atomfile python timer internal vector");
    ScriptVariable variable = {.name = (char *)name, .style = (ScriptVariableStyle)style};
    (script_style_counts(variable.style) ? take_loop : take_texts)(words, &variable);
    TRY(script_words_end(words));
    if (style == SCRIPT_VARIABLE_STRING) return define_string(session, variable);
    if (style >= SCRIPT_VARIABLE_WORLD && !script_variables_find(variables, name))
        TRY(take_own_value(session->script, &variable));
    return script_variables_define(variables, &variable);
}

/* The variables of one `next` all take the same turn, which is below 0 until the first has. */
static Status advance(DriverSession *session, ScriptVariable *variable, int64_t *turn) {
    const Script *script = session->script;
    if (!script_style_is_list(variable->style) || variable->style == SCRIPT_VARIABLE_WORLD)
        return BAD_INPUT("'%.80s' must have the style index, loop, universe or uloop",
                         variable->name);
    int64_t steps = 1;
    if (variable->style >= SCRIPT_VARIABLE_UNIVERSE && script->world.count > 1) {
        /* Look-ahead cannot know which values will fall to this partition. */
        if (*turn < 0 && !script->ahead)
            TRY(script_world_take_turn(&script->world, session->system->comm, variable->ordinal,
                                       turn));
        const int64_t next = script_style_counts(variable->style) + script->world.count + *turn;
        steps = script->ahead ? INT64_MAX : next - variable->position;
    }
    if (steps <= variable->last - variable->position) {
        variable->position += steps;
    } else {
        script_variables_remove(&session->script->variables, variable);
        session->script->skips_jump = true;
    }
    return STATUS_OK;
}

Status script_command_next(DriverSession *session, ScriptWords *words) {
    Script *script = session->script;
    int64_t turn = -1;
    do {
        const char *name = script_take_text(words, "the variable's name");
        TRY(script_words_check(words));
        ScriptVariable *variable = NULL;
        if (script_may_lack(script, name)) {
            script->skips_jump = true;
            continue;
        }
        TRY(script_variables_get(&script->variables, name, &variable));
        TRY(advance(session, variable, &turn));
    } while (script_words_left(words));
    return STATUS_OK;
}
