/* How a script's text divides into commands, and a command into words. */
#ifndef SCRIPT_LANGUAGE_SYNTAX_H
#define SCRIPT_LANGUAGE_SYNTAX_H

#include "script/language/words.h"

/* The length of the quotation that `text` starts with, its quotes included: 0 if it starts with no
 * quote, or with one that is never closed. */
size_t script_syntax_scan_quotation(const char *text);

/* Joins the lines of the command at *cursor into a new string. Moves the cursor past them, and
 * adds their number to *line. */
MUST_USE Status script_syntax_join_lines(const char **cursor, int *line, char **command);

/* Ends the command at its first '#' outside quotes. */
void script_syntax_cut_comment(char *command);

/* Cuts the command, in place, into words without their quotes. Free words->word in any case. */
MUST_USE Status script_syntax_split(char *command, ScriptWords *words);

#endif
