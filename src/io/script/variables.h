/* The variables of a script. */
#ifndef IO_SCRIPT_VARIABLES_H
#define IO_SCRIPT_VARIABLES_H

#include "io/session.h"

enum { IO_MAX_VARIABLES = 10000, IO_VARIABLE_BUCKETS = 1024 };

typedef enum {
    IO_VARIABLE_INDEX,  /* texts: the values that `next` goes through */
    IO_VARIABLE_LOOP,   /* no texts: the position is the value */
    IO_VARIABLE_EQUAL,  /* texts: the formula */
    IO_VARIABLE_STRING, /* texts: the value */
    IO_VARIABLE_FORMAT, /* texts: another variable's name, and a format */
    IO_VARIABLE_GETENV  /* texts: the name of an environment variable */
} IoVariableStyle;

typedef struct {
    char *name;
    IoVariableStyle style;
    char **texts;
    int text_count;
    int64_t position, last; /* of an index or a loop */
    int width;              /* to which a loop's value is padded with zeros */
    bool in_use;            /* its value is being worked out */
    int readers;            /* what would evaluate it during a run: see look_ahead.c */
    int next_in_bucket;
} IoVariable;

/* A hash table, whose links are places in the list counted from 1. A zeroed table is empty. */
typedef struct {
    IoVariable *list;
    int count;
    int first_in_bucket[IO_VARIABLE_BUCKETS];
} IoVariables;

IoVariables io_variables_copy(const IoVariables *variables);
void io_variables_destroy(IoVariables *variables);

/* NULL if there is none. Defining or removing any variable may move the others. */
IoVariable *io_variables_find(const IoVariables *variables, const char *name);
/* The same, but fails if there is none. */
MUST_USE Status io_variables_get(const IoVariables *variables, const char *name,
                                 IoVariable **variable);

/* Adds a copy. As in LAMMPS, an index or a loop yields to any variable of its name, and the other
 * styles replace one of their own style. */
MUST_USE Status io_variables_define(IoVariables *variables, const IoVariable *variable);
void io_variables_remove(IoVariables *variables, IoVariable *variable);

/* What ${name} stands for, as a new string. Collective. */
MUST_USE Status io_variable_text(IoSession *session, const char *name, char **text);

/* In the order of IoVariableStyle, then NULL. */
extern const char *const io_variable_styles[];

#endif
