/* The interpreter of the LAMMPS dialect. Functions that take a session are collective. */
#ifndef SCRIPT_LANGUAGE_SCRIPT_H
#define SCRIPT_LANGUAGE_SCRIPT_H

#include "driver/session.h"

#include <stdio.h>

typedef struct Script Script;

Script *script_create(void);
void script_destroy(Script *script);

/* The option -var: defines an index variable, which the script's own definition then leaves be. */
MUST_USE Status script_define(Script *script, const char *name, int count, char *const *values);
/* The option -echo: "none", "screen", "log" or "both". */
MUST_USE Status script_set_echo(Script *script, const char *where);

/* Runs a script, such as format_text_load gives, and returns an agreed status. `path` is where it
 * came from, or a name such as "stdin": messages show it, and potentials are looked for beside it.
 */
MUST_USE Status script_run(DriverSession *session, const char *path, const char *text);

/* Looks ahead through a script that has yet to run, to enter the files that it will read in the
 * register. Prints nothing. */
void script_find_inputs(DriverSession *session, const char *path, const char *text);

/* From within a command, runs these others to their end. */
MUST_USE Status script_run_commands(DriverSession *session, int count, char *const *commands);

bool script_has_quit(const Script *script);
/* The exit status that `quit` asked for, else 0. */
int script_exit_status(const Script *script);

bool script_has_variable(const Script *script, const char *name);
/* The present value of v_NAME; `name` is without the prefix. */
MUST_USE Status script_variable(DriverSession *session, const char *name, double *value);
/* A new string in which $x, ${name} and $(formula) are replaced by their present values. */
MUST_USE Status script_substitute(DriverSession *session, const char *text, char **result);

/* Lists the commands and their arguments, for --help. */
void script_print_commands(FILE *stream);

#endif
