/* The interpreter of the LAMMPS dialect. Functions that take a session are collective. */
#ifndef SCRIPT_LANGUAGE_INTERPRETER_H
#define SCRIPT_LANGUAGE_INTERPRETER_H

#include "driver/session.h"
#include "formats/potential/eam.h"
#include "md/math/marsaglia.h"
#include "md/pair/hybrid.h"
#include "script/language/sources.h"
#include "script/language/variables.h"
#include "script/language/words.h"
#include "script/language/world.h"

/* A command first takes all its words, then calls script_words_end, and only then changes, prints
 * or opens anything. The interpreter has the ranks agree on the status, puts the file and line in
 * front of a failure, and refuses any words left over. Collective. */
typedef Status ScriptCommand(DriverSession *session, ScriptWords *words);

/* How look-ahead treats a command. It checks the words of the first four kinds, and runs the
 * others. */
typedef enum {
    SCRIPT_CHANGES,  /* changes the simulation, so the next run must set up again */
    SCRIPT_EDITS,    /* the same, and it changes the atoms in several steps */
    SCRIPT_OBSERVES, /* changes nothing that `run ... pre no` relies on */
    SCRIPT_RUNS,     /* takes steps, so the interpreter looks ahead before it */
    SCRIPT_CONTROLS, /* sets a variable, or chooses which commands run */
    SCRIPT_PRINTS,   /* is silent during look-ahead */
    SCRIPT_ARRANGES  /* works on files and folders; during look-ahead it only notes what it would do
                      */
} ScriptCommandKind;

typedef struct {
    const char *name;
    const char *style; /* or NULL */
    ScriptCommand *function;
    ScriptCommandKind kind;
    const char *usage; /* of the words after the name or the style */
    /* If the row stands for all the styles of a table in md/: the one at an index, or NULL. */
    const MdSyntax *(*styles)(int index);
} ScriptCommandRow;

typedef struct Script {
    const ScriptCommandRow *commands; /* the last row has no name */
    ScriptSources sources;
    ScriptSourceCache *files;
    ScriptVariables variables;
    ScriptText *input;  /* what script_run was given */
    char *input_path;   /* by which that is reached from the present folder */
    char *first_folder; /* the one that the script started in, once it has left it; else NULL */
    int echo;           /* the DriverLogTarget bits to which commands are copied */
    bool skips_jump;    /* `next` has run out of values, so the next `jump` is skipped */
    bool stopped;
    int exit_status;
    ScriptWorld world;
    int64_t shared_variables; /* how many of style universe or uloop have been defined */

    int formula_depth;      /* how deeply the formulas being evaluated are nested */
    int formula_references; /* how many variables the outermost one has looked up */
    MdMarsaglia generator;  /* for random() and normal() in global formulas */
    uint64_t assignments;   /* how often a command has given the atoms values from a variable */

    /* The files that pair_coeff has given to pair_style eam, or to each of a hybrid's parts. */
    FormatEamFuncflSet funcfl_files[MD_MAX_PAIR_PARTS];

    /* See look_ahead.h. */
    int64_t budget;      /* how many commands the search may yet take */
    bool has_looked;     /* look-ahead has run once, so the scan is done */
    bool checked_to_end; /* no later search could find more */
    char *faults;        /* those found so far, one to a line */
    int fault_count;

    /* Only in a copy that is looking ahead. */
    struct ScriptLookAhead *ahead;
    char *later_folder; /* as in FormatFiles */
    bool scanning;
    bool follows_run;        /* the atoms have moved since the last `clear` */
    bool past_fault;         /* it has met a fault, and is reading on */
    bool would_have_written; /* an unknown file is printed to, or some file is moved */
} Script;

/* The choices of `echo`. The index of each is its DriverLogTarget. */
#define SCRIPT_ECHO_TARGETS "none screen log both"

/* Calls a command. A failure in its words came first, so it takes the place of any other. */
MUST_USE Status script_call(ScriptCommand *command, DriverSession *session, ScriptWords *words);

/* Runs the next command, if there is one. A failure names the file and the line. */
MUST_USE Status script_step(DriverSession *session);

/* Whether look-ahead should pass over an undefined variable, as the result of an earlier fault. */
static inline bool script_may_lack(const Script *script, const char *name) {
    return script->past_fault && !script_variables_find(&script->variables, name);
}

/* Runs commands until only `depth` sources are left. */
MUST_USE Status script_run_down_to(DriverSession *session, int depth);
/* From within a command, runs these others to their end. */
MUST_USE Status script_run_commands(DriverSession *session, int count, char *const *commands);

/* ---- lookup.c ---- */

/* The first row of that name, or NULL. */
const ScriptCommandRow *script_command_find(const Script *script, const char *name);
/* Takes the command's name and, if it has styles, all the words up to the style. */
MUST_USE Status script_command_identify(const Script *script, ScriptWords *words,
                                        const ScriptCommandRow **row);
/* Whether an ID and a group come before the command's style. */
bool script_command_takes_id(const ScriptCommandRow *row);

/* ---- values.c ---- */

/* The present value of a variable as a number, or as a new string. */
MUST_USE Status script_variable(DriverSession *session, const char *name, double *value);
MUST_USE Status script_variable_text(DriverSession *session, const char *name, char **text);
bool script_is_atom_variable(const DriverSession *session, const char *name);
/* The failure for such a variable where one number is needed. */
MUST_USE Status script_refuse_atom_variable(const char *name);
/* A new string in which $x, ${name} and $(formula) are replaced by their present values. */
MUST_USE Status script_substitute(DriverSession *session, const char *text, char **result);

/* ---- formula_atoms.c ---- */

/* The session's hook atom_variable. */
MUST_USE Status script_atom_variable(DriverSession *session, const char *name,
                                     MdAtomColumn *column);

#endif
