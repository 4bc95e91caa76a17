/* The text of a script's file or of a branch. Every rank holds the same text. A loop must not pay
 * for the length of a file on each pass, so labels are indexed and files are kept once read. */
#ifndef SCRIPT_LANGUAGE_SOURCE_TEXT_H
#define SCRIPT_LANGUAGE_SOURCE_TEXT_H

#include "comm/comm.h"

#include <sys/stat.h>

typedef struct {
    char *name;
    size_t position; /* of the command after the label */
    int line;        /* on which that command starts */
} ScriptLabel;

typedef struct {
    int users;
    char *path; /* NULL for a branch, each of whose commands ends with a zero byte */
    char *bytes;
    size_t size;
    ScriptLabel *labels; /* sorted by name, and then by position */
    int label_count;
    struct stat file; /* on rank 0, the file as it was read; zero if it must be read again */
} ScriptSourceText;

/* Each copies what it is given, and returns a text with one user. */
ScriptSourceText *script_source_text_of_file(const char *path, const char *bytes);
ScriptSourceText *script_source_text_of_branch(int count, char *const *commands);
/* Takes one user away, and frees the text after the last. It may be NULL. */
void script_source_text_release(ScriptSourceText *text);

/* The first label of that name, or NULL. */
const ScriptLabel *script_source_text_find_label(const ScriptSourceText *text, const char *name);

/* The files that `include` and `jump` have read last. A zeroed cache is empty. */
enum { SCRIPT_CACHED_FILES = 256 };
typedef struct {
    ScriptSourceText *texts[SCRIPT_CACHED_FILES];
    int oldest;
} ScriptSourceCache;

/* Gives the file's present text, which lasts until the next call unless the caller adds a user.
 * Collective; the status is agreed. */
MUST_USE Status script_source_cache_load(ScriptSourceCache *cache, Comm *comm, const char *path,
                                         ScriptSourceText **text);
void script_source_cache_destroy(ScriptSourceCache *cache);

#endif
