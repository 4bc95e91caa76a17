#include "driver/thermo.h"

#include "base/memory.h"
#include "driver/report.h"
#include "driver/run.h"
#include "driver/values.h"
#include "formats/text/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

DriverThermo *driver_thermo_create(void) {
    DriverThermo *thermo = BASE_NEW(DriverThermo, 1);
    driver_thermo_set_preset(thermo, false);
    return thermo;
}

static void drop(char **format) {
    free(*format);
    *format = NULL;
}

void driver_thermo_reset_formats(DriverThermo *thermo) {
    drop(&thermo->float_format);
    drop(&thermo->int_format);
    for (int k = 0; k < thermo->column_count; k++) {
        drop(&thermo->columns[k].format);
        drop(&thermo->columns[k].line_format);
    }
}

static void release_columns(DriverThermo *thermo) {
    if (thermo->preset_count) thermo->column_count = thermo->preset_count + 1;
    driver_thermo_reset_formats(thermo);
    for (int k = 0; k < thermo->column_count; k++) free(thermo->columns[k].name);
    free(thermo->columns);
    free(thermo->temperature_id);
    free(thermo->pressure_id);
}

void driver_thermo_destroy(DriverThermo *thermo) {
    release_columns(thermo);
    free(thermo);
}

static DriverColumn column_create(const char *name) {
    return (DriverColumn){
        .name = base_format("%s", name), .keyword = driver_keyword_find(name), .scale = 1};
}

void driver_thermo_set_columns(DriverThermo *thermo, const char *const *names, int count) {
    release_columns(thermo);
    *thermo = (DriverThermo){.schedule = thermo->schedule,
                             .columns = BASE_NEW(DriverColumn, count),
                             .column_count = count};
    for (int k = 0; k < count; k++) thermo->columns[k] = column_create(names[k]);
}

void driver_thermo_set_preset(DriverThermo *thermo, bool multi) {
    static const char *const one[] = {"step", "temp", "epair", "emol", "etotal", "press", "vol"};
    static const char *const many[] = {"etotal", "ke",     "temp", "pe",    "ebond",
                                       "eangle", "edihed", "eimp", "evdwl", "ecoul",
                                       "elong",  "press",  "vol"};
    driver_thermo_set_columns(thermo, multi ? many : one,
                              multi ? BASE_LENGTH(many) : BASE_LENGTH(one));
    thermo->preset_count = --thermo->column_count;
    thermo->multiline = multi;
}

/* The styles `one` and `multi` show the volume only if it changes. */
static void fit_preset(DriverThermo *thermo, const MdSimulation *simulation) {
    if (!thermo->preset_count) return;
    thermo->column_count = thermo->preset_count + md_simulation_box_changes(simulation);
}

const char *driver_column_title(const DriverColumn *column) {
    return column->keyword ? column->keyword->title : column->name;
}

bool driver_column_is_integer(const DriverColumn *column) {
    return column->keyword && column->keyword->kind == DRIVER_KEYWORD_INTEGER;
}

bool driver_thermo_is_normalized(const DriverSession *session) {
    if (session->thermo->norm != DRIVER_NORM_BY_UNITS)
        return session->thermo->norm == DRIVER_NORM_YES;
    return !strcmp(session->system->units.name, "lj");
}

double driver_thermo_normalize(const DriverSession *session, double value) {
    const int64_t atoms = session->system->atoms.total;
    return atoms && driver_thermo_is_normalized(session) ? value / (double)atoms : value;
}

MdTally driver_thermo_tally(const DriverThermo *thermo) {
    for (int k = 0; k < thermo->column_count; k++) {
        const DriverKeyword *keyword = thermo->columns[k].keyword;
        /* A variable, a compute or a fix may stand for anything. */
        if (!keyword || keyword->source == DRIVER_SOURCE_TENSOR) return MD_TALLY_TENSOR;
    }
    return MD_TALLY_SCALARS;
}

static Status column_value(const DriverColumn *column, DriverSample *sample, double *value) {
    DriverSession *session = sample->session;
    if (column->keyword) return driver_keyword_value(column->keyword, sample, value);
    bool extensive = false;
    TRY(driver_value(session, column->name, value, &extensive));
    if (extensive) *value = driver_thermo_normalize(session, *value);
    return STATUS_OK;
}

static Status measure_row(DriverSession *session, double *values) {
    const DriverThermo *thermo = session->thermo;
    DriverSample sample = {.session = session, .system = session->system};
    /* Measure whatever the columns are, since this also finds lost atoms and a blown-up state. */
    TRY(driver_keyword_measure(&sample));
    for (int k = 0; k < thermo->column_count; k++) {
        const DriverColumn *column = &thermo->columns[k];
        TRY(base_status_prefix(column_value(column, &sample, &values[k]),
                               "thermo column %s: ", column->name));
    }
    return STATUS_OK;
}

static void print_header(DriverLog *log, const DriverThermo *thermo) {
    for (int k = 0; k < thermo->column_count && !thermo->header; k++)
        driver_log_printf(log, "%s ", driver_column_title(&thermo->columns[k]));
    driver_log_printf(log, "%s\n", thermo->header ? thermo->header : "");
}

static const char *column_format(const DriverThermo *thermo, const DriverColumn *column) {
    const bool integer = driver_column_is_integer(column);
    const char *general = integer ? thermo->int_format : thermo->float_format;
    if (column->format) return column->format;
    if (general) return general;
    if (column->line_format) return column->line_format;
    if (thermo->multiline) return integer ? "%14d" : "%14.4f";
    return integer ? "%8d" : "%12.8g";
}

static char *cell_text(const DriverThermo *thermo, const DriverColumn *column, double value) {
    const char *format = column_format(thermo, column);
    if (!driver_column_is_integer(column)) return format_printf_text(format, value * column->scale);
    const size_t size = strlen(format) + FORMAT_MAX_PRINTF_WIDTH + 1;
    char *text = BASE_NEW(char, size);
    format_printf_long(text, size, format, (int64_t)value);
    return text;
}

static void print_row(DriverLog *log, const DriverThermo *thermo, const double *values) {
    for (int k = 0; k < thermo->column_count; k++) {
        const DriverColumn *column = &thermo->columns[k];
        char *text = cell_text(thermo, column, values[k]);
        const bool is_last = k + 1 == thermo->column_count;
        if (thermo->multiline)
            driver_log_printf(log, "%-8s = %s %s", driver_column_title(column), text,
                              is_last || k % 3 == 2 ? "\n" : "");
        else
            driver_log_printf(log, "%s%c", text, is_last ? '\n' : ' ');
        free(text);
    }
}

Status driver_thermo_write_row(DriverSession *session, bool first) {
    double values[DRIVER_MAX_THERMO_COLUMNS] = {0};
    DriverThermo *thermo = session->thermo;
    if (first) fit_preset(thermo, session->simulation);
    TRY(measure_row(session, values));
    const double seconds = thermo->multiline ? driver_run_seconds(session) : 0;
    if (first) driver_report_begin_run(session->report, session);
    driver_report_add_row(session->report, session->system->step, values);
    if (comm_rank(session->system->comm)) return STATUS_OK;
    if (thermo->multiline)
        driver_log_printf(session->log,
                          "---------------- Step %8" PRId64
                          " ----- CPU = %11.4f (sec) ----------------\n",
                          session->system->step, seconds);
    else if (first)
        print_header(session->log, thermo);
    print_row(session->log, thermo, values);
    return STATUS_OK;
}
