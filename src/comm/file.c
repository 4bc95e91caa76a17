#include "comm/file.h"

#include "base/clock.h"
#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* What rank 0 finds out and tells the others. */
typedef struct {
    char opened[PATH_MAX]; /* the name to open */
    int64_t size;
    bool renames; /* it is a temporary file, to be renamed when it is closed */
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

char *comm_file_folder(const char *path) {
    const char *slash = strrchr(path, '/');
    return base_format("%.*s.", slash ? (int)(slash - path) + 1 : 0, path);
}

/* Opening a folder makes NFS forget the names that it has cached there, and syncing it makes a new
 * name survive a crash. Neither is possible everywhere. */
static void visit_folder(const char *path, bool sync) {
    char *name = comm_file_folder(path);
    const int folder = open(name, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    free(name);
    if (folder < 0) return;
    if (sync) fsync(folder);
    close(folder);
}

static bool is_locked_by_another(int descriptor, int lock) {
    return flock(descriptor, lock | LOCK_NB) < 0 && errno == EWOULDBLOCK;
}

const char *comm_file_take_over(int descriptor, bool append) {
    struct stat about;
    if (fstat(descriptor, &about) < 0 || !S_ISREG(about.st_mode)) return NULL;
    if (is_locked_by_another(descriptor, LOCK_EX)) return COMM_FILE_BUSY;
    return append || ftruncate(descriptor, 0) == 0 ? NULL : strerror(errno);
}

static Status open_in_place(CommFile *file, CommFileMode mode) {
    const int flags = file->writing ? O_WRONLY | O_CREAT : O_RDONLY;
    file->descriptor = open(file->path, flags | O_CLOEXEC, 0666);
    if (file->descriptor < 0) return fail(file);
    const char *reason =
        file->writing ? comm_file_take_over(file->descriptor, mode == COMM_FILE_APPEND) : NULL;
    if (reason) return fail_because(file, reason);
    struct stat about;
    if (fstat(file->descriptor, &about) < 0) return fail(file);
    file->plan.size = about.st_size;
    snprintf(file->plan.opened, PATH_MAX, "%s", file->path);
    return STATUS_OK;
}

bool comm_file_is_busy(const char *path) {
    struct stat about;
    if (stat(path, &about) < 0 || !S_ISREG(about.st_mode)) return false;
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return false;
    const bool busy = is_locked_by_another(descriptor, LOCK_SH);
    close(descriptor);
    return busy;
}

/* Creates TARGET.NUMBER.partial, with a number that no existing file has. The number comes from
 * the clock, so that no node has the name in its NFS cache. A long name is shortened to fit. */
static Status create_temporary(CommFile *file) {
    const char *slash = strrchr(file->target, '/');
    const int kept = (slash ? (int)(slash - file->target) : 0) + NAME_MAX - 32;
    for (uint32_t number = (uint32_t)(uint64_t)(1e6 * base_clock_seconds());; number++) {
        if (snprintf(file->plan.opened, PATH_MAX, "%.*s.%08x.partial", kept, file->target,
                     number) >= PATH_MAX)
            return fail_because(file, strerror(ENAMETOOLONG));
        file->descriptor = open(file->plan.opened, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        file->plan.renames = file->descriptor >= 0;
        if (file->plan.renames) return STATUS_OK;
        if (errno != EEXIST) return fail(file);
    }
}

/* `old` describes the file to be replaced, or is NULL. */
static Status open_replacement(CommFile *file, const struct stat *old) {
    file->target = old ? realpath(file->path, NULL) : base_format("%s", file->path);
    if (!file->target || (old && access(file->target, W_OK) < 0)) return fail(file);
    if (comm_file_is_busy(file->target)) return fail_because(file, COMM_FILE_BUSY);
    TRY(create_temporary(file));
    /* Some file systems keep no permissions, which is no reason to lose the data. */
    if (old) fchmod(file->descriptor, (old->st_mode & 0777) | S_IWUSR);
    return STATUS_OK;
}

static Status open_on_first_rank(CommFile *file, CommFileMode mode) {
    if (!*file->path) return fail_because(file, "the name is empty");
    struct stat about;
    const bool exists = stat(file->path, &about) == 0;
    if (exists && S_ISDIR(about.st_mode)) return fail_because(file, strerror(EISDIR));
    if (exists && S_ISFIFO(about.st_mode)) return fail_because(file, "it is a pipe, not a file");
    if (mode == COMM_FILE_REPLACE && (!exists || S_ISREG(about.st_mode)))
        return open_replacement(file, exists ? &about : NULL);
    return open_in_place(file, mode);
}

static Status open_on_other_ranks(CommFile *file) {
    Comm *comm = file->comm;
    comm_broadcast(comm, &file->plan, sizeof file->plan, 0);
    if (comm_rank(comm) > 0) {
        visit_folder(file->plan.opened, false); /* another node may just have replaced the file */
        file->descriptor =
            open(file->plan.opened, (file->writing ? O_WRONLY : O_RDONLY) | O_CLOEXEC);
    }
    return comm_agree(comm, file->descriptor >= 0 ? STATUS_OK : fail(file));
}

Status comm_file_open(Comm *comm, const char *path, CommFileMode mode, CommFile **file) {
    CommFile *opened = BASE_NEW(CommFile, 1);
    opened->comm = comm;
    opened->descriptor = -1;
    opened->writing = mode != COMM_FILE_READ;
    opened->path = base_format("%s", path);
    Status status =
        comm_agree(comm, comm_rank(comm) ? STATUS_OK : open_on_first_rank(opened, mode));
    if (!status) status = open_on_other_ranks(opened);
    if (status) return comm_file_close(opened, status);
    *file = opened;
    return STATUS_OK;
}

Status comm_file_close(CommFile *file, Status status) {
    if (!status && file->plan.renames && fsync(file->descriptor) < 0) status = fail(file);
    if (file->descriptor >= 0 && close(file->descriptor) < 0 && !status) status = fail(file);
    status = comm_agree(file->comm, status);
    if (file->plan.renames && comm_rank(file->comm) == 0) {
        if (!status && rename(file->plan.opened, file->target) < 0) status = fail(file);
        if (status)
            unlink(file->plan.opened);
        else
            visit_folder(file->target, true);
    }
    status = comm_agree(file->comm, status);
    free(file->path);
    free(file->target);
    free(file);
    return status;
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
    return comm_file_append_parts(file, &(struct iovec){(void *)data, bytes}, 1);
}

Status comm_file_append_parts(CommFile *file, const struct iovec *parts, int count) {
    int64_t bytes = 0;
    for (int k = 0; k < count; k++) bytes += (int64_t)parts[k].iov_len;
    int64_t offset = comm_file_reserve(file, bytes);
    if (!bytes || pwritev(file->descriptor, parts, count, offset) == bytes)
        return comm_agree(file->comm, STATUS_OK);
    /* The write fell short. Doing it again part by part either completes it or finds the reason. */
    Status status = STATUS_OK;
    for (int k = 0; k < count && !status; k++) {
        status = comm_file_write_at(file, offset, parts[k].iov_base, parts[k].iov_len);
        offset += (int64_t)parts[k].iov_len;
    }
    return comm_agree(file->comm, status);
}

void comm_file_rewind(CommFile *file, int64_t size) {
    comm_barrier(file->comm);
    int64_t cut = comm_rank(file->comm) == 0 && ftruncate(file->descriptor, size) == 0;
    comm_broadcast(file->comm, &cut, sizeof cut, 0);
    if (cut) file->plan.size = size;
}

Status comm_file_write_at(CommFile *file, int64_t offset, const void *data, size_t bytes) {
    for (size_t done = 0; done < bytes;) {
        const ssize_t moved = pwrite(file->descriptor, (const char *)data + done, bytes - done,
                                     offset + (int64_t)done);
        if (moved < 0 && errno != EINTR) return fail(file);
        if (moved > 0) done += (size_t)moved;
    }
    return STATUS_OK;
}

Status comm_file_read_at(CommFile *file, int64_t offset, void *data, size_t bytes) {
    for (size_t done = 0; done < bytes;) {
        const ssize_t moved =
            pread(file->descriptor, (char *)data + done, bytes - done, offset + (int64_t)done);
        if (moved == 0) return fail_because(file, "it ends too soon");
        if (moved < 0 && errno != EINTR) return fail(file);
        if (moved > 0) done += (size_t)moved;
    }
    return STATUS_OK;
}
