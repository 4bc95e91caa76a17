/* thermo, thermo_style and thermo_modify. */
#include "script/commands/commands.h"

#include "driver/thermo.h"
#include "driver/values.h"

#include <stdlib.h>
#include <string.h>

static bool is_variable(const char *name) {
    return !strncmp(name, "v_", 2) && name[2];
}

Status script_command_thermo(DriverSession *session, ScriptWords *words) {
    DriverSchedule schedule;
    TRY(script_take_schedule(words, 0, &schedule));
    TRY(script_words_end(words));
    session->thermo->schedule = schedule;
    return STATUS_OK;
}

static Status take_column(ScriptWords *words) {
    const char *name = script_words_peek(words);
    if (is_variable(name) && strchr(name, '['))
        return script_words_refuse(words, "the vector variable '%s'", name);
    if (is_variable(name) || driver_is_compute_or_fix(name))
        return script_words_text(words, "a column", &name);
    const char *names[DRIVER_MAX_KEYWORDS + 1] = {NULL};
    driver_keyword_names(names);
    return script_words_listed(words, "thermo keyword", names, "timeremain", &(int){0});
}

static Status expand_columns(DriverSession *session, char *const *given, int count,
                             DriverNames *names) {
    for (int k = 0; k < count; k++) {
        TRY(driver_names_expand(session, given[k], names));
        if (names->count > DRIVER_MAX_THERMO_COLUMNS)
            return BAD_INPUT("there are more columns than the limit of %d",
                             DRIVER_MAX_THERMO_COLUMNS);
    }
    return STATUS_OK;
}

Status script_command_thermo_style(DriverSession *session, ScriptWords *words) {
    enum { ONE, MULTI, CUSTOM };
    int style = ONE;
    TRY(script_words_keyword(words, "style", "one multi custom", "yaml", &style));
    const int first = words->next;
    while (style == CUSTOM && (words->next == first || script_words_left(words)))
        TRY(take_column(words));
    TRY(script_words_end(words));
    if (style != CUSTOM) {
        driver_thermo_set_preset(session->thermo, style == MULTI);
        return STATUS_OK;
    }

    DriverNames names = {0};
    Status status = expand_columns(session, words->word + first, words->count - first, &names);
    if (!status)
        driver_thermo_set_columns(session->thermo, (const char *const *)names.name, names.count);
    driver_names_destroy(&names);
    return status;
}

/* thermo_modify reads its words twice: with NULL to check them, then to act on them. */

static Status check_format(const char *text, bool integer) {
    return format_printf_check(text, integer ? FORMAT_PRINTF_LONG : FORMAT_PRINTF_DOUBLE);
}

static Status set_format(char **format, const char *text, bool integer) {
    TRY(check_format(text, integer));
    free(*format);
    *format = base_format("%s", text);
    return STATUS_OK;
}

static Status set_line_format(DriverThermo *thermo, const char *line) {
    char *copy = base_format("%s", line), *cursor = copy;
    Status status = STATUS_OK;
    for (int k = 0; k < thermo->column_count && !status; k++) {
        DriverColumn *column = &thermo->columns[k];
        const char *text = format_text_next_word(&cursor);
        status =
            text ? set_format(&column->line_format, text, driver_thermo_column_is_integer(column))
                 : BAD_INPUT("the line has no format for column %d", k + 1);
    }
    free(copy);
    return status;
}

/* A negative number counts from the last column. */
static Status set_column_format(DriverThermo *thermo, int number, const char *text) {
    if (!number || abs(number) > thermo->column_count)
        return BAD_INPUT("there is no column %d among the %d of thermo_style", number,
                         thermo->column_count);
    DriverColumn *column =
        &thermo->columns[number > 0 ? number - 1 : thermo->column_count + number];
    return set_format(&column->format, text, driver_thermo_column_is_integer(column));
}

static Status take_column_format(ScriptWords *words, DriverThermo *thermo) {
    int number = 0;
    const char *text = NULL;
    TRY(script_words_int(words, "the column", -DRIVER_MAX_THERMO_COLUMNS, DRIVER_MAX_THERMO_COLUMNS,
                         &number));
    TRY(script_words_text(words, "the format", &text));
    return thermo ? set_column_format(thermo, number, text) : STATUS_OK;
}

static Status take_format(ScriptWords *words, DriverThermo *thermo) {
    enum { FLOAT, INT, LINE, NONE };
    double number = 0;
    if (format_text_scan_double(script_words_peek(words), &number))
        return take_column_format(words, thermo);
    int kind = NONE;
    TRY(script_words_choice(words, "kind of format", "float int line none", &kind));
    if (kind == NONE) {
        if (thermo) driver_thermo_reset_formats(thermo);
        return STATUS_OK;
    }
    const char *text = NULL;
    TRY(script_words_text(words, "the format", &text));
    if (kind == LINE) return thermo ? set_line_format(thermo, text) : STATUS_OK;
    if (!thermo) {
        Status status = check_format(text, kind == INT);
        words->at_fault = status != STATUS_OK;
        return status;
    }
    return set_format(kind == INT ? &thermo->int_format : &thermo->float_format, text, kind == INT);
}

static Status take_compute(ScriptWords *words, DriverSession *session, const char *keyword) {
    const char *id = NULL;
    TRY(script_words_text(words, "the ID of a compute", &id));
    return session ? driver_compute_require(session, id, keyword) : STATUS_OK;
}

static Status take_modifier(ScriptWords *words, DriverSession *session) {
    enum { NORM, FLUSH, FORMAT, LOST, LINE, TEMP, PRESS };
    DriverThermo *thermo = session ? session->thermo : NULL;
    int keyword = NORM, choice = 0;
    TRY(script_words_keyword(words, "keyword", "norm flush format lost line temp press",
                             "lost/bond warn every colname triclinic/general", &keyword));
    if (keyword == FORMAT) return take_format(words, thermo);
    if (keyword == TEMP || keyword == PRESS)
        return take_compute(words, session, script_words_last(words));
    if (keyword == LOST) return script_words_only(words, "lost", "error", "warn ignore");
    if (keyword == LINE) {
        TRY(script_words_keyword(words, "line", "one multi", "yaml", &choice));
        if (thermo) thermo->multiline = choice == 1;
        return STATUS_OK;
    }
    bool yes = false;
    TRY(script_words_yes_no(words, script_words_last(words), &yes));
    if (thermo && keyword == NORM) thermo->norm = yes ? DRIVER_NORM_YES : DRIVER_NORM_NO;
    if (thermo && keyword == FLUSH) thermo->flush = yes;
    return STATUS_OK;
}

static Status take_modifiers(ScriptWords *words, DriverSession *session) {
    do TRY(take_modifier(words, session));
    while (script_words_left(words));
    return STATUS_OK;
}

Status script_command_thermo_modify(DriverSession *session, ScriptWords *words) {
    ScriptWords again = *words;
    TRY(take_modifiers(words, NULL));
    TRY(script_words_end(words));
    return take_modifiers(&again, session);
}
