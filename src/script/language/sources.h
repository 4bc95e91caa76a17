/* Where commands come from: a stack of the files being read, among which lie the branches that `if`
 * has chosen. */
#ifndef SCRIPT_LANGUAGE_SOURCES_H
#define SCRIPT_LANGUAGE_SOURCES_H

#include "script/language/source_text.h"

enum { SCRIPT_MAX_NESTING = 64 };

typedef struct {
    ScriptSourceText *text; /* shared with any copies */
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
MUST_USE Status script_sources_push(ScriptSources *sources, ScriptSourceText *text);
MUST_USE Status script_sources_push_branch(ScriptSources *sources, int count,
                                           char *const *commands);

/* Starts the innermost file again, or puts another in its place if `text` is not NULL. Then skips
 * to the label, if one is given. */
MUST_USE Status script_sources_jump(ScriptSources *sources, ScriptSourceText *text,
                                    const char *label);

/* The next command as a new string, to be freed in any case; or NULL, if the innermost source has
 * just come to its end. */
MUST_USE Status script_sources_next(ScriptSources *sources, char **command);

/* Where the last command was read from. */
const char *script_sources_path(const ScriptSources *sources);
int script_sources_line(const ScriptSources *sources);

#endif
