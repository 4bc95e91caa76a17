/* Evaluates variables, as numbers and as text, and substitutes them for '$'. */
#include "script/language/interpreter.h"

#include "base/memory.h"
#include "driver/values.h"
#include "formats/text/text.h"
#include "md/compute/digest.h"
#include "script/language/formula.h"
#include "script/language/look_ahead.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static char *number_text(const char *format, double value) {
    return isnan(value) ? base_format(SCRIPT_UNKNOWN) : format_printf_text(format, value);
}

/* Gives every rank the environment variable of rank 0, so that all follow the same script. */
static char *environment_text(Comm *comm, const char *name) {
    const char *own = getenv(name);
    size_t size = own ? strlen(own) : 0;
    comm_broadcast(comm, &size, sizeof size, 0);
    char *text = BASE_NEW(char, size + 1);
    if (own && comm_rank(comm) == 0) memcpy(text, own, size + 1);
    comm_broadcast(comm, text, size, 0);
    return text;
}

Status script_variable_read(ScriptFormula *formula, const char *name, ScriptValue *value) {
    ScriptVariable *variable = script_variables_find(&formula->session->script->variables, name);
    if (variable->in_use)
        return BAD_INPUT("the variable '%.80s' depends on itself; write ${%.80s} for its old value",
                         name, name);
    /* A variable's random numbers are its own, whatever formula it is a part of. */
    ScriptFormula part = *formula;
    part.stream = md_digest_text(formula->user, name);
    variable->in_use = true;
    Status status = script_formula_read(&part, variable->texts[0], value);
    variable->in_use = false;
    return status;
}

bool script_is_atom_variable(const DriverSession *session, const char *name) {
    const ScriptVariable *variable = script_variables_find(&session->script->variables, name);
    return variable && variable->style == SCRIPT_VARIABLE_ATOM;
}

Status script_refuse_atom_variable(const char *name) {
    return BAD_INPUT("'v_%.80s' " DRIVER_NOT_GLOBAL, name);
}

static Status evaluate(DriverSession *session, const char *name, double *number) {
    *number = (double)NAN;
    if (script_may_lack(session->script, name)) return STATUS_OK;
    ScriptVariable *variable = NULL;
    TRY(script_variables_get(&session->script->variables, name, &variable));
    if (variable->style != SCRIPT_VARIABLE_EQUAL)
        return BAD_INPUT("the variable '%.80s' must have the style equal", name);
    ScriptValue value = {0};
    TRY(script_variable_read(&(ScriptFormula){.session = session}, name, &value));
    *number = value.number;
    return STATUS_OK;
}

Status script_variable_text(DriverSession *session, const char *name, char **text) {
    if (script_may_lack(session->script, name)) {
        *text = base_format(SCRIPT_UNKNOWN);
        return STATUS_OK;
    }
    ScriptVariable *variable = NULL;
    TRY(script_variables_get(&session->script->variables, name, &variable));
    if (variable->style == SCRIPT_VARIABLE_ATOM) return script_refuse_atom_variable(name);
    const bool has_format = variable->style == SCRIPT_VARIABLE_FORMAT;
    if (has_format || variable->style == SCRIPT_VARIABLE_EQUAL) {
        double value = 0;
        TRY(evaluate(session, has_format ? variable->texts[0] : name, &value));
        *text = number_text(has_format ? variable->texts[1] : "%.15g", value);
    } else if (script_style_counts(variable->style)) {
        *text = base_format("%0*" PRId64, variable->width, variable->position);
    } else if (variable->style == SCRIPT_VARIABLE_GETENV) {
        *text = environment_text(session->system->comm, variable->texts[0]);
    } else {
        *text = base_format("%s", variable->texts[variable->position]);
    }
    return STATUS_OK;
}

Status script_variable(DriverSession *session, const char *name, double *value) {
    const ScriptVariable *variable = script_variables_find(&session->script->variables, name);
    if (variable && variable->style == SCRIPT_VARIABLE_EQUAL) return evaluate(session, name, value);
    char *text = NULL;
    TRY(script_variable_text(session, name, &text));
    Status status = STATUS_OK;
    if (script_look_ahead_is_unknown(session->script, text))
        *value = (double)NAN;
    else
        status = format_text_double(text + strspn(text, " "), "its value", value);
    free(text);
    return base_status_prefix(status, "v_%.80s: ", name);
}

/* What is inside $(formula) or $(formula:format). */
static Status formula_text(DriverSession *session, char *inside, char **text) {
    const char *format = "%.20g";
    char *colon = strchr(inside, ':');
    if (colon) {
        *colon = '\0';
        format = colon + 1;
        if (script_look_ahead_is_unknown(session->script, format)) format = "%g";
        TRY(format_printf_check(format, FORMAT_PRINTF_DOUBLE));
    }
    double value = 0;
    TRY(script_formula_evaluate(session, inside, &value));
    *text = number_text(format, value);
    return STATUS_OK;
}

static const char *closing_parenthesis(const char *text) {
    for (int depth = 0; *text; text++) {
        depth += (*text == '(') - (*text == ')');
        if (!depth) return text;
    }
    return NULL;
}

/* The text of the reference whose '$' is at *cursor, which moves past it. */
static Status reference_text(DriverSession *session, const char **cursor, char **text) {
    const char *start = *cursor + 1;
    bool is_formula = *start == '(', is_bracketed = is_formula || *start == '{';
    if (!is_bracketed && !format_text_scan_name(start))
        return BAD_INPUT("a '$' must be followed by a letter, {name} or (formula)");
    const char *last = start;
    if (is_bracketed) last = is_formula ? closing_parenthesis(start) : strchr(start, '}');
    if (!last)
        return BAD_INPUT("the closing '%c' of '%.40s' is missing", is_formula ? ')' : '}', *cursor);
    *cursor = last + 1;
    char *inside =
        base_format("%.*s", is_bracketed ? (int)(last - start) - 1 : 1, start + is_bracketed);
    Status status = is_formula ? formula_text(session, inside, text)
                               : script_variable_text(session, inside, text);
    free(inside);
    return status;
}

static Status write_substituted(DriverSession *session, const char *text, FILE *result) {
    while (*text) {
        if (*text == '$') {
            char *value = NULL;
            TRY(reference_text(session, &text, &value));
            fputs(value, result);
            free(value);
        } else {
            size_t quotation = script_syntax_scan_quotation(text);
            size_t length = quotation ? quotation : 1 + strcspn(text + 1, "$'\"");
            fwrite(text, 1, length, result);
            text += length;
        }
        if (ftell(result) > FORMAT_MAX_LINE_BYTES)
            return BAD_INPUT("with its variables, the text is longer than the limit of %d bytes",
                             FORMAT_MAX_LINE_BYTES);
    }
    return STATUS_OK;
}

Status script_substitute(DriverSession *session, const char *text, char **result) {
    char *bytes = NULL;
    size_t size = 0;
    FILE *stream = format_text_stream(&bytes, &size);
    Status status = write_substituted(session, text, stream);
    fclose(stream);
    if (status) free(bytes);
    *result = status ? NULL : bytes;
    return status;
}
