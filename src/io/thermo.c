#include "io/thermo.h"

#include "base/memory.h"
#include "io/compute.h"
#include "io/log.h"
#include "io/report.h"
#include "io/run.h"
#include "io/script.h"
#include "io/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

IoThermo *io_thermo_create(void) {
    IoThermo *thermo = BASE_NEW(IoThermo, 1);
    io_thermo_set_preset(thermo, false);
    return thermo;
}

static void drop(char **format) {
    free(*format);
    *format = NULL;
}

void io_thermo_reset_formats(IoThermo *thermo) {
    drop(&thermo->float_format);
    drop(&thermo->int_format);
    for (int k = 0; k < thermo->column_count; k++) {
        drop(&thermo->columns[k].format);
        drop(&thermo->columns[k].line_format);
    }
}

static void release_columns(IoThermo *thermo) {
    if (thermo->preset_count) thermo->column_count = thermo->preset_count + 1;
    io_thermo_reset_formats(thermo);
    for (int k = 0; k < thermo->column_count; k++) free(thermo->columns[k].name);
    free(thermo->columns);
}

void io_thermo_destroy(IoThermo *thermo) {
    release_columns(thermo);
    free(thermo);
}

static IoColumn column_create(const char *name) {
    return (IoColumn){
        .name = base_format("%s", name), .keyword = io_keyword_find(name), .scale = 1};
}

void io_thermo_set_columns(IoThermo *thermo, const char *const *names, int count) {
    release_columns(thermo);
    *thermo = (IoThermo){
        .schedule = thermo->schedule, .columns = BASE_NEW(IoColumn, count), .column_count = count};
    for (int k = 0; k < count; k++) thermo->columns[k] = column_create(names[k]);
}

void io_thermo_set_preset(IoThermo *thermo, bool multi) {
    static const char *const one[] = {"step", "temp", "epair", "emol", "etotal", "press", "vol"};
    static const char *const many[] = {"etotal", "ke",     "temp", "pe",    "ebond",
                                       "eangle", "edihed", "eimp", "evdwl", "ecoul",
                                       "elong",  "press",  "vol"};
    io_thermo_set_columns(thermo, multi ? many : one, multi ? BASE_LENGTH(many) : BASE_LENGTH(one));
    thermo->preset_count = --thermo->column_count;
    thermo->multiline = multi;
}

static void fit_preset(IoThermo *thermo, const MdFix *fixes) {
    if (!thermo->preset_count) return;
    bool changes_box = false;
    for (const MdFix *fix = fixes; fix; fix = fix->next) changes_box |= fix->style->changes_box;
    thermo->column_count = thermo->preset_count + changes_box;
}

const char *io_thermo_column_title(const IoColumn *column) {
    return column->keyword ? column->keyword->title : column->name;
}

bool io_thermo_column_is_integer(const IoColumn *column) {
    return column->keyword && column->keyword->kind == IO_KEYWORD_INTEGER;
}

bool io_thermo_is_normalized(const IoSession *session) {
    if (session->thermo->norm != IO_NORM_BY_UNITS) return session->thermo->norm == IO_NORM_YES;
    return !strcmp(session->system->units.name, "lj");
}

double io_thermo_normalize(const IoSession *session, double value) {
    const int64_t atoms = session->system->atoms.total;
    return atoms && io_thermo_is_normalized(session) ? value / (double)atoms : value;
}

MdTally io_thermo_tally(const IoThermo *thermo) {
    for (int k = 0; k < thermo->column_count; k++) {
        const IoKeyword *keyword = thermo->columns[k].keyword;
        /* A variable, a compute or a fix may stand for anything. */
        if (!keyword || keyword->source == IO_SOURCE_TENSOR) return MD_TALLY_TENSOR;
    }
    return MD_TALLY_SCALARS;
}

static Status column_value(const IoColumn *column, IoSample *sample, double *value) {
    IoSession *session = sample->session;
    if (column->keyword) return io_keyword_value(column->keyword, sample, value);
    if (!io_compute_is_named(column->name))
        return io_script_variable(session, column->name + strlen("v_"), value);
    bool extensive = false;
    TRY(io_compute_check(session, column->name, &extensive));
    TRY(io_compute_value(session, column->name, value));
    if (extensive) *value = io_thermo_normalize(session, *value);
    return STATUS_OK;
}

static Status measure_row(IoSession *session, double *values) {
    const IoThermo *thermo = session->thermo;
    IoSample sample = {.session = session};
    /* Whatever the columns are, since this is also what finds a value that is not finite. */
    TRY(io_keyword_measure(&sample));
    for (int k = 0; k < thermo->column_count; k++) {
        const IoColumn *column = &thermo->columns[k];
        TRY(base_status_prefix(column_value(column, &sample, &values[k]),
                               "thermo column %s: ", column->name));
    }
    return STATUS_OK;
}

static void print_header(IoLog *log, const IoThermo *thermo) {
    for (int k = 0; k < thermo->column_count && !thermo->header; k++)
        io_log_printf(log, "%s ", io_thermo_column_title(&thermo->columns[k]));
    io_log_printf(log, "%s\n", thermo->header ? thermo->header : "");
}

static const char *column_format(const IoThermo *thermo, const IoColumn *column) {
    const bool integer = io_thermo_column_is_integer(column);
    const char *general = integer ? thermo->int_format : thermo->float_format;
    if (column->format) return column->format;
    if (general) return general;
    if (column->line_format) return column->line_format;
    if (thermo->multiline) return integer ? "%14d" : "%14.4f";
    return integer ? "%8d" : "%12.8g";
}

static int format_cell(char *text, size_t size, const IoThermo *thermo, const IoColumn *column,
                       double value) {
    const char *format = column_format(thermo, column);
    if (io_thermo_column_is_integer(column))
        return io_format_long(text, size, format, (int64_t)value);
    return io_format_double(text, size, format, value * column->scale);
}

static void print_row(IoLog *log, const IoThermo *thermo, const double *values) {
    for (int k = 0; k < thermo->column_count; k++) {
        const IoColumn *column = &thermo->columns[k];
        const size_t size = (size_t)format_cell(NULL, 0, thermo, column, values[k]) + 1;
        char *text = BASE_NEW(char, size);
        format_cell(text, size, thermo, column, values[k]);
        const bool is_last = k + 1 == thermo->column_count;
        if (thermo->multiline)
            io_log_printf(log, "%-8s = %s %s", io_thermo_column_title(column), text,
                          is_last || k % 3 == 2 ? "\n" : "");
        else
            io_log_printf(log, "%s%c", text, is_last ? '\n' : ' ');
        free(text);
    }
}

Status io_thermo_write_row(IoSession *session, bool first) {
    double values[IO_MAX_THERMO_COLUMNS] = {0};
    IoThermo *thermo = session->thermo;
    if (first) fit_preset(thermo, session->simulation->fixes);
    TRY(measure_row(session, values));
    const double seconds = thermo->multiline ? io_run_seconds(session) : 0;
    if (comm_rank(session->system->comm)) return STATUS_OK;
    if (first) io_report_begin_run(session->report, session);
    if (thermo->multiline)
        io_log_printf(session->log,
                      "---------------- Step %8" PRId64
                      " ----- CPU = %11.4f (sec) ----------------\n",
                      session->system->step, seconds);
    else if (first)
        print_header(session->log, thermo);
    print_row(session->log, thermo, values);
    io_report_add_row(session->report, values);
    return STATUS_OK;
}
