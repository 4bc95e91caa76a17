#include "script/minimd/input.h"

#include "base/memory.h"
#include "formats/step_name.h"
#include "formats/text/text.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Blank lines and # comments count for nothing, so the title may have any number of lines up to
 * this. The settings start where one line names units and the next but one a force. */
enum { MAX_TITLE_LINES = 4, UNITS_TO_FORCE = 2 };

static const char *const unit_names[] = {"lj", "metal", NULL};
static const char *const force_names[] = {"lj", "eam", NULL};

typedef struct {
    FormatLines *lines;
    char *cursor; /* what is left of the line; NULL at the end of the file */
} Reader;

static Status next_line(Reader *reader) {
    char first = '\0';
    do {
        TRY(format_lines_next(reader->lines, &reader->cursor));
        if (!reader->cursor) return STATUS_OK;
        first = reader->cursor[strspn(reader->cursor, " \t\f\v")];
    } while (!first || first == '#');
    return STATUS_OK;
}

static char *next_word(Reader *reader) {
    return reader->cursor ? format_text_next_word(&reader->cursor) : NULL;
}

static bool is_one_of(const char *word, const char *const *names) {
    return !strcasecmp(word, names[0]) || !strcasecmp(word, names[1]);
}

/* The number of title lines, or -1 if the text is a LAMMPS script. No command has the name of units
 * or of a force, so a script has such a word in front only on a line that continues another. */
static int find_settings(const char *text) {
    enum { LINES = MAX_TITLE_LINES + UNITS_TO_FORCE + 1 };
    bool units[LINES] = {false}, force[LINES] = {false};
    bool continued = false;
    Reader reader = {.lines = format_lines_create("", text)};
    for (int k = 0; k < LINES; k++) {
        Status status = next_line(&reader);
        const bool ended = status || !reader.cursor;
        base_status_destroy(status);
        if (ended) break;
        continued = continued || strchr(reader.cursor, '&') || strstr(reader.cursor, "\"\"\"");
        const char *word = next_word(&reader);
        units[k] = word && is_one_of(word, unit_names);
        force[k] = word && is_one_of(word, force_names);
    }
    format_lines_destroy(reader.lines);

    /* A title may itself start with such a word, so the last full match counts. */
    for (int k = MAX_TITLE_LINES; k >= 0; k--)
        if (units[k] && force[k + UNITS_TO_FORCE]) return k;
    for (int k = 0; k <= MAX_TITLE_LINES && !continued; k++)
        if (units[k] || force[k + UNITS_TO_FORCE]) return k;
    return -1;
}

bool script_minimd_is_dialect(const char *text) {
    return find_settings(text) >= 0;
}

/* Each of these takes the next word of the line. */

static Status take_choice(Reader *reader, const char *what, const char *const *names,
                          bool *second) {
    const char *word = next_word(reader);
    if (!word) return BAD_INPUT("the %s is missing", what);
    if (!is_one_of(word, names)) return format_text_unknown(what, word, names);
    *second = !strcasecmp(word, names[1]);
    return STATUS_OK;
}

typedef enum { ABOVE_ZERO, FROM_ZERO } Range;

static Status take_double(Reader *reader, const char *what, Range range, double *value) {
    TRY(format_text_double(next_word(reader), what, value));
    if (*value > 0 || (range == FROM_ZERO && *value == 0)) return STATUS_OK;
    return BAD_INPUT("%s must be %s, not %g", what, range == FROM_ZERO ? "0 or more" : "positive",
                     *value);
}

static void set_data_file(ScriptMinimdInput *input, const char *name) {
    free(input->data_file);
    input->data_file = strcasecmp(name, "none") ? base_format("%s", name) : NULL;
}

static Status take_data_file(Reader *reader, ScriptMinimdInput *input) {
    const char *name = next_word(reader);
    if (!name) return BAD_INPUT("the data file, or 'none', is missing");
    set_data_file(input, name);
    return STATUS_OK;
}

enum {
    UNITS,
    DATA_FILE,
    FORCE,
    PARAMETERS,
    CELLS,
    STEPS,
    TIMESTEP,
    TEMPERATURE,
    DENSITY,
    REBUILDS,
    CUTOFF,
    THERMO,
    SETTING_COUNT
};

