#include "script/commands/commands.h"

#include "driver/average.h"
#include "driver/values.h"

#include <string.h>

static Status take_schedule(ScriptWords *words, DriverAverageSettings *settings) {
    TRY(script_words_long(words, "Nevery", 1, INT32_MAX, &settings->every));
    TRY(script_words_long(words, "Nrepeat", 1, INT32_MAX, &settings->repeat));
    TRY(script_words_long(words, "Nfreq", 1, INT32_MAX, &settings->frequency));
    if (settings->frequency % settings->every == 0 &&
        settings->repeat * settings->every <= settings->frequency)
        return STATUS_OK;
    return BAD_INPUT("Nfreq must be a multiple of Nevery, and at least Nevery * Nrepeat");
}

static Status take_names(ScriptWords *words, DriverAverageSettings *settings) {
    settings->names = &words->word[words->next];
    for (; script_words_left(words); words->next++, settings->name_count++) {
        const char *word = script_words_peek(words);
        if (!driver_is_compute_or_fix(word) && strncmp(word, "v_", 2) != 0) break;
    }
    if (settings->name_count) return STATUS_OK;
    return BAD_INPUT("a value to average is missing: c_ID, f_ID or v_NAME");
}

static Status take_mode(ScriptWords *words, DriverAverageSettings *settings) {
    int mode = 0;
    TRY(script_words_choice(words, "mode", "scalar vector", &mode));
    settings->vectors = mode == 1;
    return STATUS_OK;
}

static Status take_window(ScriptWords *words, int *window) {
    TRY(script_words_choice(words, "kind of average", "running one window", window));
    if (*window < 2) return STATUS_OK;
    return script_words_int(words, "the window", 1, DRIVER_MAX_AVERAGE_NUMBERS, window);
}

static Status take_off(ScriptWords *words, DriverAverageSettings *settings) {
    int column = 0;
    TRY(script_words_int(words, "the value after 'off'", 1, DRIVER_MAX_AVERAGE_INPUTS, &column));
    settings->latest_only[column - 1] = true;
    return STATUS_OK;
}

static Status take_format(ScriptWords *words, const char **format) {
    TRY(script_words_text(words, "the format", format));
    if (strlen(*format) <= DRIVER_MAX_AVERAGE_FORMAT)
        return format_printf_check(*format, FORMAT_PRINTF_DOUBLE);
    return BAD_INPUT("the format is longer than %d bytes", DRIVER_MAX_AVERAGE_FORMAT);
}

static Status take_option(ScriptWords *words, DriverAverageSettings *settings) {
    enum { TITLE1, TITLE2, TITLE3, MODE, AVE, START, OFF, FORMAT, OVERWRITE, FILE_NAME, APPEND };
    int keyword = 0;
    TRY(script_words_choice(words, "keyword",
                            "title1 title2 title3 mode ave start off format overwrite file append",
                            &keyword));
    switch (keyword) {
    case MODE:
        return take_mode(words, settings);
    case AVE:
        return take_window(words, &settings->window);
    case START:
        return script_words_long(words, "the starting step", 0, INT64_MAX, &settings->start);
    case OFF:
        return take_off(words, settings);
    case FORMAT:
        return take_format(words, &settings->format);
    case OVERWRITE:
        settings->overwrite = true;
        return STATUS_OK;
    case FILE_NAME:
    case APPEND:
        settings->append = keyword == APPEND;
        return script_words_text(words, "the file", &settings->path);
    default:
        return script_words_text(words, "the title", &settings->titles[keyword - TITLE1]);
    }
}

Status script_command_fix_ave_time(DriverSession *session, ScriptWords *words) {
    DriverAverageSettings settings = {.window = 1, .format = " %g"};
    TRY(take_schedule(words, &settings));
    TRY(take_names(words, &settings));
    while (script_words_left(words)) TRY(take_option(words, &settings));
    if (settings.overwrite && settings.window != 0)
        return BAD_INPUT("'overwrite' needs 'ave running'");
    TRY(script_check_output(session, words, FORMAT_FILE_LOG, settings.path));
    TRY(script_words_end(words));
    TRY(script_require_box(session));
    return driver_average_add(session, words->id, &settings);
}
