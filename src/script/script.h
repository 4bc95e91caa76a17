/* Runs scripts in the LAMMPS dialect. Functions that take a session are collective. */
#ifndef SCRIPT_SCRIPT_H
#define SCRIPT_SCRIPT_H

#include "driver/session.h"
#include "script/language/world.h"

#include <stdio.h>

typedef struct Script Script;

/* A session with an interpreter, whose variables last from one script_run to the next. */
DriverSession *script_session_create(PortExec *exec, Comm *comm, const MdOptions *options);
void script_session_destroy(DriverSession *session);

/* The option -var: defines an index variable, which a definition in the script does not replace. */
MUST_USE Status script_define(Script *script, const char *name, int count, char *const *values);
void script_set_world(Script *script, ScriptWorld world);
/* The option -echo: "none", "screen", "log" or "both". */
MUST_USE Status script_set_echo(Script *script, const char *where);

/* Runs a script that every rank holds, and returns an agreed status. `path` is where it came from,
 * or a name such as "stdin". Messages show it, and potentials are looked for beside it. */
MUST_USE Status script_run(DriverSession *session, const char *path, const char *text);

/* The same from a later place in the text, which is that line of the input. */
typedef struct {
    const char *path, *text;
    size_t start;
    int line;
} ScriptPart;
MUST_USE Status script_run_part(DriverSession *session, ScriptPart part);

/* These three tell how to read an input that is still arriving. In the second, the text's last
 * command goes on in a line that is yet to come. */
bool script_starts_with_command(const char *text);
bool script_is_unfinished(const char *text);
bool script_has_jump(const char *text);

/* Looks ahead through a script that has yet to run, and adds the files that it will read to
 * session->files. Prints nothing. */
void script_find_inputs(DriverSession *session, const char *path, const char *text);

/* Whether `quit` has ended the last text that ran, and with which exit status. */
bool script_has_quit(const Script *script, int *exit_status);

/* Lists the commands and their arguments, for --help. */
void script_print_commands(FILE *stream);

#endif