static Status take_setting(Reader *reader, int setting, ScriptMinimdInput *input) {
    switch (setting) {
    case UNITS:
        return take_choice(reader, "unit system", unit_names, &input->metal);
    case DATA_FILE:
        return take_data_file(reader, input);
    case FORCE:
        return take_choice(reader, "force", force_names, &input->eam);
    case PARAMETERS:
        TRY(take_double(reader, "epsilon", FROM_ZERO, &input->epsilon));
        return take_double(reader, "sigma", FROM_ZERO, &input->sigma);
    case CELLS:
        TRY(format_text_int(next_word(reader), "the number of cells in x", 1, INT32_MAX,
                            &input->cells[0]));
        TRY(format_text_int(next_word(reader), "the number of cells in y", 1, INT32_MAX,
                            &input->cells[1]));
        return format_text_int(next_word(reader), "the number of cells in z", 1, INT32_MAX,
                               &input->cells[2]);
    case STEPS:
        return format_text_long(next_word(reader), "the number of steps", 0, FORMAT_MAX_STEP,
                                &input->steps);
    case TIMESTEP:
        return take_double(reader, "the time step", ABOVE_ZERO, &input->timestep);
    case TEMPERATURE:
        return take_double(reader, "the temperature", FROM_ZERO, &input->temperature);
    case DENSITY:
        return take_double(reader, "the density", ABOVE_ZERO, &input->density);
    case REBUILDS:
        return format_text_int(next_word(reader), "the rebuild interval", 1, INT32_MAX,
                               &input->rebuild_every);
    case CUTOFF:
        TRY(take_double(reader, "the cutoff", ABOVE_ZERO, &input->cutoff));
        return take_double(reader, "the skin", FROM_ZERO, &input->skin);
    default:
        return format_text_long(next_word(reader), "the thermo interval", 0, INT64_MAX,
                                &input->thermo_every);
    }
}

/* Where free text belongs, a number is a sign of "10 000", or of a line too many or too few. */
static Status refuse_number(Reader *reader, const char *complaint) {
    const char *word = next_word(reader);
    double value = 0;
    if (!word || format_text_scan_double(word, &value) != strlen(word)) return STATUS_OK;
    return BAD_INPUT("'%s' %s", word, complaint);
}

static Status take_line(Reader *reader, int setting, ScriptMinimdInput *input) {
    Status status = take_setting(reader, setting, input);
    if (!reader->cursor) return base_status_prefix(status, "the file ends early: ");
    TRY(status);
    const bool set_apart = strspn(reader->cursor, " \t") > 0;
    return set_apart ? STATUS_OK : refuse_number(reader, "is one number too many on this line");
}

static Status take_settings(Reader *reader, int title_lines, ScriptMinimdInput *input) {
    for (int k = 0; k < title_lines; k++) TRY(next_line(reader));
    for (int setting = 0; setting < SETTING_COUNT; setting++) {
        TRY(next_line(reader));
        TRY(format_lines_locate(reader->lines, take_line(reader, setting, input)));
    }
    TRY(next_line(reader));
    return format_lines_locate(reader->lines,
                               refuse_number(reader, "comes after the last setting"));
}

static void apply_flags(const ScriptMinimdFlags *flags, ScriptMinimdInput *input) {
    if (flags->units) input->metal = !strcmp(flags->units, "metal");
    if (flags->force) input->eam = !strcmp(flags->force, "eam");
    if (flags->data_file) set_data_file(input, flags->data_file);
    if (flags->steps >= 0) input->steps = flags->steps;
    const int size = flags->size ? flags->size : flags->cells[0];
    for (int k = 0; k < 3; k++)
        if (flags->cells[k] || size) input->cells[k] = flags->cells[k] ? flags->cells[k] : size;
}

Status script_minimd_parse(const char *name, const char *text, const ScriptMinimdFlags *flags,
                           ScriptMinimdInput *input) {
    *input = (ScriptMinimdInput){0};
    Reader reader = {.lines = format_lines_create(name, text)};
    Status status = take_settings(&reader, find_settings(text), input);
    format_lines_destroy(reader.lines);
    if (!status) apply_flags(flags, input);
    return status;
}
