/* The words that the commands of the averaging fixes have in common. */
#ifndef SCRIPT_COMMANDS_SAMPLING_H
#define SCRIPT_COMMANDS_SAMPLING_H

#include "driver/sampling.h"
#include "script/commands/commands.h"

/* Takes Nevery, Nrepeat and Nfreq. The second also requires that blocks do not overlap. */
DriverBlocks script_take_intervals(ScriptWords *words);
DriverBlocks script_take_blocks(ScriptWords *words);

/* Takes one or more words that start with c_, f_ or v_. The list borrows them. */
DriverNames script_take_value_names(ScriptWords *words);

/* Takes what follows `ave`, and returns the length of a DriverWindow. */
int script_take_window(ScriptWords *words);

/* The keywords of a table. A command's list of keywords starts with these, and passes the index of
 * any of them to script_take_table_option. */
#define SCRIPT_TABLE_KEYWORDS "title1 title2 title3 format overwrite file append"
enum { SCRIPT_TABLE_KEYWORD_COUNT = 7 };
void script_take_table_option(ScriptWords *words, int keyword, DriverTableSettings *table);

/* As script_words_end. It also checks the table's settings, and that there is a box. */
MUST_USE Status script_end_with_table(DriverSession *session, ScriptWords *words,
                                      const DriverTableSettings *table, int window);

#endif
