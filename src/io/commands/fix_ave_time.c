#include "io/analysis/average.h"
#include "io/commands.h"
#include "io/compute.h"
#include "io/geometry.h"
#include "io/step_name.h"
#include "io/text.h"

#include <string.h>

static Status take_schedule(IoWords *words, IoAverageSettings *settings) {
    TRY(io_words_long(words, "Nevery", 1, INT32_MAX, &settings->every));
    TRY(io_words_long(words, "Nrepeat", 1, INT32_MAX, &settings->repeat));
    TRY(io_words_long(words, "Nfreq", 1, INT32_MAX, &settings->frequency));
    if (settings->frequency % settings->every == 0 &&
        settings->repeat * settings->every <= settings->frequency)
        return STATUS_OK;
    return base_fail(STATUS_BAD_INPUT,
                     "Nfreq must be a multiple of Nevery, and at least Nevery * Nrepeat");
}

static Status take_names(IoWords *words, IoAverageSettings *settings) {
    settings->names = &words->word[words->next];
    for (; io_words_left(words); words->next++, settings->name_count++) {
        const char *word = words->word[words->next];
        if (!io_compute_is_named(word) && strncmp(word, "v_", 2) != 0) break;
    }
    if (settings->name_count) return STATUS_OK;
    return base_fail(STATUS_BAD_INPUT, "a value to average is missing: c_ID, f_ID or v_NAME");
}

static Status take_mode(IoWords *words, IoAverageSettings *settings) {
    static const char *const modes[] = {"scalar", "vector", NULL};
    int mode = 0;
    TRY(io_words_choice(words, "mode", modes, &mode));
    settings->vectors = mode == 1;
    return STATUS_OK;
}

static Status take_window(IoWords *words, int *window) {
    static const char *const kinds[] = {"running", "one", "window", NULL};
    TRY(io_words_choice(words, "kind of average", kinds, window));
    if (*window < 2) return STATUS_OK;
    return io_words_int(words, "the window", 1, IO_MAX_AVERAGE_NUMBERS, window);
}

static Status take_off(IoWords *words, IoAverageSettings *settings) {
    int column = 0;
    TRY(io_words_int(words, "the value after 'off'", 1, IO_MAX_AVERAGE_INPUTS, &column));
    settings->latest_only[column - 1] = true;
    return STATUS_OK;
}

static Status take_format(IoWords *words, const char **format) {
    TRY(io_words_text(words, "the format", format));
    if (strlen(*format) <= IO_MAX_AVERAGE_FORMAT) return io_format_check(*format, IO_FORMAT_DOUBLE);
    return base_fail(STATUS_BAD_INPUT, "the format is longer than %d bytes", IO_MAX_AVERAGE_FORMAT);
}

static Status take_option(IoWords *words, IoAverageSettings *settings) {
    enum { TITLE1, TITLE2, TITLE3, MODE, AVE, START, OFF, FORMAT, OVERWRITE, FILE_NAME, APPEND };
    static const char *const keywords[] = {"title1",    "title2", "title3", "mode",
                                           "ave",       "start",  "off",    "format",
                                           "overwrite", "file",   "append", NULL};
    int keyword = 0;
    TRY(io_words_choice(words, "keyword", keywords, &keyword));
    switch (keyword) {
    case MODE:
        return take_mode(words, settings);
    case AVE:
        return take_window(words, &settings->window);
    case START:
        return io_words_long(words, "the starting step", 0, INT64_MAX, &settings->start);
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
        return io_words_text(words, "the file", &settings->path);
    default:
        return io_words_text(words, "the title", &settings->titles[keyword - TITLE1]);
    }
}

Status io_command_fix_ave_time(IoSession *session, IoWords *words) {
    IoAverageSettings settings = {.window = 1, .format = " %g"};
    TRY(take_schedule(words, &settings));
    TRY(take_names(words, &settings));
    while (io_words_left(words)) TRY(take_option(words, &settings));
    if (settings.overwrite && settings.window != 0)
        return base_fail(STATUS_BAD_INPUT, "'overwrite' needs 'ave running'");
    TRY(io_words_check_output(words, session->files, IO_FILE_LOG, settings.path));
    TRY(io_words_end(words));
    TRY(io_geometry_require_box(session));
    return io_average_add(session, words->id, &settings);
}
