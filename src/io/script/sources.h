/* Where commands come from: a stack of the files being read, among which lie the branches that `if`
 * has chosen. */
#ifndef IO_SCRIPT_SOURCES_H
#define IO_SCRIPT_SOURCES_H

#include "io/script/source_text.h"

enum { IO_MAX_NESTING = 64 };

typedef struct {
    IoSourceText *text; /* shared with any copies */
    size_t position;
    int line;      /* on which the last command read starts; in a branch, that of its `if` */
    int next_line; /* on which the next one does */
} IoSource;

typedef struct {
    IoSource stack[IO_MAX_NESTING];
    int count;
} IoSources;

IoSources io_sources_copy(const IoSources *sources);
void io_sources_destroy(IoSources *sources);

/* Each puts commands ahead of all that remain. The caller need not keep what it gives. */
MUST_USE Status io_sources_push(IoSources *sources, IoSourceText *text);
MUST_USE Status io_sources_push_branch(IoSources *sources, int count, char *const *commands);

/* Starts the innermost file again, or puts another in its place if `text` is not NULL. Then skips
 * to the label, if one is given. */
MUST_USE Status io_sources_jump(IoSources *sources, IoSourceText *text, const char *label);

/* The next command as a new string, to be freed in any case; or NULL, if the innermost source has
 * just come to its end. */
MUST_USE Status io_sources_next(IoSources *sources, char **command);

/* Where the last command was read from. */
const char *io_sources_path(const IoSources *sources);
int io_sources_line(const IoSources *sources);

#endif
