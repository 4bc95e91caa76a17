/* The screen and the log file. Every rank may call these; only rank 0 writes. */
#ifndef DRIVER_LOG_H
#define DRIVER_LOG_H

#include "formats/files.h"
#include "md/domain/system.h"

typedef struct DriverLog DriverLog;

typedef enum { DRIVER_LOG_SCREEN = 1, DRIVER_LOG_FILE = 2, DRIVER_LOG_BOTH = 3 } DriverLogTarget;

/* A new log writes nowhere. It borrows `files`. */
DriverLog *driver_log_create(FormatFiles *files);
void driver_log_destroy(DriverLog *log);

/* Closes the screen or the file, and opens another: NULL is standard output, "none" is nothing.
 * Collective. */
MUST_USE Status driver_log_open(DriverLog *log, DriverLogTarget target, const char *path,
                                const char *mode);

/* To the screen and the file. The caller supplies the newline. */
void driver_log_printf(DriverLog *log, const char *format, ...) BASE_PRINTF(2, 3);
void driver_log_printf_to(DriverLog *log, DriverLogTarget targets, const char *format, ...)
    BASE_PRINTF(3, 4);

/* One line that starts with "WARNING: ". The caller supplies no newline. */
void driver_log_warn(DriverLog *log, const char *format, ...) BASE_PRINTF(2, 3);

/* Prints the box and the rank grid. */
void driver_log_box(DriverLog *log, const MdDomain *domain);
/* Prints and frees the notes of a file's reader or writer, which may be NULL.
 */
void driver_log_notes(DriverLog *log, char *notes);

/* Shows a line on standard error until the next one, or the next text on the screen, takes its
 * place. NULL takes it away. For a terminal only. */
void driver_log_show_progress(DriverLog *log, const char *text);

/* Fails if any write has failed so far. Only rank 0 can tell, so agree on the result. */
MUST_USE Status driver_log_flush(DriverLog *log);

#endif
