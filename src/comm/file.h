/* A file that all ranks read or write together: each at its own offsets. Every failure
 * names the file. Collective functions return the same status on every rank. */
#ifndef COMM_FILE_H
#define COMM_FILE_H

#include "comm/comm.h"

#include <sys/uio.h>

typedef struct CommFile CommFile;

typedef enum {
    COMM_FILE_READ,
    /* Writes a temporary file, which a successful close syncs and renames to `path`. So `path`
     * always holds all of the old file or all of the new. A device, such as /dev/null, is written
     * directly. */
    COMM_FILE_REPLACE,
    COMM_FILE_TRUNCATE, /* writes in place, so that others can read the file as it grows */
    COMM_FILE_APPEND    /* likewise, after what is there */
} CommFileMode;

/* A file that is written in place is locked until it is closed. One that another job has locked is
 * refused, and left as it is. Collective. */
MUST_USE Status comm_file_open(Comm *comm, const char *path, CommFileMode mode, CommFile **file);

/* `status` says how this rank's work on the file went; it is consumed, agreed on and returned. If
 * any rank failed, a replacement is discarded. Collective. */
MUST_USE Status comm_file_close(CommFile *file, Status status);

/* In bytes, counting all that was appended or reserved. */
int64_t comm_file_size(const CommFile *file);

/* Adds each rank's bytes, which may be none, to the end of the file in rank order. Collective. */
MUST_USE Status comm_file_append(CommFile *file, const void *data, size_t bytes);
/* The same, where this rank's bytes are these parts, one after another. */
MUST_USE Status comm_file_append_parts(CommFile *file, const struct iovec *parts, int count);

/* Sets aside room as an append would, and returns where this rank's part starts. Collective. */
int64_t comm_file_reserve(CommFile *file, int64_t bytes);

/* Truncates the file to an earlier size, if the file system allows it. Collective. */
void comm_file_rewind(CommFile *file, int64_t size);

/* Neither is collective. A read that passes the end of the file fails. */
MUST_USE Status comm_file_write_at(CommFile *file, int64_t offset, const void *data, size_t bytes);
MUST_USE Status comm_file_read_at(CommFile *file, int64_t offset, void *data, size_t bytes);

/* Locks a regular file that is open for writing, and then empties it unless `append` is set.
 * Returns NULL, or the reason for a failure. A file system without locks is no failure. */
const char *comm_file_take_over(int descriptor, bool append);
#define COMM_FILE_BUSY "another job is writing it"

/* Whether some job holds that lock on the file. */
bool comm_file_is_busy(const char *path);

/* The name of the folder that holds `path`, as a new string. */
char *comm_file_folder(const char *path);

#endif
