#include "formats/text_file.h"

#include "base/memory.h"
#include "comm/file.h"
#include "formats/text/text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static Status agree(const FormatTextFile *file, bool failed) {
    if (!file->path) return STATUS_OK;
    Status status = STATUS_OK;
    if (failed) status = RUN_FAILED("cannot write '%s': %s", file->path, strerror(errno));
    return comm_agree(file->comm, status);
}

/* Standard output may be a file, which must not be opened a second time. Otherwise 0. */
static int standard_descriptor(const char *path) {
    if (!strcmp(path, "/dev/stdout")) return STDOUT_FILENO;
    return strcmp(path, "/dev/stderr") ? 0 : STDERR_FILENO;
}

static Status open_stream(FormatTextFile *file, int standard, FormatFileUse use, bool append) {
    /* `print` and `fix print ... append` take no lock, so several jobs may share their file. */
    const bool replaces = use == FORMAT_FILE_PRINT && !standard;
    const bool locks =
        !(use & (FORMAT_FILE_PRINT | FORMAT_FILE_PRINT_APPEND | FORMAT_FILE_FIX_PRINT_APPEND));
    if (replaces && comm_file_is_busy(file->path))
        return RUN_FAILED("cannot write '%s': %s", file->path, COMM_FILE_BUSY);
    file->stream =
        standard ? fdopen(dup(standard), "w") : fopen(file->path, replaces ? "we" : "ae");
    const char *reason = file->stream ? NULL : strerror(errno);
    if (file->stream && !standard && locks)
        reason = comm_file_take_over(fileno(file->stream), append);
    if (reason) return RUN_FAILED("cannot write '%s': %s", file->path, reason);
    fseek(file->stream, 0, SEEK_END);
    return STATUS_OK;
}

Status format_text_file_open(FormatTextFile *file, FormatFiles *files, const char *path,
                             FormatFileUse use, bool append) {
    *file = (FormatTextFile){.comm = files->comm, .path = path ? base_format("%s", path) : NULL};
    if (use == FORMAT_FILE_PRINT && append) use = FORMAT_FILE_PRINT_APPEND;
    if (use == FORMAT_FILE_FIX_PRINT && append) use = FORMAT_FILE_FIX_PRINT_APPEND;
    const int standard = path ? standard_descriptor(path) : 0;
    TRY(format_files_add_output(files, standard ? NULL : path, use, &file->claim));
    const bool writes = path && comm_rank(file->comm) == 0;
    Status status =
        comm_agree(file->comm, writes ? open_stream(file, standard, use, append) : STATUS_OK);
    if (status) format_text_file_close(file);
    return status;
}

void format_text_file_close(FormatTextFile *file) {
    if (file->stream) fclose(file->stream);
    format_files_release(file->claim);
    free(file->path);
    *file = (FormatTextFile){0};
}

void format_text_file_printf(FormatTextFile *file, const char *format, ...) {
    if (!file->stream) return;
    va_list values;
    va_start(values, format);
    vfprintf(file->stream, format, values);
    va_end(values);
}

Status format_text_file_flush(FormatTextFile *file) {
    return agree(file, file->stream && (fflush(file->stream) || ferror(file->stream)));
}

Status format_text_file_cut(FormatTextFile *file, long size) {
    FILE *stream = file->stream;
    return agree(file,
                 stream && (fseek(stream, size, SEEK_SET) || ftruncate(fileno(stream), size)));
}
