/* What the styles of the fix command share. */
#ifndef IO_COMMANDS_FIX_H
#define IO_COMMANDS_FIX_H

#include "io/command.h"

/* Takes over a fix, and gives it any state that a restart file holds. */
MUST_USE Status io_fix_add(IoSession *session, const char *id, MdFix *fix);

#endif
