/* What a run in the miniMD dialect prints, in the form that scripts written for miniMD parse. */
#ifndef SCRIPT_MINIMD_OUTPUT_H
#define SCRIPT_MINIMD_OUTPUT_H

#include "script/minimd/run.h"

void script_minimd_print_header(DriverSession *session, const ScriptMinimdJob *job,
                                const ScriptMinimdInput *input);

/* Makes thermo output print miniMD's five columns. */
void script_minimd_set_thermo(DriverSession *session, const ScriptMinimdInput *input);

/* Writes the report of the finished run to a new file, the screen, or both. For rank 0. */
MUST_USE Status script_minimd_write_yaml(DriverSession *session, const ScriptMinimdJob *job,
                                         const ScriptMinimdInput *input);

#endif
