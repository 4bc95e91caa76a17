/* The text of a script's file or of a branch. Every rank holds the same text. A loop must not pay
 * for the length of a file on each pass, so labels are indexed and files are kept once read. */
#ifndef IO_SCRIPT_SOURCE_TEXT_H
#define IO_SCRIPT_SOURCE_TEXT_H

#include "comm/comm.h"

#include <sys/stat.h>

typedef struct {
    char *name;
    size_t position; /* of the command after the label */
    int line;        /* on which that command starts */
} IoLabel;

typedef struct {
    int users;
    char *path; /* NULL for a branch, each of whose commands ends with a zero byte */
    char *bytes;
    size_t size;
    IoLabel *labels; /* sorted by name, and then by position */
    int label_count;
    struct stat file; /* on rank 0, the file as it was read; zero if it must be read again */
} IoSourceText;

/* Each copies what it is given, and returns a text with one user. */
IoSourceText *io_source_text_of_file(const char *path, const char *bytes);
IoSourceText *io_source_text_of_branch(int count, char *const *commands);
/* Takes one user away, and frees the text after the last. It may be NULL. */
void io_source_text_release(IoSourceText *text);

/* The first label of that name, or NULL. */
const IoLabel *io_source_text_find_label(const IoSourceText *text, const char *name);

/* The files that `include` and `jump` have read last. A zeroed cache is empty. */
enum { IO_CACHED_FILES = 256 };
typedef struct {
    IoSourceText *texts[IO_CACHED_FILES];
    int oldest;
} IoSourceCache;

/* Gives the file's present text, which lasts until the next call unless the caller adds a user.
 * Collective; the status is agreed. */
MUST_USE Status io_source_cache_load(IoSourceCache *cache, Comm *comm, const char *path,
                                     IoSourceText **text);
void io_source_cache_destroy(IoSourceCache *cache);

#endif
