/* A whole run in the miniMD dialect: its system, its log and its YAML report. */
#ifndef IO_MINIMD_RUN_H
#define IO_MINIMD_RUN_H

#include "io/minimd/input.h"
#include "io/session.h"

/* What each line of the header starts with. */
#define IO_MINIMD_HEADER_PREFIX "\t# "

typedef struct {
    const char *name; /* of the input */
    const char *text;
    const IoMinimdFlags *flags;
    const char *program; /* its name and version */
    const char *machine; /* lines for the header that say what really runs */
} IoMinimdJob;

/* Needs a fresh session. Collective; the status is agreed. */
MUST_USE Status io_minimd_run(IoSession *session, const IoMinimdJob *job);

/* Enters the files that the run will read in the register. Collective. */
void io_minimd_find_inputs(IoSession *session, const IoMinimdJob *job);

#endif
