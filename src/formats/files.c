#include "formats/files.h"

#include "base/memory.h"
#include "comm/file.h"
#include "formats/text/text.h"

#include <errno.h>
#include <fcntl.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    APPENDS = FORMAT_FILE_PRINT_APPEND | FORMAT_FILE_FIX_PRINT_APPEND,
    PRINTS = FORMAT_FILE_PRINT | FORMAT_FILE_FIX_PRINT | APPENDS
};

/* Sets of FormatFileUse. */
typedef struct {
    unsigned past, later;
    unsigned open; /* by a claim that has not been released */
} Uses;

typedef struct {
    char *name;        /* absolute and without links, as far as the path exists */
    struct stat about; /* all zero if there is no such file */
} File;

/* A file has one record under its name and, to reveal hard links, one under its inode. */
enum { BY_NAME, BY_INODE, KEYS };
typedef struct {
    File file;
    Uses uses;
} Record;

struct FormatFileEntry {
    Record *records[KEYS];
    unsigned use; /* 0 once it is released */
    int lock;     /* the descriptor that locks the name, or -1 */
    FormatFileEntry *next;
};

static const char *last_part(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

char *format_files_real_name(const char *path) {
    char *real = realpath(path, NULL);
    if (real) return real;
    if (!strcmp(path, ".")) return base_format("."); /* the working folder has been removed */
    const char *last = last_part(path);
    char *given = last == path ? base_format(".")
                               : base_format("%.*s", (int)(last - path) - (last > path + 1), path);
    char *name = format_files_real_name(given), *slash = strrchr(name, '/');
    free(given);
    if (!strcmp(last, "..") && slash)
        slash[slash == name] = '\0';
    else if (*last && strcmp(last, ".") != 0)
        base_append(&name, "%s%s", strcmp(name, "/") ? "/" : "", last);
    return name;
}

char *format_files_locate(const FormatFiles *files, const char *path) {
    if (!files->later_folder || *path == '/') return base_format("%s", path);
    if (!*files->later_folder) return NULL;
    char *joined = base_format("%s/%s", files->later_folder, path);
    char *name = format_files_real_name(joined);
    free(joined);
    return name;
}

/* The caller frees the name. A file in an unknown folder counts as a device, and so is exempt. */
static File identify(const FormatFiles *files, const char *path) {
    char *located = format_files_locate(files, path);
    if (!located) located = base_format("/dev/null");
    File file = {.name = format_files_real_name(located)};
    if (stat(located, &file.about) < 0) file.about = (struct stat){0};
    free(located);
    return file;
}

static bool is_special(const File *file) {
    return file->about.st_mode && !S_ISREG(file->about.st_mode);
}

static int compare_names(const void *a, const void *b) {
    return strcmp(((const File *)a)->name, ((const File *)b)->name);
}

static int compare_inodes(const void *a, const void *b) {
    const struct stat *x = &((const File *)a)->about, *y = &((const File *)b)->about;
    if (x->st_dev != y->st_dev) return x->st_dev < y->st_dev ? -1 : 1;
    return (x->st_ino > y->st_ino) - (x->st_ino < y->st_ino);
}

/* Finds or adds a record. Devices and pipes have none, nor has a missing file one by inode. */
static Record *record_of(FormatFiles *files, const File *file, int key) {
    if (is_special(file) || (key == BY_INODE && !file->about.st_mode)) return NULL;
    void **tree = key == BY_NAME ? &files->by_name : &files->by_inode;
    int (*compare)(const void *, const void *) = key == BY_NAME ? compare_names : compare_inodes;
    Record **found = (Record **)tfind(file, tree, compare);
    File now = {0};
    /* The inode of a file that has been replaced may now be another file's. */
    if (found && (key == BY_NAME ||
                  (stat((*found)->file.name, &now.about) == 0 && !compare_inodes(&now, file))))
        return *found;
    Record *record = found ? *found : BASE_NEW(Record, 1);
    free(record->file.name);
    *record = (Record){.file = {base_format("%s", file->name), file->about}};
    tsearch(record, tree, compare);
    return record;
}

/* Adds to the uses of a file, and returns them all. */
static Uses add_uses(FormatFiles *files, const File *file, Uses more) {
    Uses uses = {0};
    for (int key = 0; key < KEYS; key++) {
        Record *record = record_of(files, file, key);
        if (!record) continue;
        /* The file may have gone with its folder, and a missing one has nothing to lose. */
        if (!file->about.st_mode)
            record->uses = (Uses){.later = record->uses.later & (PRINTS | FORMAT_FILE_MADE)};
        uses.past |= record->uses.past |= more.past;
        uses.later |= record->uses.later |= files->ignores_later ? 0 : more.later;
        for (const FormatFileEntry *claim = files->claims; claim; claim = claim->next)
            if (claim->records[key] == record) uses.open |= claim->use;
    }
    return uses;
}

static void destroy_record(void *record) {
    free(((Record *)record)->file.name);
    free(record);
}

void format_files_clear(FormatFiles *files) {
    tdestroy(files->by_name, destroy_record);
    tdestroy(files->by_inode, destroy_record);
    for (FormatFileEntry *claim = files->claims, *next = NULL; claim; claim = next) {
        next = claim->next;
        free(claim);
    }
    *files = (FormatFiles){.comm = files->comm};
}

void format_files_add_input(FormatFiles *files, const char *path, FormatFileUse use, bool later) {
    if (comm_rank(files->comm)) return;
    File file = identify(files, path);
    if (file.about.st_mode)
        add_uses(files, &file, later ? (Uses){.later = use} : (Uses){.past = use});
    free(file.name);
}

void format_files_expect(FormatFiles *files, const char *path, FormatFileUse use) {
    if (comm_rank(files->comm)) return;
    File file = identify(files, path);
    add_uses(files, &file, (Uses){.later = use});
    free(file.name);
}

bool format_files_is_fixed_text(FormatFiles *files, const char *path) {
    bool fixed = false;
    if (comm_rank(files->comm) == 0) {
        File file = identify(files, path);
        fixed = !is_special(&file) && !(add_uses(files, &file, (Uses){0}).later & PRINTS);
        free(file.name);
    }
    comm_broadcast(files->comm, &fixed, sizeof fixed, 0);
    return fixed;
}

/* Tells a restart file from a data file: only its header has zero bytes. */
static bool is_binary(const char *path) {
    char start[64];
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return false;
    const ssize_t count = read(descriptor, start, sizeof start);
    close(descriptor);
    return count > 0 && memchr(start, 0, (size_t)count);
}

/* docs/files.md has these rules as a table. */
static bool would_destroy(const char *path, Uses uses, FormatFileUse use) {
    const unsigned always = FORMAT_FILE_SCRIPT | FORMAT_FILE_POTENTIAL,
                   data = always | FORMAT_FILE_STATE;
    const unsigned all = uses.past | uses.later;
    if (use == FORMAT_FILE_SAVE) return all & (always | FORMAT_FILE_INCLUDE);
    if (!(use & PRINTS)) return all & (data | FORMAT_FILE_INCLUDE);
    if (use == FORMAT_FILE_PRINT_APPEND && all & (FORMAT_FILE_STATE | FORMAT_FILE_SAVE) &&
        is_binary(path))
        return true;
    if (uses.past & FORMAT_FILE_SAVE)
        return use != FORMAT_FILE_PRINT_APPEND && !(uses.open & FORMAT_FILE_SAVE);
    if (uses.past & (FORMAT_FILE_PRINT | use)) return false; /* the job's own text */
    /* Only a `print` of several lines can make a data or potential file. */
    const bool may_make =
        use & (FORMAT_FILE_PRINT | FORMAT_FILE_PRINT_APPEND) && all & FORMAT_FILE_PRINT_APPEND;
    return (may_make ? uses.past : all) & data;
}

static bool has_other_writer(Uses uses, FormatFileUse use) {
    if (use & APPENDS) return uses.open & (FORMAT_FILE_SAVE | FORMAT_FILE_DUMP);
    if (use == FORMAT_FILE_SAVE) return uses.open & ~FORMAT_FILE_SAVE;
    return uses.open || uses.past & FORMAT_FILE_SAVE;
}

/* Whether the script makes a missing folder above the file. */
static bool awaits_folder(FormatFiles *files, const File *file) {
    File folder = {.name = base_format("%s", file->name)};
    bool awaits = false;
    for (char *slash = NULL; !awaits && (slash = strrchr(folder.name, '/'));) {
        *slash = '\0';
        if (access(folder.name, F_OK) == 0) break;
        awaits = add_uses(files, &folder, (Uses){0}).later & FORMAT_FILE_MADE;
    }
    free(folder.name);
    return awaits;
}

/* The errno that writing would meet, or 0. A `*` in the folder stands for a step yet unknown. */
static int access_error(const File *file, FormatFileUse use) {
    if (S_ISDIR(file->about.st_mode)) return EISDIR;
    if (file->about.st_mode && access(file->name, W_OK) < 0) return errno;
    if (is_special(file) || (file->about.st_mode && use != FORMAT_FILE_SAVE)) return 0;
    char *folder = comm_file_folder(file->name);
    const int error = strchr(folder, '*') || access(folder, W_OK) == 0 ? 0 : errno;
    free(folder);
    return error;
}

static Status cannot_write(const char *path, int error) {
    return error ? RUN_FAILED("cannot write '%s': %s", path, strerror(error)) : STATUS_OK;
}

/* Unless the file is written `now`, this checks only what cannot change before it is. */
static Status check(FormatFiles *files, const char *path, const File *file, FormatFileUse use,
                    bool now) {
    const Uses uses = add_uses(files, file, (Uses){.later = use & PRINTS});
    const int error = now ? 0 : access_error(file, use);
    const bool is_settled = now || !(use & PRINTS || uses.later & FORMAT_FILE_GONE);
    if (is_settled && would_destroy(file->name, uses, use))
        return BAD_INPUT("%s is %s, and would be overwritten", path,
                         uses.past & FORMAT_FILE_SCRIPT ? "the input"
                         : uses.past & FORMAT_FILE_SAVE ? "a saved state"
                                                        : "an input");
    if (now && has_other_writer(uses, use)) return BAD_INPUT("%s is named for two outputs", path);
    return cannot_write(path, error == ENOENT && awaits_folder(files, file) ? 0 : error);
}

Status format_files_check_output(FormatFiles *files, const char *path, FormatFileUse use) {
    if (comm_rank(files->comm)) return comm_agree(files->comm, STATUS_OK);
    File file = identify(files, path);
    Status status = check(files, path, &file, use, false);
    free(file.name);
    return comm_agree(files->comm, status);
}

/* A series of files, or a file that is replaced again and again, has no one file to lock. So its
 * name is hashed to an offset, and that byte of the folder is locked. A folder takes only read
 * locks, but fcntl can tell whether another job holds one. Returns false if so. */
static bool lock_name(FormatFileEntry *entry, const char *name) {
    uint64_t hash = 0;
    for (const char *c = last_part(name); *c; c++)
        hash = (hash ^ (unsigned char)*c) * UINT64_C(0x100000001b3);
    char *folder = comm_file_folder(name);
    entry->lock = open(folder, O_RDONLY | O_CLOEXEC);
    free(folder);
    struct flock own = {.l_type = F_RDLCK, .l_start = (off_t)(hash >> 2), .l_len = 1}, other = own;
    other.l_type = F_WRLCK;
    return fcntl(entry->lock, F_OFD_SETLK, &own) < 0 ||
           fcntl(entry->lock, F_OFD_GETLK, &other) < 0 || other.l_type == F_UNLCK;
}

static Status add_output(FormatFiles *files, const char *path, const File *file, FormatFileUse use,
                         FormatFileEntry **claim) {
    TRY(check(files, path, file, use, true));
    add_uses(files, file, (Uses){.past = use});
    if (!claim || is_special(file)) return STATUS_OK;
    FormatFileEntry **link = &files->claims;
    while (*link && (*link)->use) link = &(*link)->next;
    if (!*link) *link = BASE_NEW(FormatFileEntry, 1);
    *claim = *link;
    **claim = (FormatFileEntry){.use = use, .lock = -1, .next = (*link)->next};
    for (int key = 0; key < KEYS; key++) (*claim)->records[key] = record_of(files, file, key);
    if (use & PRINTS || lock_name(*claim, file->name)) return STATUS_OK;
    return RUN_FAILED("cannot write '%s': %s", path, COMM_FILE_BUSY);
}

Status format_files_add_output(FormatFiles *files, const char *path, FormatFileUse use,
                               FormatFileEntry **claim) {
    if (comm_rank(files->comm) || !path) return comm_agree(files->comm, STATUS_OK);
    File file = identify(files, path);
    Status status = add_output(files, path, &file, use, claim);
    free(file.name);
    return comm_agree(files->comm, status);
}

void format_files_release(FormatFileEntry *claim) {
    if (!claim) return;
    if (claim->lock >= 0) close(claim->lock);
    claim->lock = -1;
    claim->use = 0;
}

/* --- Folders that change, and files that go or move. */

bool format_files_is_claimed(FormatFiles *files, const char *path, const FormatFileEntry *claim) {
    bool is_claimed = false;
    if (comm_rank(files->comm) == 0) {
        File file = identify(files, path);
        is_claimed = record_of(files, &file, BY_NAME) == (claim ? claim->records[BY_NAME] : NULL);
        free(file.name);
    }
    comm_broadcast(files->comm, &is_claimed, sizeof is_claimed, 0);
    return is_claimed;
}

Status format_files_renew(FormatFiles *files, const char *path, FormatFileUse use,
                          FormatFileEntry **claim) {
    if (comm_rank(files->comm)) return comm_agree(files->comm, STATUS_OK);
    format_files_release(*claim);
    *claim = NULL;
    File file = identify(files, path);
    Status status = cannot_write(path, access_error(&file, use));
    if (!status) status = add_output(files, path, &file, use, claim);
    free(file.name);
    return comm_agree(files->comm, status);
}

/* A dump or a restart file may be claimed without being open. */
static bool is_open(FormatFiles *files, const File *file) {
    return add_uses(files, file, (Uses){0}).open & PRINTS || comm_file_is_busy(file->name);
}

/* To remove or move a symbolic link does nothing to its file, so it counts as a device. */
static File identify_entry(const FormatFiles *files, const char *path) {
    struct stat about;
    return identify(files, lstat(path, &about) == 0 && S_ISLNK(about.st_mode) ? "/dev/null" : path);
}

static void forget(FormatFiles *files, const File *file) {
    for (int key = 0; key < KEYS; key++) {
        Record *record = record_of(files, file, key);
        if (record) record->uses = (Uses){.later = record->uses.later & PRINTS};
    }
}

const char *format_files_remove(FormatFiles *files, const char *path) {
    File file = identify_entry(files, path);
    const char *reason = is_open(files, &file) ? "it is still being written" : NULL;
    if (!reason && unlink(path) < 0) reason = strerror(errno);
    if (!reason) forget(files, &file);
    free(file.name);
    return reason;
}

/* An open output goes on under its new name, and leaves the old one free. */
static void move_claims(FormatFiles *files, const File *from, const File *to) {
    const Record *old = record_of(files, from, BY_NAME);
    for (FormatFileEntry *claim = files->claims; claim; claim = claim->next) {
        const unsigned use = claim->use;
        if (claim->records[BY_NAME] != old) continue;
        format_files_release(claim);
        claim->use = use;
        for (int key = 0; key < KEYS; key++) claim->records[key] = record_of(files, to, key);
    }
}

const char *format_files_move(FormatFiles *files, const char *from, const char *to) {
    File source = identify_entry(files, from), target = identify_entry(files, to);
    const Uses uses = add_uses(files, &source, (Uses){0});
    const bool was_open = is_open(files, &source);
    const char *reason = is_open(files, &target) ? "the target is still being written" : NULL;
    if (add_uses(files, &target, (Uses){0}).past & FORMAT_FILE_SCRIPT)
        reason = "the target is the input, and would be overwritten";
    if (!reason && rename(from, to) < 0) reason = strerror(errno);
    if (!reason) {
        forget(files, &source);
        forget(files, &target);
        free(target.name);
        target = identify_entry(files, to);
        add_uses(files, &target, (Uses){.past = uses.past});
        if (was_open) move_claims(files, &source, &target);
    }
    free(source.name);
    free(target.name);
    return reason;
}
