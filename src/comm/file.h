/* A file that all ranks read or write together: each at its own offsets. Every failure
 * names the file. Collective functions return the same status on every rank. */
#ifndef COMM_FILE_H
#define COMM_FILE_H

#include "comm/comm.h"

typedef struct CommFile CommFile;

typedef enum {
    COMM_FILE_READ,
    /* Writes `path`.partial, which a successful close syncs and renames: whatever happens, `path`
     * holds all of the old file or all of the new. A device such as /dev/null is written as is. */
    COMM_FILE_REPLACE,
    COMM_FILE_TRUNCATE, /* writes in place, so that others can read the file as it grows */
    COMM_FILE_APPEND    /* likewise, after what is there */
} CommFileMode;

/* Collective. */
MUST_USE Status comm_file_open(Comm *comm, const char *path, CommFileMode mode, CommFile **file);

/* `status` says how this rank's work on the file went; it is consumed, agreed on and returned. If
 * any rank failed, a replacement is discarded. Collective. */
MUST_USE Status comm_file_close(CommFile *file, Status status);

/* In bytes, counting all that was appended or reserved. */
int64_t comm_file_size(const CommFile *file);

/* Adds each rank's bytes, which may be none, to the end of the file in rank order. Collective. */
MUST_USE Status comm_file_append(CommFile *file, const void *data, size_t bytes);

/* Sets aside room as an append would, and returns where this rank's part starts. Collective. */
int64_t comm_file_reserve(CommFile *file, int64_t bytes);

/* Cuts the file back to a size that it had, as far as that can be done. Collective. */
void comm_file_rewind(CommFile *file, int64_t size);

/* Neither is collective. A read that passes the end of the file fails. */
MUST_USE Status comm_file_write_at(CommFile *file, int64_t offset, const void *data, size_t bytes);
MUST_USE Status comm_file_read_at(CommFile *file, int64_t offset, void *data, size_t bytes);

#endif
