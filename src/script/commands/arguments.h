/* Reads the arguments of a pair style, a fix or a compute by the table that the style declares. */
#ifndef SCRIPT_COMMANDS_ARGUMENTS_H
#define SCRIPT_COMMANDS_ARGUMENTS_H

#include "script/language/words.h"

/* Fills `self`, the style's zeroed struct, with the defaults and then with all the words that are
 * left. It ends with script_words_end. */
MUST_USE Status script_arguments_read(DriverSession *session, ScriptWords *words,
                                      const MdSyntax *syntax, void *self);

/* The arguments as the help shows them, in a new string. */
char *script_arguments_usage(const MdSyntax *syntax);

#endif
