/* fix ave/time. The averages themselves are in driver/average.c. */
#include "script/commands/commands.h"

#include "driver/average.h"
#include "driver/values.h"

#include <string.h>

static void take_schedule(ScriptWords *words, DriverAverageSettings *settings) {
    settings->every = script_take_long(words, "Nevery", 1, INT32_MAX);
    settings->repeat = script_take_long(words, "Nrepeat", 1, INT32_MAX);
    settings->frequency = script_take_long(words, "Nfreq", 1, INT32_MAX);
    if (settings->frequency % settings->every ||
        settings->repeat * settings->every > settings->frequency)
        script_words_reject(words,
                            "Nfreq must be a multiple of Nevery, and at least Nevery * Nrepeat");
}

static void take_names(ScriptWords *words, DriverAverageSettings *settings) {
    settings->names = &words->word[words->next];
    for (; driver_is_compute_or_fix(script_words_peek(words)) ||
           !strncmp(script_words_peek(words), "v_", 2);
         words->next++)
        settings->name_count++;
    if (!settings->name_count)
        script_words_reject(words, "a value to average is missing: c_ID, f_ID or v_NAME");
}

/* The index of "running" and of "one" is also their window. */
static int take_window(ScriptWords *words) {
    const int kind = script_take_keyword(words, "kind of average", "running one window", NULL);
    return kind < 2 ? kind : script_take_int(words, "the window", 1, DRIVER_MAX_AVERAGE_NUMBERS);
}

static const char *take_format(ScriptWords *words) {
    const char *format = script_take_text(words, "the format");
    if (strlen(format) > DRIVER_MAX_AVERAGE_FORMAT)
        script_words_reject(words, "the format is longer than %d bytes", DRIVER_MAX_AVERAGE_FORMAT);
    script_words_fail(words, format_printf_check(format, FORMAT_PRINTF_DOUBLE));
    return format;
}

static void take_option(ScriptWords *words, DriverAverageSettings *settings) {
    enum { TITLE1, TITLE2, TITLE3, MODE, AVE, START, OFF, FORMAT, OVERWRITE, FILE_NAME, APPEND };
    const int key = script_take_keyword(
        words, "keyword", "title1 title2 title3 mode ave start off format overwrite file append",
        NULL);
    if (key <= TITLE3) settings->titles[key] = script_take_text(words, "the title");
    if (key == MODE) settings->vectors = script_take_keyword(words, "mode", "scalar vector", NULL);
    if (key == AVE) settings->window = take_window(words);
    if (key == START) settings->start = script_take_long(words, "the starting step", 0, INT64_MAX);
    if (key == FORMAT) settings->format = take_format(words);
    if (key == OVERWRITE) settings->overwrite = true;
    if (key == OFF) {
        const int column =
            script_take_int(words, "the value after 'off'", 1, DRIVER_MAX_AVERAGE_INPUTS);
        settings->latest_only[column - 1] = true;
    }
    if (key == FILE_NAME || key == APPEND) {
        settings->append = key == APPEND;
        settings->path = script_take_text(words, "the file");
    }
}

Status script_command_fix_ave_time(DriverSession *session, ScriptWords *words) {
    DriverAverageSettings settings = {.window = 1, .format = " %g"};
    take_schedule(words, &settings);
    take_names(words, &settings);
    while (script_words_left(words)) take_option(words, &settings);
    if (settings.overwrite && settings.window != 0)
        return BAD_INPUT("'overwrite' needs 'ave running'");
    script_check_output(words, session->files, FORMAT_FILE_LOG, settings.path);
    TRY(script_words_end(words));
    TRY(script_require_box(session));
    return driver_average_add(session, words->id, &settings);
}
