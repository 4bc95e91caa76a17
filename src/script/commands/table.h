/* The one list of the commands, which also makes the help and is checked against the manual. */
#ifndef SCRIPT_COMMANDS_TABLE_H
#define SCRIPT_COMMANDS_TABLE_H

#include "script/language/words.h"

/* What looking ahead makes of a command. */
typedef enum {
    SCRIPT_COMMAND_ACTS,     /* on the simulation: only its words are checked */
    SCRIPT_COMMAND_OBSERVES, /* the same, but it changes nothing that `run ... pre no` relies on */
    SCRIPT_COMMAND_STEPS,    /* the same, and the interpreter looks ahead before it */
    SCRIPT_COMMAND_STEERS,   /* the script itself: it is followed */
    SCRIPT_COMMAND_PRINTS    /* it is followed, in silence */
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

/* The first row of that name, or NULL. */
const ScriptCommandRow *script_command_find(const char *name);

/* Takes the command's name and, if it has styles, all the words up to the style. */
MUST_USE Status script_command_identify(ScriptWords *words, const ScriptCommandRow **row);

#endif
