/* Finds a script's faults before its runs. docs/scripts.md gives the rule for users.
 *
 * Copies of the interpreter go through the script in two ways. They print nothing, and have all
 * commands but those of the language read their words without acting (see io_words_end). A number
 * that they cannot know is NaN, and IO_UNKNOWN as text.
 *
 * - The search follows the script from the present command, through variables, branches, jumps and
 *   includes. Where a condition is unknown it takes each branch in turn, which makes several paths.
 *   A path goes on past a fault, to learn whether the fault would cost a run or a saved result. The
 *   job is refused only if every path has such a fault.
 * - The survey reads each line of each file once, knowing no variable and taking every branch. It
 *   names what is unsupported even where the search cannot get to. */
#ifndef IO_SCRIPT_LOOK_AHEAD_H
#define IO_SCRIPT_LOOK_AHEAD_H

#include "io/script/command_table.h"
#include "io/script/state.h"

#define IO_UNKNOWN "\x01" /* no file holds this byte: the line reader refuses it */

/* The search may take so many commands, and so many more for each that really runs. */
enum { IO_FIRST_ALLOWANCE = 100000, IO_ALLOWANCE_PER_COMMAND = 10 };

/* Comes before the run that has these words. Either refuses the job, with the file and line of
 * every fault, or warns of those not yet reported. Collective; the status is agreed. */
MUST_USE Status io_look_ahead(IoSession *session, const IoWords *words);

/* Adds the script's other faults to the agreed failure of a command, unless they have been reported
 * already. Collective. */
void io_look_ahead_complete(IoSession *session, Status failure);

bool io_look_ahead_is_unknown(const IoScript *script, const char *text);

/* ---- For the copies only ---- */

/* What stands in for running a command. */
MUST_USE Status io_look_ahead_command(IoSession *session, const IoCommandRow *row, IoWords *words);

/* Follows each command: notes whether a fault in it, or before it, loses a run or a saved result.
 */
void io_look_ahead_weigh(IoScript *script, const char *command, bool failed);

/* Explores a branch that may or may not be taken. The caller goes on as if it were not. */
void io_look_ahead_branch(IoSession *session, int count, char *const *commands);

/* Reads the file of an `include` or a `jump`. *text stays NULL if it is not to be followed. */
MUST_USE Status io_look_ahead_load(IoSession *session, const char *path, IoSourceText **text);

#endif
