/* Restart files. docs/restarts.md gives the format. */
#ifndef IO_RESTART_H
#define IO_RESTART_H

#include "io/session.h"

typedef struct IoResumed IoResumed;

/* Replaces the file whole or not at all, and leaves the system as it is. Collective. */
MUST_USE Status io_restart_write(IoSession *session, const char *path);

/* Fills a system that has no box yet, once the whole file has passed its checksums. Collective. */
MUST_USE Status io_restart_read(IoSession *session, const char *path);

/* Call this on a fix that a command has just created. If read_restart found a state for the same
 * id and style, it goes into the fix, once, and the log says so. Fails if its length differs.
 */
MUST_USE Status io_restart_resume_fix(IoSession *session, MdFix *fix);

/* Warns of each state that no fix or compute has claimed, and drops it. For the start of a run. */
void io_restart_drop_unclaimed(IoSession *session);

/* Frees IoSession.resumed, which may be NULL. */
void io_resumed_destroy(IoResumed *resumed);

#endif
