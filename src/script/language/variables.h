/* The variables of a script. */
#ifndef SCRIPT_LANGUAGE_VARIABLES_H
#define SCRIPT_LANGUAGE_VARIABLES_H

#include "base/status.h"

#include <stdbool.h>
#include <stdint.h>

enum { SCRIPT_MAX_VARIABLES = 10000, SCRIPT_VARIABLE_BUCKETS = 1024 };

typedef enum {
    SCRIPT_VARIABLE_INDEX,    /* texts: the values that `next` goes through */
    SCRIPT_VARIABLE_LOOP,     /* no texts: the position is the value */
    SCRIPT_VARIABLE_EQUAL,    /* texts: the formula */
    SCRIPT_VARIABLE_STRING,   /* texts: the value */
    SCRIPT_VARIABLE_FORMAT,   /* texts: another variable's name, and a format */
    SCRIPT_VARIABLE_GETENV,   /* texts: the name of an environment variable */
    SCRIPT_VARIABLE_ATOM,     /* texts: the formula */
    SCRIPT_VARIABLE_WORLD,    /* texts: a value for each partition */
    SCRIPT_VARIABLE_UNIVERSE, /* an index whose values the partitions share out */
    SCRIPT_VARIABLE_ULOOP     /* the same for a loop */
} ScriptVariableStyle;

typedef struct {
    char *name;
    ScriptVariableStyle style;
    char **texts;
    int text_count;
    int64_t position, last; /* of an index or a loop */
    int64_t ordinal;        /* among the variables that are shared out */
    int width;              /* to which a loop's value is padded with zeros */
    bool in_use;            /* its value is being worked out */
    int readers;            /* what would evaluate it during a run: see look_ahead.c */
    int next_in_bucket;
} ScriptVariable;

static inline bool script_style_counts(ScriptVariableStyle style) {
    return style == SCRIPT_VARIABLE_LOOP || style == SCRIPT_VARIABLE_ULOOP;
}

static inline bool script_style_is_list(ScriptVariableStyle style) {
    return style <= SCRIPT_VARIABLE_LOOP || style >= SCRIPT_VARIABLE_WORLD;
}

/* A hash table, whose links are places in the list counted from 1. A zeroed table is empty. */
typedef struct {
    ScriptVariable *list;
    int count;
    int first_in_bucket[SCRIPT_VARIABLE_BUCKETS];
} ScriptVariables;

ScriptVariables script_variables_copy(const ScriptVariables *variables);
void script_variables_destroy(ScriptVariables *variables);

/* NULL if there is none. Defining or removing any variable may move the others. */
ScriptVariable *script_variables_find(const ScriptVariables *variables, const char *name);
/* The same, but fails if there is none. */
MUST_USE Status script_variables_get(const ScriptVariables *variables, const char *name,
                                     ScriptVariable **variable);

/* Adds a copy. As in LAMMPS, a list of values is ignored if the name is taken, and the other
 * styles replace a variable of their own style. */
MUST_USE Status script_variables_define(ScriptVariables *variables, const ScriptVariable *variable);
void script_variables_remove(ScriptVariables *variables, ScriptVariable *variable);

/* In the order of ScriptVariableStyle, then NULL. */
extern const char *const script_variable_styles[];

#endif
