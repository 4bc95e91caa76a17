#include "base/status.h"

#include "base/escape.h"
#include "base/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

_Thread_local BaseEscape *base_escape;

Status base_fail(StatusCode code, const char *format, ...) {
    Status status = BASE_NEW(BaseError, 1);
    va_list values;
    va_start(values, format);
    *status = (BaseError){.code = code, .message = base_vformat(format, values)};
    va_end(values);
    return status;
}

Status base_status_prefix(Status status, const char *format, ...) {
    if (!status) return STATUS_OK;
    va_list values;
    va_start(values, format);
    char *message = base_vformat(format, values);
    va_end(values);
    base_append(&message, "%s", status->message);
    free(status->message);
    status->message = message;
    return status;
}

void base_status_destroy(Status status) {
    if (status) free(status->message);
    free(status);
}

void base_die(const char *format, ...) {
    char message[1024]; /* on the stack, as the heap may be what ran out */
    va_list values;
    va_start(values, format);
    vsnprintf(message, sizeof message, format, values);
    va_end(values);
    fflush(NULL);
    if (base_escape) {
        snprintf(base_escape->message, sizeof base_escape->message, "%s", message);
        longjmp(base_escape->place, 1);
    }
    fprintf(stderr, "ERROR: %s\n", message);
    base_abort(STATUS_RUN_FAILED);
}

__attribute__((weak)) void base_abort(int status) {
    _Exit(status);
}
