/* The thermo rows and summaries of all runs, kept for --json and miniMD's YAML report. A rank has
 * a report only if it writes one or serves the library: every function accepts NULL. */
#ifndef DRIVER_REPORT_H
#define DRIVER_REPORT_H

#include "driver/summary.h"
#include "formats/document.h"

typedef struct {
    const char *units, *pair_style, *lists;
    int64_t first_step, atoms;
    double timestep;
    int grid[3];
    bool normalized;

    char **titles;
    char *keywords; /* of the columns, with blanks between them */
    int column_count;
    bool adds_step; /* as a last column, where the log has the step only above each row */
    double *values; /* row after row */
    int64_t row_count, row_room;

    bool ended; /* else it failed, and has no summary */
    DriverSummary summary;
} DriverRunRecord;

typedef struct DriverReport {
    DriverRunRecord *runs;
    int run_count;
} DriverReport;

DriverReport *driver_report_create(void);
void driver_report_destroy(DriverReport *report);
/* Forgets all the other runs. */
void driver_report_keep_last(DriverReport *report);

void driver_report_begin_run(DriverReport *report, const DriverSession *session);
/* A value for each thermo column. */
void driver_report_add_row(DriverReport *report, int64_t step, const double *values);
void driver_report_end_run(DriverReport *report, const DriverSummary *summary);

/* Writes the list "runs" that docs/output.md describes. */
void driver_report_write_runs(const DriverReport *report, FormatDocument *document);

#endif
