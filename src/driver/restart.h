/* When restart files are written, and how fixes get their states back.
 * Collective. */
#ifndef DRIVER_RESTART_H
#define DRIVER_RESTART_H

#include "driver/output.h"

/* Writes a file now. A `*` in the pattern stands for the step. With `announce`, the log says so. */
MUST_USE Status driver_restart_write(DriverSession *session, const char *pattern, bool announce);
MUST_USE Status driver_restart_read(DriverSession *session, const char *path);

/* Starts periodic files: a series if `count` is 1, or two files that are written in turn. */
MUST_USE Status driver_restart_start(DriverSession *session, DriverSchedule schedule,
                                     const char *const names[2], int count);
void driver_restart_stop(DriverSession *session);

/* Gives a new fix the state that read_restart found for its ID and style, if there is one. Fails if
 * the state has the wrong length. */
MUST_USE Status driver_restart_resume_fix(DriverSession *session, MdFix *fix);
/* Drops, with a warning, each state that no fix or compute has taken when a run starts. */
void driver_restart_drop_unclaimed(DriverSession *session);

#endif
