/* Where commands come from: a stack of open files and of the branches that `if` has chosen. */
#ifndef SCRIPT_LANGUAGE_SOURCES_H
#define SCRIPT_LANGUAGE_SOURCES_H

#include "comm/comm.h"

#include <sys/stat.h>

/* ---- source_text.c ----
 * The text of a script's file or of a branch. Every rank holds the same text. A loop must not pay
 * for the length of a file on each pass, so labels are indexed and files are kept once read. */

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
    int lines_before;    /* in an input that is run part by part */
    ScriptLabel *labels; /* sorted by name, and then by position */
    int label_count;
    struct stat file; /* on rank 0, the file as it was read; zero if it must be read again */
} ScriptText;

/* Copies what it is given, and returns a text with one user. */
ScriptText *script_text_of_file(const char *path, const char *bytes);
/* Takes one user away, and frees the text after the last. It may be NULL. */
void script_text_release(ScriptText *text);

/* The first label of that name, or NULL. */
const ScriptLabel *script_text_find_label(const ScriptText *text, const char *name);

/* The files that `include` and `jump` have read last. A zeroed cache is empty. */
enum { SCRIPT_CACHED_FILES = 256 };
typedef struct {
    ScriptText *texts[SCRIPT_CACHED_FILES];
    int oldest;
} ScriptSourceCache;

/* Gives the file's present text, which lasts until the next call unless the caller adds a user.
 * Collective; the status is agreed. */
MUST_USE Status script_source_cache_load(ScriptSourceCache *cache, Comm *comm, const char *path,
                                         ScriptText **text);
void script_source_cache_destroy(ScriptSourceCache *cache);

/* ---- sources.c ---- */

enum { SCRIPT_MAX_NESTING = 64 };

typedef struct {
    ScriptText *text; /* shared with any copies */
    size_t position;
    int line;      /* on which the last command read starts; in a branch, that of its `if` */
    int next_line; /* on which the next one does */
} ScriptSource;

typedef struct {
    ScriptSource stack[SCRIPT_MAX_NESTING];
    int count;
} ScriptSources;

ScriptSources script_sources_copy(const ScriptSources *sources);
void script_sources_destroy(ScriptSources *sources);

/* Each puts commands ahead of all that remain. The caller need not keep what it gives. */
MUST_USE Status script_sources_push(ScriptSources *sources, ScriptText *text);
MUST_USE Status script_sources_push_branch(ScriptSources *sources, int count,
                                           char *const *commands);

/* Starts the innermost file again, or puts another in its place if `text` is not NULL. Then skips
 * to the label, if one is given. */
MUST_USE Status script_sources_jump(ScriptSources *sources, ScriptText *text, const char *label);

/* The next command as a new string, to be freed in any case; or NULL, if the innermost source has
 * just come to its end. */
MUST_USE Status script_sources_next(ScriptSources *sources, char **command);

/* Where the last command was read from. */
const char *script_sources_path(const ScriptSources *sources);
int script_sources_line(const ScriptSources *sources);

#endif
