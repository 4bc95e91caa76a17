#include "io/analysis/text_file.h"

#include "base/input_guard.h"
#include "base/memory.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static Status agree(const IoTextFile *file, bool failed) {
    if (!file->path) return STATUS_OK;
    Status status = STATUS_OK;
    if (failed)
        status = base_fail(STATUS_RUN_FAILED, "cannot write %s: %s", file->path, strerror(errno));
    return comm_agree(file->comm, status);
}

Status io_text_file_open(IoTextFile *file, Comm *comm, const char *path, bool append) {
    *file = (IoTextFile){.comm = comm, .path = path ? base_format("%s", path) : NULL};
    const bool writes = path && comm_rank(comm) == 0;
    if (path) TRY(comm_agree(comm, writes ? base_check_output(path) : STATUS_OK));
    if (writes) file->stream = fopen(path, append ? "a" : "w");
    return agree(file, writes && !file->stream);
}

void io_text_file_close(IoTextFile *file) {
    if (file->stream) fclose(file->stream);
    free(file->path);
}

void io_text_file_printf(IoTextFile *file, const char *format, ...) {
    if (!file->stream) return;
    va_list values;
    va_start(values, format);
    vfprintf(file->stream, format, values);
    va_end(values);
}

Status io_text_file_flush(IoTextFile *file) {
    return agree(file, file->stream && (fflush(file->stream) || ferror(file->stream)));
}

void io_text_file_mark(IoTextFile *file) {
    if (file->stream) file->body = ftell(file->stream);
}

Status io_text_file_rewind(IoTextFile *file) {
    FILE *stream = file->stream;
    return agree(file, stream && (fseek(stream, file->body, SEEK_SET) ||
                                  ftruncate(fileno(stream), file->body)));
}
