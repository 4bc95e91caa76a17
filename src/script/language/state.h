/* What the parts of the interpreter share. */
#ifndef SCRIPT_LANGUAGE_STATE_H
#define SCRIPT_LANGUAGE_STATE_H

#include "formats/eam/file.h"
#include "script/language/script.h"
#include "script/language/sources.h"
#include "script/language/variables.h"

struct Script {
    ScriptSources sources;
    ScriptSourceCache *files;
    ScriptVariables variables;
    ScriptSourceText *input; /* what script_run was given */
    int echo;                /* the DriverLogTarget bits to which commands are copied */
    bool skips_jump;         /* `next` has used up a variable */
    bool stopped;
    int exit_status;

    int formula_depth;      /* of the formulas being evaluated, all together */
    int formula_references; /* how many variables the outermost one has looked up */

    /* The files that pair_coeff has given to pair_style eam. */
    FormatEamFuncflSet funcfl_files;

    /* See look_ahead.h. */
    int64_t allowance;   /* how many commands the search may yet take */
    bool has_looked;     /* so the survey is done */
    bool checked_to_end; /* no later search could find more */
    char *faults;        /* those found so far, one to a line */
    int fault_count;

    /* Only in a copy that is looking ahead. */
    struct ScriptLookAhead *ahead;
    bool surveying;
    bool past_fault;         /* it has met a fault, and is reading on */
    bool would_have_written; /* to a file of unknown name, so that any file may have changed */
};

/* Runs the next command, if there is one. A failure names the file and the line. */
MUST_USE Status script_step(DriverSession *session);

/* After one fault, look-ahead takes an undefined variable for a consequence of it. */
static inline bool script_may_lack(const Script *script, const char *name) {
    return script->past_fault && !script_has_variable(script, name);
}

#endif
