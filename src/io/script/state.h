/* What the parts of the interpreter share. */
#ifndef IO_SCRIPT_STATE_H
#define IO_SCRIPT_STATE_H

#include "io/eam_file.h"
#include "io/script.h"
#include "io/script/sources.h"
#include "io/script/variables.h"

struct IoScript {
    IoSources sources;
    IoSourceCache *files;
    IoVariables variables;
    const char *input; /* the path that io_script_run was given */
    int echo;          /* the IoLogTarget bits to which commands are copied */
    bool skips_jump;   /* `next` has used up a variable */
    bool stopped;
    int exit_status;

    int formula_depth;      /* of the formulas being evaluated, all together */
    int formula_references; /* how many variables the outermost one has looked up */

    /* What pair_style and pair_coeff have said of an EAM potential. */
    IoEamFormat eam_format;
    IoEamFuncflSet funcfl_files;

    /* See look_ahead.h. */
    struct IoLookAhead *ahead; /* only in a copy that is looking ahead */
    int64_t allowance;         /* how many commands may yet be spent on that */
    bool checked_to_end;
    bool would_have_written; /* to a file, which so may differ from what the copy could read */
};

/* Runs the next command, if there is one. A failure names the file and the line. */
MUST_USE Status io_script_step(IoSession *session);

static inline bool io_script_is_running(const IoScript *script) {
    return !script->stopped && script->sources.count > 0;
}

#endif
