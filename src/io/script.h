/* The interpreter of the LAMMPS dialect. Functions that take a session are collective. */
#ifndef IO_SCRIPT_H
#define IO_SCRIPT_H

#include "io/session.h"

#include <stdio.h>

typedef struct IoScript IoScript;

IoScript *io_script_create(void);
void io_script_destroy(IoScript *script);

/* The option -var: defines an index variable, which the script's own definition then leaves be. */
MUST_USE Status io_script_define(IoScript *script, const char *name, int count,
                                 char *const *values);
/* The option -echo: "none", "screen", "log" or "both". */
MUST_USE Status io_script_set_echo(IoScript *script, const char *where);

/* Runs a script, such as io_text_load gives, and returns an agreed status. `path` is where it came
 * from, or a name such as "stdin": messages show it, and potentials are looked for beside it. */
MUST_USE Status io_script_run(IoSession *session, const char *path, const char *text);

/* Looks ahead through a script that has yet to run, to enter the files that it will read in the
 * register. Prints nothing. */
void io_script_find_inputs(IoSession *session, const char *path, const char *text);

/* From within a command, runs these others to their end. */
MUST_USE Status io_script_run_commands(IoSession *session, int count, char *const *commands);

bool io_script_has_quit(const IoScript *script);
/* The exit status that `quit` asked for, else 0. */
int io_script_exit_status(const IoScript *script);

bool io_script_has_variable(const IoScript *script, const char *name);
/* The present value of v_NAME; `name` is without the prefix. */
MUST_USE Status io_script_variable(IoSession *session, const char *name, double *value);
/* A new string in which $x, ${name} and $(formula) are replaced by their present values. */
MUST_USE Status io_script_substitute(IoSession *session, const char *text, char **result);

/* Lists the commands and their arguments, for --help. */
void io_script_print_commands(FILE *stream);

#endif
