/* thermo, thermo_style and thermo_modify. */
#include "script/commands/commands.h"

#include "driver/thermo.h"
#include "driver/values.h"

#include <stdlib.h>
#include <string.h>

Status script_command_thermo(DriverSession *session, ScriptWords *words) {
    const DriverSchedule schedule = script_take_schedule(words, 0);
    TRY(script_words_end(words));
    session->thermo->schedule = schedule;
    return STATUS_OK;
}

static void take_column(ScriptWords *words) {
    const char *name = script_words_peek(words), *names[DRIVER_MAX_KEYWORDS + 1] = {NULL};
    const bool is_variable = !strncmp(name, "v_", 2) && name[2];
    driver_keyword_names(names);
    if (is_variable && strchr(name, '['))
        script_words_refuse(words, "the vector variable '%s'", name);
    else if (is_variable || driver_is_compute_or_fix(name))
        words->next++;
    else
        script_take_listed(words, "thermo keyword", names, NULL);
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
    const int style = script_take_keyword(words, "style", "one multi custom", "yaml"),
              first = words->next;
    if (style == CUSTOM) take_column(words);
    while (style == CUSTOM && script_words_left(words)) take_column(words);
    TRY(script_words_end(words));
    session->system->lost_rule = MD_LOST_ERROR;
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

/* thermo_modify reads its words three times, so that it changes nothing if it is refused: with NULL
 * for the settings, to check the syntax; with a stand-in that has the same columns; and to act. */

static Status check_format(const char *text, bool integer) {
    return format_printf_check(text, integer ? FORMAT_PRINTF_LONG : FORMAT_PRINTF_DOUBLE);
}

static void set_format(ScriptWords *words, char **format, const char *text, bool integer) {
    script_words_fail(words, check_format(text, integer));
    if (words->failure) return;
    free(*format);
    *format = base_format("%s", text);
}

static void set_line_format(ScriptWords *words, DriverThermo *thermo, const char *line) {
    char *copy = base_format("%s", line), *cursor = copy;
    for (int k = 0; k < thermo->column_count; k++) {
        DriverColumn *column = &thermo->columns[k];
        const char *text = format_text_next_word(&cursor);
        if (text)
            set_format(words, &column->line_format, text, driver_column_is_integer(column));
        else
            script_words_reject(words, "the line has no format for column %d", k + 1);
    }
    free(copy);
}

/* A negative number counts from the last column. */
static void take_column_format(ScriptWords *words, DriverThermo *thermo) {
    const int number =
        script_take_int(words, "the column", -DRIVER_MAX_THERMO_COLUMNS, DRIVER_MAX_THERMO_COLUMNS);
    const char *text = script_take_text(words, "the format");
    if (!thermo) return;
    const int count = thermo->column_count;
    if (!number || abs(number) > count) {
        script_words_reject(words, "there is no column %d among the %d of thermo_style", number,
                            count);
        return;
    }
    DriverColumn *column = &thermo->columns[number > 0 ? number - 1 : count + number];
    set_format(words, &column->format, text, driver_column_is_integer(column));
}

static void take_format(ScriptWords *words, DriverThermo *thermo) {
    enum { FLOAT, INT, LINE, NONE };
    const int kind = script_take_keyword(words, "kind of format", "float int line none", NULL);
    const char *text = kind == NONE ? NULL : script_take_text(words, "the format");
    if (kind == FLOAT || kind == INT) script_words_blame(words, check_format(text, kind == INT));
    if (!thermo) return;
    if (kind == FLOAT) set_format(words, &thermo->float_format, text, false);
    if (kind == INT) set_format(words, &thermo->int_format, text, true);
    if (kind == LINE) set_line_format(words, thermo, text);
    if (kind == NONE) driver_thermo_reset_formats(thermo);
}

static Status choose_compute(DriverSession *session, DriverThermo *thermo, const char *id,
                             bool is_temperature) {
    MdCompute *computes = session->simulation->computes;
    if (thermo != session->thermo)
        return md_computes_require(computes, id, is_temperature ? MD_THERMOMETER : MD_BAROMETER,
                                   &(MdCompute *){NULL});
    if (!is_temperature)
        return md_computes_choose(computes, id, MD_BAROMETER, &thermo->pressure_id);
    return md_computes_choose_temperature(computes, id, &thermo->temperature_id,
                                          thermo->pressure_id ? thermo->pressure_id
                                                              : "thermo_press");
}

static void take_modifier(ScriptWords *words, DriverSession *session, DriverThermo *thermo) {
    enum { NORM, FLUSH, FORMAT, LOST, LINE, TEMP, PRESS };
    const char *name = script_words_peek(words);
    const int keyword =
        script_take_keyword(words, "keyword", "norm flush format lost line temp press",
                            "lost/bond warn every colname triclinic/general");
    if (keyword == LOST) {
        const int rule = script_take_keyword(words, "lost", "error warn ignore", NULL);
        if (thermo == session->thermo) session->system->lost_rule = (MdLostRule)rule;
    } else if (keyword == FORMAT) {
        const bool is_number = format_text_scan_double(script_words_peek(words), &(double){0});
        (is_number ? take_column_format : take_format)(words, thermo);
    } else if (keyword == LINE) {
        const bool multiline = script_take_keyword(words, "line", "one multi", "yaml");
        if (thermo) thermo->multiline = multiline;
    } else if (keyword == TEMP || keyword == PRESS) {
        const char *id = script_take_text(words, "the ID of a compute");
        if (thermo) script_words_fail(words, choose_compute(session, thermo, id, keyword == TEMP));
    } else {
        const bool yes = script_take_yes_no(words, name);
        if (thermo && keyword == NORM) thermo->norm = yes ? DRIVER_NORM_YES : DRIVER_NORM_NO;
        if (thermo && keyword == FLUSH) thermo->flush = yes;
    }
}

static void take_modifiers(ScriptWords *words, int first, DriverSession *session,
                           DriverThermo *thermo) {
    words->next = first;
    do take_modifier(words, session, thermo);
    while (script_words_left(words));
}

static DriverThermo *create_stand_in(const DriverThermo *thermo) {
    const char *names[DRIVER_MAX_THERMO_COLUMNS];
    for (int k = 0; k < thermo->column_count; k++) names[k] = thermo->columns[k].name;
    DriverThermo *stand_in = driver_thermo_create();
    driver_thermo_set_columns(stand_in, names, thermo->column_count);
    return stand_in;
}

Status script_command_thermo_modify(DriverSession *session, ScriptWords *words) {
    const int first = words->next;
    take_modifiers(words, first, session, NULL);
    TRY(script_words_end(words));
    DriverThermo *stand_in = create_stand_in(session->thermo);
    take_modifiers(words, first, session, stand_in);
    driver_thermo_destroy(stand_in);
    if (!words->failure) take_modifiers(words, first, session, session->thermo);
    return script_words_check(words);
}
