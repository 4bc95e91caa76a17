/* The screen and the log file. Every rank may call these; only rank 0 writes. */
#ifndef IO_LOG_H
#define IO_LOG_H

#include "io/files.h"

typedef struct IoLog IoLog;

typedef enum { IO_LOG_SCREEN = 1, IO_LOG_FILE = 2, IO_LOG_BOTH = 3 } IoLogTarget;

/* A new log writes nowhere. It borrows the register. */
IoLog *io_log_create(IoFiles *files);
void io_log_destroy(IoLog *log);

/* Closes the screen or the file, and opens another: NULL is standard output, "none" is nothing.
 * Collective. */
MUST_USE Status io_log_open(IoLog *log, IoLogTarget target, const char *path, const char *mode);

/* To the screen and the file. The caller supplies the newline. */
void io_log_printf(IoLog *log, const char *format, ...) BASE_PRINTF(2, 3);
void io_log_printf_to(IoLog *log, IoLogTarget targets, const char *format, ...) BASE_PRINTF(3, 4);

/* One line that starts with "WARNING: ". The caller supplies no newline. */
void io_log_warn(IoLog *log, const char *format, ...) BASE_PRINTF(2, 3);

/* Shows a line on standard error until the next one, or the next text on the screen, takes its
 * place. NULL takes it away. For a terminal only. */
void io_log_show_progress(IoLog *log, const char *text);

/* Fails if any write has failed so far. Only rank 0 can tell, so agree on the result. */
MUST_USE Status io_log_flush(IoLog *log);

#endif
