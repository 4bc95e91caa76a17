/* The commands of the LAMMPS dialect, and what they share. table.h says how to add one. */
#ifndef SCRIPT_COMMANDS_COMMANDS_H
#define SCRIPT_COMMANDS_COMMANDS_H

#include "base/memory.h"
#include "driver/log.h"
#include "driver/output.h"
#include "formats/text/text.h"
#include "md/setup/edit.h"
#include "script/language/interpreter.h"

#define COMMAND(name, kind, usage) ScriptCommand script_command_##name;
#define STYLE(name, style, function, kind, usage) ScriptCommand script_command_##function;
#define STYLES(name, kind) ScriptCommand script_command_##name;
#include "script/commands/table.h"

/* Each fails, and says what to do, unless the session has a box, or has none yet. */
MUST_USE Status script_require_box(const DriverSession *session);
MUST_USE Status script_require_no_box(const DriverSession *session);
/* As script_words_end, for a setting that must come before the box. */
MUST_USE Status script_end_before_box(const DriverSession *session, ScriptWords *words);

/* Fails unless there is a pair style. */
MUST_USE Status script_require_pair_style(const DriverSession *session);
/* Takes the name of one of a hybrid's styles, and its number if several have that name. Returns its
 * index. */
int script_take_part(ScriptWords *words, const MdHybrid *hybrid);

/* Takes an atom type, and returns it counted from 0. Needs a box. */
int script_take_type(ScriptWords *words, const DriverSession *session);
/* Takes "lattice" or "box", and gives the length of that unit along each axis. */
void script_take_units(ScriptWords *words, const DriverSession *session, double unit[3]);
/* Takes the three words of a boundary command. */
void script_take_boundaries(ScriptWords *words, MdSpace *space);
/* Takes x, y or z, and returns 0, 1 or 2. */
int script_take_axis(ScriptWords *words);
/* Takes a number or v_NAME. */
typedef struct {
    double number;
    const char *variable;
} ScriptNumber;
ScriptNumber script_take_number(ScriptWords *words, const char *what);
/* Gives its present value for md_edit_set, in `unit`s unless it is a variable. The values that an
 * atom-style variable has for the group go into `column`, which the caller destroys. Collective. */
MUST_USE Status script_number_assignment(DriverSession *session, ScriptNumber number, double unit,
                                         MdGroup group, MdAtomColumn *column,
                                         MdAssignment *assignment);
/* Takes the two values of a ramp along an axis, the axis, and where on it the ramp starts and ends.
 */
MdGradient script_take_gradient(ScriptWords *words, int component);
/* Takes three numbers. */
void script_take_vector(ScriptWords *words, const char *what, double vector[3]);
/* Takes the seed of a random number generator. */
uint32_t script_take_seed(ScriptWords *words);
/* Takes an interval of at least `least` steps, or v_NAME. */
DriverSchedule script_take_schedule(ScriptWords *words, int64_t least);

/* Calls format_files_check_output, unless the path is NULL. A failure is blamed on the words, so
 * that look-ahead reports it before a run and not after. Collective. */
void script_check_output(ScriptWords *words, FormatFiles *files, FormatFileUse use,
                         const char *path);
/* Takes a file name in which `*` may stand for the step. The second also checks it as an output. */
const char *script_take_pattern(ScriptWords *words);
const char *script_take_output(ScriptWords *words, FormatFiles *files, FormatFileUse use);
/* The same for a file that only a run opens, and so perhaps in another folder. */
const char *script_take_run_output(ScriptWords *words, FormatFiles *files, FormatFileUse use);
/* Whether an output of this name is a gzip file. A build without zlib then fails. */
bool script_ends_in_gz(ScriptWords *words, const char *path);

/* Fills `self`, the zeroed struct of a pair style, fix or compute, with the defaults in its table
 * of arguments and then with all the words that are left. It ends with script_words_end. */
MUST_USE Status script_arguments_read(DriverSession *session, ScriptWords *words,
                                      const MdSyntax *syntax, void *self);
/* The arguments as the help shows them, in a new string. */
char *script_arguments_usage(const MdSyntax *syntax);

#endif
