#include "io/files.h"

#include "base/memory.h"
#include "comm/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PRINTS = IO_FILE_PRINT | IO_FILE_PRINT_APPEND };

/* Sets of IoFileUse. */
typedef struct {
    unsigned past, later;
    unsigned open; /* by a claim that has not been released */
} Uses;

struct IoFileEntry {
    char *name;        /* absolute and without links, as far as the path exists */
    struct stat about; /* all zero if there was no such file */
    Uses uses;
    int lock; /* of a claim: the descriptor that locks the name, or -1 */
    IoFileEntry *next;
};

static const char *last_part(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

/* The caller frees the name. */
static IoFileEntry identify(const char *path) {
    IoFileEntry file = {.name = realpath(path, NULL), .lock = -1};
    if (stat(path, &file.about) < 0) file.about = (struct stat){0};
    if (file.name) return file;
    char *folder = comm_file_folder(path), *real = realpath(folder, NULL);
    file.name = base_format("%s/%s", real ? real : folder, last_part(path));
    free(real);
    free(folder);
    return file;
}

static bool is_special(const IoFileEntry *file) {
    return file->about.st_mode && !S_ISREG(file->about.st_mode);
}

static bool is_same_inode(const struct stat *a, const struct stat *b) {
    return a->st_mode && a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

/* The inode reveals hard links. It is looked up again, as a replaced file's number is reused. */
static bool is_same_file(const IoFileEntry *entry, const IoFileEntry *file) {
    struct stat now;
    return !strcmp(entry->name, file->name) ||
           (is_same_inode(&entry->about, &file->about) && stat(entry->name, &now) == 0 &&
            is_same_inode(&now, &file->about));
}

static Uses uses_of(const IoFiles *files, const IoFileEntry *file) {
    Uses uses = {0};
    for (const IoFileEntry *entry = files->entries; entry; entry = entry->next) {
        if (is_special(file) || !is_same_file(entry, file)) continue;
        uses.past |= entry->uses.past;
        uses.later |= entry->uses.later;
        uses.open |= entry->uses.open;
    }
    return uses;
}

/* Adds an entry, unless there is an idle one of that name to return. */
static IoFileEntry *enter(IoFiles *files, const char *path) {
    IoFileEntry file = identify(path), **link = &files->entries;
    while (*link && ((*link)->uses.open || strcmp((*link)->name, file.name) != 0))
        link = &(*link)->next;
    if (!*link) *link = BASE_NEW(IoFileEntry, 1);
    file.uses = (*link)->uses;
    file.next = (*link)->next;
    free((*link)->name);
    **link = file;
    return *link;
}

void io_files_clear(IoFiles *files) {
    while (files->entries) {
        IoFileEntry *entry = files->entries;
        files->entries = entry->next;
        free(entry->name);
        free(entry);
    }
}

void io_files_add_input(IoFiles *files, const char *path, IoFileUse use, bool later) {
    if (comm_rank(files->comm) || access(path, F_OK) < 0) return;
    Uses *uses = &enter(files, path)->uses;
    *(later ? &uses->later : &uses->past) |= use;
}

static bool would_destroy_input(Uses uses, IoFileUse use) {
    const unsigned always = IO_FILE_SCRIPT | IO_FILE_POTENTIAL;
    /* A script may print a file that it reads later, and may print over what it wrote itself. */
    if (use & PRINTS)
        return uses.past & (always | IO_FILE_STATE) && !(uses.past & (PRINTS | IO_FILE_SAVE));
    return (uses.past | uses.later) &
           (always | IO_FILE_INCLUDE | (use == IO_FILE_SAVE ? 0 : IO_FILE_STATE));
}

static bool has_other_writer(Uses uses, IoFileUse use) {
    if (use == IO_FILE_PRINT_APPEND) return uses.open & (IO_FILE_SAVE | IO_FILE_DUMP);
    if (use == IO_FILE_PRINT) return uses.open;
    if (use == IO_FILE_SAVE) return uses.open & ~IO_FILE_SAVE;
    return uses.open || uses.past & IO_FILE_SAVE;
}

/* The errno that writing would meet, or 0. A `*` in the folder stands for a step yet unknown. */
static int access_error(const char *path, const IoFileEntry *file, IoFileUse use) {
    if (S_ISDIR(file->about.st_mode)) return EISDIR;
    if (file->about.st_mode && access(path, W_OK) < 0) return errno;
    if (is_special(file) || (file->about.st_mode && use != IO_FILE_SAVE)) return 0;
    char *folder = comm_file_folder(file->name);
    const int error = strchr(folder, '*') || access(folder, W_OK) == 0 ? 0 : errno;
    free(folder);
    return error;
}

/* Unless the file is written `now`, the other writers and what is printed may change till then. */
static Status check(const IoFiles *files, const char *path, IoFileUse use, bool now) {
    IoFileEntry file = identify(path);
    const Uses uses = uses_of(files, &file);
    const int error = now ? 0 : access_error(path, &file, use);
    free(file.name);
    if ((now || !(use & PRINTS)) && would_destroy_input(uses, use))
        return base_fail(STATUS_BAD_INPUT, "%s is %s input, and would be overwritten", path,
                         uses.past & IO_FILE_SCRIPT ? "the" : "an");
    if (now && has_other_writer(uses, use))
        return base_fail(STATUS_BAD_INPUT, "%s is named for two outputs", path);
    if (!error) return STATUS_OK;
    return base_fail(STATUS_RUN_FAILED, "cannot write '%s': %s", path, strerror(error));
}

Status io_files_check_output(IoFiles *files, const char *path, IoFileUse use) {
    return comm_agree(files->comm,
                      comm_rank(files->comm) ? STATUS_OK : check(files, path, use, false));
}

/* A series of files, or a file that is replaced again and again, has no one file to lock. So the
 * name is locked, as the byte of its folder that the name hashes to. A folder takes only read
 * locks, but it tells whether someone else holds one. Returns false if so. */
static bool lock_name(IoFileEntry *entry) {
    uint64_t hash = 0;
    for (const char *c = last_part(entry->name); *c; c++)
        hash = (hash ^ (unsigned char)*c) * UINT64_C(0x100000001b3);
    char *folder = comm_file_folder(entry->name);
    entry->lock = open(folder, O_RDONLY | O_CLOEXEC);
    free(folder);
    struct flock own = {.l_type = F_RDLCK, .l_start = (off_t)(hash >> 2), .l_len = 1}, other = own;
    other.l_type = F_WRLCK;
    return fcntl(entry->lock, F_OFD_SETLK, &own) < 0 ||
           fcntl(entry->lock, F_OFD_GETLK, &other) < 0 || other.l_type == F_UNLCK;
}

static Status add_output(IoFiles *files, const char *path, IoFileUse use, IoFileEntry **claim) {
    TRY(check(files, path, use, true));
    if (!claim && use == IO_FILE_DUMP) return STATUS_OK; /* no rule asks about a finished dump */
    IoFileEntry *entry = enter(files, path);
    entry->uses.past |= use;
    if (!claim || is_special(entry)) return STATUS_OK;
    *claim = entry;
    entry->uses.open = use;
    if (use & PRINTS || lock_name(entry)) return STATUS_OK;
    return base_fail(STATUS_RUN_FAILED, "cannot write '%s': %s", path, COMM_FILE_BUSY);
}

Status io_files_add_output(IoFiles *files, const char *path, IoFileUse use, IoFileEntry **claim) {
    return comm_agree(files->comm, comm_rank(files->comm) || !path
                                       ? STATUS_OK
                                       : add_output(files, path, use, claim));
}

void io_files_release(IoFileEntry *claim) {
    if (!claim) return;
    if (claim->lock >= 0) close(claim->lock);
    claim->lock = -1;
    claim->uses.open = 0;
}
