/* Runs scripts in the LAMMPS dialect. Functions that take a session are collective. */
#ifndef SCRIPT_SCRIPT_H
#define SCRIPT_SCRIPT_H

#include "driver/session.h"

#include <stdio.h>

typedef struct Script Script;

/* A session with an interpreter, whose variables last from one script_run to the next. */
DriverSession *script_session_create(PortExec *exec, Comm *comm, const MdOptions *options);
void script_session_destroy(DriverSession *session);

/* The option -var: defines an index variable, which a definition in the script does not replace. */
MUST_USE Status script_define(Script *script, const char *name, int count, char *const *values);
/* The option -echo: "none", "screen", "log" or "both". */
MUST_USE Status script_set_echo(Script *script, const char *where);

/* Runs a script that every rank holds, and returns an agreed status. `path` is where it came from,
 * or a name such as "stdin". Messages show it, and potentials are looked for beside it. */
MUST_USE Status script_run(DriverSession *session, const char *path, const char *text);

/* Looks ahead through a script that has yet to run, and adds the files that it will read to
 * session->files. Prints nothing. */
void script_find_inputs(DriverSession *session, const char *path, const char *text);

/* The exit status that `quit` asked for, else 0. */
int script_exit_status(const Script *script);

/* Lists the commands and their arguments, for --help. */
void script_print_commands(FILE *stream);

#endif
