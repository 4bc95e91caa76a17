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
    const char *program; /* its name and version */
    const char *machine; /* lines for the header that say what really runs */
} ScriptMinimdJob;

/* Needs a fresh session. Collective; the status is agreed. */
MUST_USE Status script_minimd_run(DriverSession *session, const ScriptMinimdJob *job);

/* Enters the files that the run will read in the register. Collective. */
void script_minimd_find_inputs(DriverSession *session, const ScriptMinimdJob *job);

#endif
