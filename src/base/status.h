/* How functions report failure: they return a Status, which is NULL on success. */
#ifndef BASE_STATUS_H
#define BASE_STATUS_H

/* The values are the program's exit statuses. */
typedef enum { STATUS_RUN_FAILED = 1, STATUS_BAD_INPUT = 2, STATUS_VERIFY_FAILED = 3 } StatusCode;

typedef struct {
    StatusCode code;
    char *message; /* without "ERROR:" at its start or a newline at its end */
} BaseError;

/* Whoever receives a failure passes it on or destroys it. */
typedef BaseError *Status;
#define STATUS_OK ((Status)0)

#define MUST_USE __attribute__((warn_unused_result))
#define BASE_PRINTF(text, first) __attribute__((format(printf, text, first)))

/* Returns from the calling function if `call` fails. */
#define TRY(call)                \
    do {                         \
        Status tried = (call);   \
        if (tried) return tried; \
    } while (0)

#ifdef __cplusplus
extern "C" {
#endif

MUST_USE Status base_fail(StatusCode code, const char *format, ...) BASE_PRINTF(2, 3)
    __attribute__((returns_nonnull));

/* The failures for anything that the user has got wrong, and for a run that cannot go on. They take
 * printf's arguments. */
#define BAD_INPUT(...) base_fail(STATUS_BAD_INPUT, __VA_ARGS__)
#define RUN_FAILED(...) base_fail(STATUS_RUN_FAILED, __VA_ARGS__)

/* Puts context, such as "in.lj:12: ", in front of a failure's message. Success passes through. */
MUST_USE Status base_status_prefix(Status status, const char *format, ...) BASE_PRINTF(2, 3);

void base_status_destroy(Status status);

/* Prints the error and ends the whole job with status 1, unless this thread has an escape
 * (escape.h). It is for failures that a rank cannot report to the others, such as exhausted memory
 * or a failing GPU. */
__attribute__((noreturn)) void base_die(const char *format, ...) BASE_PRINTF(1, 2);

/* Ends the job at once. This layer's definition is weak and ends only the process; a program that
 * links comm/ with MPI gets one that calls MPI_Abort. */
__attribute__((noreturn)) void base_abort(int status);

#ifdef __cplusplus
}
#endif

#endif
