/* Look-ahead finds a script's faults before its runs. docs/scripts.md gives the rule for users.
 *
 * It makes two passes with copies of the interpreter, which print nothing. They carry out the
 * commands that control the script, and have all others read their words without acting (see
 * script_words_end). A number that only a run can give is NaN, and as text it is SCRIPT_UNKNOWN.
 *
 * - The search follows the script from the present command, through variables, branches, jumps and
 *   includes. Where a condition is unknown it takes each branch in turn, which makes several paths.
 *   A path goes on past a fault, to learn whether the fault would cost a run or a saved result. The
 *   job is refused only if every path has such a fault.
 * - The scan reads each line of each file once, knowing no variable and taking every branch. It
 *   finds unsupported commands even in lines that the search cannot reach. */
#ifndef SCRIPT_LANGUAGE_LOOK_AHEAD_H
#define SCRIPT_LANGUAGE_LOOK_AHEAD_H

#include "script/language/interpreter.h"

#define SCRIPT_UNKNOWN "\x01" /* no file holds this byte: the line reader refuses it */

/* The search may follow this many commands, and this many more for each that really runs. */
enum { SCRIPT_FIRST_BUDGET = 100000, SCRIPT_BUDGET_PER_COMMAND = 10 };

/* Call this before the run that has these words. It either refuses the job, with the file and line
 * of every fault, or warns of those not yet reported. Collective; the status is agreed. */
MUST_USE Status script_look_ahead(DriverSession *session, const ScriptWords *words);

/* Adds the script's other faults to the agreed failure of a command, unless they have been reported
 * already. Collective. */
void script_look_ahead_complete(DriverSession *session, Status failure);

bool script_look_ahead_is_unknown(const Script *script, const char *text);

/* ---- For the copies only ---- */

/* Checks a command in place of running it. */
MUST_USE Status script_look_ahead_command(DriverSession *session, const ScriptCommandRow *row,
                                          ScriptWords *words);

/* Call this after each command. It notes whether a fault so far loses a run or a saved result, and
 * whether the command would show on which steps an earlier run rebuilt its neighbor lists. */
void script_look_ahead_note(Script *script, const char *command, bool failed);

/* Explores a branch that may or may not be taken. The caller goes on as if it were not. */
void script_look_ahead_branch(DriverSession *session, int count, char *const *commands);

/* Follows a `shell cd`. */
void script_look_ahead_enter(DriverSession *session, const char *folder);

/* Reads the file of an `include` or a `jump`. *text stays NULL if it is not to be followed. */
MUST_USE Status script_look_ahead_load(DriverSession *session, const char *path, ScriptText **text);

#endif
