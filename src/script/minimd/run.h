/* A whole run in the miniMD dialect: its system, its log and its YAML report. */
#ifndef SCRIPT_MINIMD_RUN_H
#define SCRIPT_MINIMD_RUN_H

#include "driver/session.h"
#include "script/minimd/input.h"

/* What each line of the header starts with. */
#define SCRIPT_MINIMD_HEADER_PREFIX "\t# "

typedef struct {
    const char *name; /* of the input */
    const char *text;
    const ScriptMinimdFlags *flags;
    const char *program;               /* its name and version */
    const char *machine;               /* lines for the header that say what really runs */
    const char *const *without_effect; /* such options as were given, and then NULL */
} ScriptMinimdJob;

/* Needs a fresh session. Collective; the status is agreed. */
MUST_USE Status script_minimd_run(DriverSession *session, const ScriptMinimdJob *job);

/* Adds the files that the run will read to session->files. Collective. */
void script_minimd_find_inputs(DriverSession *session, const ScriptMinimdJob *job);

/* ---- output.c ----
 * What a run in the miniMD dialect prints, in the form that scripts written for miniMD parse. */

void script_minimd_print_header(DriverSession *session, const ScriptMinimdJob *job,
                                const ScriptMinimdInput *input);

/* Makes thermo output print miniMD's five columns. */
void script_minimd_set_thermo(DriverSession *session, const ScriptMinimdInput *input);

/* Writes the report of the finished run to a new file, the screen, or both. For rank 0. */
MUST_USE Status script_minimd_write_yaml(DriverSession *session, const ScriptMinimdJob *job,
                                         const ScriptMinimdInput *input);

#endif
