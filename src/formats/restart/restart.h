/* Reads and writes restart files. docs/restarts.md gives the format. */
#ifndef FORMATS_RESTART_RESTART_H
#define FORMATS_RESTART_RESTART_H

#include "md/step/simulation.h"

/* The state of a fix, kept from read_restart until the script defines that fix again. */
typedef struct FormatSavedFix {
    char *id, *style;
    double *state;
    int count;
    struct FormatSavedFix *next;
} FormatSavedFix;

/* Unlinks and frees the state that *link points to. */
void format_saved_fix_remove(FormatSavedFix **link);

/* What a restart file is written from, or read into. */
typedef struct {
    MdSimulation *simulation;
    FormatSavedFix **saved_fixes; /* the head of a list */
    const int *processors;        /* for reading: the rank grid asked for, with 0 for any */
    char *notes; /* after reading: lines for the log or NULL, which the caller frees */
} FormatRestart;

/* Replaces the file whole or not at all, and leaves the system as it is. Collective. */
MUST_USE Status format_restart_write(const FormatRestart *restart, const char *path);

/* Fills a system that has no box yet, once the whole file has passed its checksums. Collective. */
MUST_USE Status format_restart_read(FormatRestart *restart, const char *path);

#endif
