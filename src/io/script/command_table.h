/* The one list of the commands, which also makes the help and is checked against the manual. */
#ifndef IO_SCRIPT_COMMAND_TABLE_H
#define IO_SCRIPT_COMMAND_TABLE_H

#include "io/command.h"

/* What looking ahead makes of a command. */
typedef enum {
    IO_COMMAND_ACTS,     /* on the simulation: only its words are checked */
    IO_COMMAND_OBSERVES, /* the same, but it changes nothing that `run ... pre no` relies on */
    IO_COMMAND_STEPS,    /* the same, and the interpreter looks ahead before it */
    IO_COMMAND_STEERS,   /* the script itself: it is followed */
    IO_COMMAND_PRINTS    /* it is followed, in silence */
} IoCommandKind;

typedef struct {
    const char *name;
    const char *style; /* or NULL */
    IoCommand *function;
    IoCommandKind kind;
    const char *usage; /* of the words after the name or the style */
    /* If the row stands for all the styles of a table in md/: the one at an index, or NULL. */
    const MdSyntax *(*styles)(int index);
} IoCommandRow;

/* The first row of that name, or NULL. */
const IoCommandRow *io_command_find(const char *name);

/* Takes the command's name and, if it has styles, all the words up to the style. */
MUST_USE Status io_command_identify(IoWords *words, const IoCommandRow **row);

#endif
