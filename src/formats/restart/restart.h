/* Restart files. docs/restarts.md gives the format. */
#ifndef FORMATS_RESTART_RESTART_H
#define FORMATS_RESTART_RESTART_H

#include "driver/session.h"

typedef struct FormatResumed FormatResumed;

/* Replaces the file whole or not at all, and leaves the system as it is. Collective. */
MUST_USE Status format_restart_write(DriverSession *session, const char *path);

/* Fills a system that has no box yet, once the whole file has passed its checksums. Collective. */
MUST_USE Status format_restart_read(DriverSession *session, const char *path);

/* Call this on a fix that a command has just created. If read_restart found a state for the same
 * id and style, it goes into the fix, once, and the log says so. Fails if its length differs.
 */
MUST_USE Status format_restart_resume_fix(DriverSession *session, MdFix *fix);

/* Warns of each state that no fix or compute has claimed, and drops it. For the start of a run. */
void format_restart_drop_unclaimed(DriverSession *session);

/* Frees DriverSession.resumed, which may be NULL. */
void format_resumed_destroy(FormatResumed *resumed);

#endif
