#include "comm/file.h"

#include "base/input_guard.h"
#include "base/memory.h"
#include "comm/transport.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* What rank 0 finds out and tells the others. */
typedef struct {
    char opened[PATH_MAX]; /* the name to open */
    int64_t size;
    bool renames;
} Plan;

struct CommFile {
    Comm *comm;
    int descriptor;
    bool writing;
    char *path;   /* as it was given */
    char *target; /* on rank 0, the file to be replaced, past any symbolic links */
    Plan plan;
};

static Status fail_because(const CommFile *file, const char *reason) {
    return base_fail(file->writing ? STATUS_RUN_FAILED : STATUS_BAD_INPUT, "cannot %s '%s': %s",
                     file->writing ? "write" : "read", file->path, reason);
}

static Status fail(const CommFile *file) {
    return fail_because(file, strerror(errno));
}

static Status choose_name(CommFile *file, const char *path, const char *suffix) {
    if (snprintf(file->plan.opened, PATH_MAX, "%s%s", path, suffix) < PATH_MAX) return STATUS_OK;
    return fail_because(file, strerror(ENAMETOOLONG));
}

static Status try_to_open(CommFile *file, int flags) {
    const int descriptor = open(file->plan.opened, flags | O_CLOEXEC, 0666);
    if (descriptor < 0) return fail(file);
    struct stat about;
    Status status = fstat(descriptor, &about) < 0 ? fail(file) : STATUS_OK;
    if (!status) file->plan.size = about.st_size;
    close(descriptor);
    return status;
}

/* `old` describes the file to be replaced, or is NULL. */
static Status prepare_replacement(CommFile *file, const struct stat *old) {
    file->target = old ? realpath(file->path, NULL) : base_format("%s", file->path);
    if (!file->target || (old && access(file->target, W_OK) < 0)) return fail(file);
    TRY(choose_name(file, file->target, ".partial"));
    TRY(base_check_output(file->plan.opened));
    unlink(file->plan.opened); /* left by a job that was killed */
    TRY(try_to_open(file, O_WRONLY | O_CREAT | O_EXCL));
    file->plan.renames = true;
    /* Some file systems keep no permissions, which is no reason to lose the data. */
    if (old) chmod(file->plan.opened, (old->st_mode & 0777) | S_IWUSR);
    return STATUS_OK;
}

static Status prepare(CommFile *file, CommFileMode mode) {
    if (!*file->path) return fail_because(file, "the name is empty");
    if (file->writing) TRY(base_check_output(file->path));
    struct stat about;
    const bool exists = stat(file->path, &about) == 0;
    if (exists && S_ISDIR(about.st_mode)) return fail_because(file, strerror(EISDIR));
    if (exists && S_ISFIFO(about.st_mode)) return fail_because(file, "it is a pipe, not a file");
    if (mode == COMM_FILE_REPLACE && (!exists || S_ISREG(about.st_mode)))
        return prepare_replacement(file, exists ? &about : NULL);
    TRY(choose_name(file, file->path, ""));
    if (mode == COMM_FILE_READ) return try_to_open(file, O_RDONLY);
    return try_to_open(file, O_WRONLY | O_CREAT | (mode == COMM_FILE_APPEND ? 0 : O_TRUNC));
}

static Status open_storage(CommFile *file) {
    Comm *comm = file->comm;
    comm_broadcast(comm, &file->plan, sizeof file->plan, 0);
    file->descriptor = open(file->plan.opened, (file->writing ? O_WRONLY : O_RDONLY) | O_CLOEXEC);
    return comm_agree(comm, file->descriptor >= 0 ? STATUS_OK : fail(file));
}

/* Syncs the directory as well, where that is possible, so that the new name survives a crash. */
static Status rename_into_place(CommFile *file) {
    if (rename(file->plan.opened, file->target) < 0) return fail(file);
    const int directory = open(dirname(file->target), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (directory >= 0) {
        fsync(directory);
        close(directory);
    }
    return STATUS_OK;
}

/* Takes and returns an agreed status. */
static Status conclude(CommFile *file, Status status) {
    if (file->plan.renames && file->comm->rank == 0) {
        if (!status) status = rename_into_place(file);
        if (status) unlink(file->plan.opened);
    }
    status = comm_agree(file->comm, status);
    free(file->path);
    free(file->target);
    free(file);
    return status;
}

Status comm_file_open(Comm *comm, const char *path, CommFileMode mode, CommFile **file) {
    CommFile *opened = BASE_NEW(CommFile, 1);
    opened->comm = comm;
    opened->writing = mode != COMM_FILE_READ;
    opened->path = base_format("%s", path);
    Status status = comm_agree(comm, comm->rank == 0 ? prepare(opened, mode) : STATUS_OK);
    if (!status) status = open_storage(opened);
    if (status) return conclude(opened, status);
    *file = opened;
    return STATUS_OK;
}

Status comm_file_close(CommFile *file, Status status) {
    if (file->plan.renames && fsync(file->descriptor) < 0 && !status) status = fail(file);
    if (close(file->descriptor) < 0 && !status) status = fail(file);
    return conclude(file, comm_agree(file->comm, status));
}

int64_t comm_file_size(const CommFile *file) {
    return file->plan.size;
}

int64_t comm_file_reserve(CommFile *file, int64_t bytes) {
    const int64_t offset = file->plan.size + comm_prefix_sum(file->comm, bytes);
    comm_reduce_longs(file->comm, COMM_SUM, &bytes, 1);
    file->plan.size += bytes;
    return offset;
}

Status comm_file_append(CommFile *file, const void *data, size_t bytes) {
    const int64_t offset = comm_file_reserve(file, (int64_t)bytes);
    return comm_agree(file->comm, comm_file_write_at(file, offset, data, bytes));
}

void comm_file_rewind(CommFile *file, int64_t size) {
    comm_barrier(file->comm);
    int64_t cut = file->comm->rank == 0 && truncate(file->plan.opened, size) == 0;
    comm_broadcast(file->comm, &cut, sizeof cut, 0);
    if (cut) file->plan.size = size;
}

Status comm_file_write_at(CommFile *file, int64_t offset, const void *data, size_t bytes) {
    for (size_t done = 0; done < bytes;) {
        const ssize_t moved = pwrite(file->descriptor, (const char *)data + done,
                                     comm_piece(bytes - done), offset + (int64_t)done);
        if (moved < 0 && errno != EINTR) return fail(file);
        if (moved > 0) done += (size_t)moved;
    }
    return STATUS_OK;
}

Status comm_file_read_at(CommFile *file, int64_t offset, void *data, size_t bytes) {
    for (size_t done = 0; done < bytes;) {
        const ssize_t moved = pread(file->descriptor, (char *)data + done, comm_piece(bytes - done),
                                    offset + (int64_t)done);
        if (moved == 0) return fail_because(file, "it ends too soon");
        if (moved < 0 && errno != EINTR) return fail(file);
        if (moved > 0) done += (size_t)moved;
    }
    return STATUS_OK;
}
