#include "driver/log.h"

#include "base/memory.h"
#include "formats/text/text.h"
#include "formats/text_file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    FILE *stream;        /* NULL if there is none, as on every rank but 0 */
    FormatTextFile file; /* the owner of the stream, unless that is standard output */
    int error;           /* the errno of the first write that failed */
} Sink;

struct DriverLog {
    FormatFiles *files;
    Sink screen, file;
    bool shows_progress;
};

static void sink_note(Sink *sink, bool succeeded) {
    if (!succeeded && !sink->error) sink->error = errno ? errno : EIO;
}

static void sink_write(Sink *sink, const char *text) {
    if (sink->stream) sink_note(sink, fputs(text, sink->stream) != EOF);
}

static Status sink_status(const Sink *sink) {
    if (!sink->error) return STATUS_OK;
    return RUN_FAILED("cannot write to %s: %s",
                      sink->file.path ? sink->file.path : "standard output", strerror(sink->error));
}

static void sink_flush(Sink *sink) {
    if (sink->stream) sink_note(sink, fflush(sink->stream) == 0);
}

static Status sink_close(Sink *sink) {
    sink_flush(sink);
    if (sink->file.stream) sink_note(sink, fclose(sink->file.stream) == 0);
    sink->file.stream = NULL;
    Status status = sink_status(sink);
    format_text_file_close(&sink->file);
    *sink = (Sink){0};
    return status;
}

DriverLog *driver_log_create(FormatFiles *files) {
    DriverLog *log = BASE_NEW(DriverLog, 1);
    log->files = files;
    return log;
}

void driver_log_destroy(DriverLog *log) {
    base_status_destroy(sink_close(&log->screen));
    base_status_destroy(sink_close(&log->file));
    free(log);
}

Status driver_log_open(DriverLog *log, DriverLogTarget target, const char *path, const char *mode) {
    Sink *sink = target == DRIVER_LOG_SCREEN ? &log->screen : &log->file;
    Comm *comm = log->files->comm;
    TRY(comm_agree(comm, sink_close(sink)));
    const bool none = path && !strcmp(path, "none");
    TRY(format_text_file_open(&sink->file, log->files, none ? NULL : path, FORMAT_FILE_LOG,
                              *mode == 'a'));
    if (comm_rank(comm) == 0) sink->stream = path ? sink->file.stream : stdout;
    return STATUS_OK;
}

BASE_PRINTF(3, 0)
static void print(DriverLog *log, DriverLogTarget targets, const char *format, va_list values) {
    if (!log->screen.stream && !log->file.stream) return;
    char *text = base_vformat(format, values);
    if (targets & DRIVER_LOG_SCREEN) {
        driver_log_show_progress(log, NULL);
        sink_write(&log->screen, text);
    }
    if (targets & DRIVER_LOG_FILE) sink_write(&log->file, text);
    free(text);
}

void driver_log_printf(DriverLog *log, const char *format, ...) {
    va_list values;
    va_start(values, format);
    print(log, DRIVER_LOG_BOTH, format, values);
    va_end(values);
}

void driver_log_printf_to(DriverLog *log, DriverLogTarget targets, const char *format, ...) {
    va_list values;
    va_start(values, format);
    print(log, targets, format, values);
    va_end(values);
}

void driver_log_warn(DriverLog *log, const char *format, ...) {
    va_list values;
    va_start(values, format);
    char *text = base_vformat(format, values);
    va_end(values);
    driver_log_printf(log, "WARNING: %s\n", text);
    free(text);
}

void driver_log_box(DriverLog *log, const MdDomain *domain) {
    const double *lo = domain->box.lo, *hi = domain->box.hi;
    driver_log_printf(log, "Created orthogonal box = (%.8g %.8g %.8g) to (%.8g %.8g %.8g)\n", lo[0],
                      lo[1], lo[2], hi[0], hi[1], hi[2]);
    driver_log_printf(log, "  %d by %d by %d MPI processor grid\n", domain->grid[0],
                      domain->grid[1], domain->grid[2]);
}

void driver_log_notes(DriverLog *log, char *notes) {
    if (notes) driver_log_printf(log, "%s", notes);
    free(notes);
}

void driver_log_show_progress(DriverLog *log, const char *text) {
    if (!text && !log->shows_progress) return;
    sink_flush(&log->screen);
    fprintf(stderr, "\r%s\033[K", text ? text : "");
    log->shows_progress = text != NULL;
}

Status driver_log_flush(DriverLog *log) {
    sink_flush(&log->screen);
    sink_flush(&log->file);
    return sink_status(log->screen.error ? &log->screen : &log->file);
}
