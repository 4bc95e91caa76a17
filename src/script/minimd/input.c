#include "script/minimd/input.h"

#include "base/memory.h"
#include "formats/step_name.h"
#include "formats/text/text.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Blank lines and # comments are skipped, and the title may have up to this many lines. The
 * settings start where one line names units and the second line after it names a force. */
enum { MAX_TITLE_LINES = 4, UNITS_TO_FORCE = 2 };

static const char *const unit_names[] = {"lj", "metal", NULL};
static const char *const force_names[] = {"lj", "eam", NULL};

static bool is_one_of(const char *word, const char *const *names) {
    return !strcasecmp(word, names[0]) || !strcasecmp(word, names[1]);
}

/* The number of title lines, or -1 if the text is a LAMMPS script. No command has the name of units
 * or of a force, so a script has such a word in front only on a line that continues another. */
static int find_settings(const char *text) {
    enum { LINES = MAX_TITLE_LINES + UNITS_TO_FORCE + 1 };
    bool units[LINES] = {false}, force[LINES] = {false};
    bool continued = false;
    FormatLines *lines = format_lines_create("", text);
    for (int k = 0; k < LINES; k++) {
        Status status = format_lines_next_nonblank(lines);
        const bool ended = status || !lines->cursor;
        base_status_destroy(status);
        if (ended) break;
        continued = continued || strchr(lines->cursor, '&') || strstr(lines->cursor, "\"\"\"");
        const char *word = format_lines_word(lines);
        units[k] = word && is_one_of(word, unit_names);
        force[k] = word && is_one_of(word, force_names);
    }
    format_lines_destroy(lines);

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

static Status take_choice(FormatLines *lines, const char *what, const char *const *names,
                          bool *second) {
    const char *word = format_lines_word(lines);
    if (!word) return BAD_INPUT("the %s is missing", what);
    if (!is_one_of(word, names)) return format_text_unknown(what, word, names);
    *second = !strcasecmp(word, names[1]);
    return STATUS_OK;
}

typedef enum { ABOVE_ZERO, FROM_ZERO } Range;

static Status take_double(FormatLines *lines, const char *what, Range range, double *value) {
    TRY(format_text_double(format_lines_word(lines), what, value));
    if (*value > 0 || (range == FROM_ZERO && *value == 0)) return STATUS_OK;
    return BAD_INPUT("%s must be %s, not %g", what, range == FROM_ZERO ? "0 or more" : "positive",
                     *value);
}

static Status take_count(FormatLines *lines, const char *what, int *value) {
    return format_text_int(format_lines_word(lines), what, 1, INT32_MAX, value);
}

static Status take_steps(FormatLines *lines, const char *what, int64_t most, int64_t *value) {
    return format_text_long(format_lines_word(lines), what, 0, most, value);
}

static void set_data_file(ScriptMinimdInput *input, const char *name) {
    free(input->data_file);
    input->data_file = strcasecmp(name, "none") ? base_format("%s", name) : NULL;
}

static Status take_data_file(FormatLines *lines, ScriptMinimdInput *input) {
    const char *name = format_lines_word(lines);
    if (!name) return BAD_INPUT("the data file, or 'none', is missing");
    set_data_file(input, name);
    return STATUS_OK;
}

/* A number where free text belongs suggests "10 000", or a line too many or too few. */
static Status refuse_number(FormatLines *lines, const char *complaint) {
    const char *word = format_lines_word(lines);
    double value = 0;
    if (!word || format_text_scan_double(word, &value) != strlen(word)) return STATUS_OK;
    return format_lines_locate(lines, BAD_INPUT("'%s' %s", word, complaint));
}

/* Adds the file and the line to the outcome of taking a value. */
static Status located(const FormatLines *lines, Status status) {
    if (!lines->cursor) status = base_status_prefix(status, "the file ends early: ");
    return format_lines_locate(lines, status);
}

/* The same for a line's last value. Then checks the rest of the line, and moves to the next. */
static Status last(FormatLines *lines, Status status) {
    TRY(located(lines, status));
    const bool set_apart = strspn(lines->cursor, " \t") > 0;
    if (!set_apart) TRY(refuse_number(lines, "is one number too many on this line"));
    return format_lines_next_nonblank(lines);
}

static Status take_settings(FormatLines *lines, int title_lines, ScriptMinimdInput *input) {
    for (int k = 0; k <= title_lines; k++) TRY(format_lines_next_nonblank(lines));
    TRY(last(lines, take_choice(lines, "unit system", unit_names, &input->metal)));
    TRY(last(lines, take_data_file(lines, input)));
    TRY(last(lines, take_choice(lines, "force", force_names, &input->eam)));
    TRY(located(lines, take_double(lines, "epsilon", FROM_ZERO, &input->epsilon)));
    TRY(last(lines, take_double(lines, "sigma", FROM_ZERO, &input->sigma)));
    TRY(located(lines, take_count(lines, "the number of cells in x", &input->cells[0])));
    TRY(located(lines, take_count(lines, "the number of cells in y", &input->cells[1])));
    TRY(last(lines, take_count(lines, "the number of cells in z", &input->cells[2])));
    TRY(last(lines, take_steps(lines, "the number of steps", FORMAT_MAX_STEP, &input->steps)));
    TRY(last(lines, take_double(lines, "the time step", ABOVE_ZERO, &input->timestep)));
    TRY(last(lines, take_double(lines, "the temperature", FROM_ZERO, &input->temperature)));
    TRY(last(lines, take_double(lines, "the density", ABOVE_ZERO, &input->density)));
    TRY(last(lines, take_count(lines, "the rebuild interval", &input->rebuild_every)));
    TRY(located(lines, take_double(lines, "the cutoff", ABOVE_ZERO, &input->cutoff)));
    TRY(last(lines, take_double(lines, "the skin", FROM_ZERO, &input->skin)));
    TRY(last(lines, take_steps(lines, "the thermo interval", INT64_MAX, &input->thermo_every)));
    return refuse_number(lines, "comes after the last setting");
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
    FormatLines *lines = format_lines_create(name, text);
    Status status = take_settings(lines, find_settings(text), input);
    format_lines_destroy(lines);
    if (!status) apply_flags(flags, input);
    return status;
}

bool script_minimd_has_data_file(const char *text, const ScriptMinimdFlags *flags) {
    ScriptMinimdInput input;
    base_status_destroy(script_minimd_parse("", text, flags, &input));
    const bool has_one = input.data_file != NULL;
    free(input.data_file);
    return has_one;
}
