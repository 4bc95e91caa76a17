/* Reads the arguments of a pair style, a fix or a compute by the table that the style declares. */
#ifndef IO_COMMANDS_ARGUMENTS_H
#define IO_COMMANDS_ARGUMENTS_H

#include "io/command.h"

/* Fills `self`, the style's zeroed struct, with the defaults and then with all the words that are
 * left. It ends with io_words_end. */
MUST_USE Status io_arguments_read(IoSession *session, IoWords *words, const MdSyntax *syntax,
                                  void *self);

/* The arguments as the help shows them, in a new string. */
char *io_arguments_usage(const MdSyntax *syntax);

#endif
