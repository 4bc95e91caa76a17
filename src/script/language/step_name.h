/* The names of dumps and restart files, in which the first `*` stands for the step. */
#ifndef SCRIPT_LANGUAGE_STEP_NAME_H
#define SCRIPT_LANGUAGE_STEP_NAME_H

#include "script/language/words.h"

/* Takes the next word. Refuses a `%`, with which LAMMPS writes a file for each rank. */
MUST_USE Status script_step_name_take(ScriptWords *words, const char **pattern);

/* The same for a file to be written, which is also checked as below. */
MUST_USE Status script_step_name_take_output(ScriptWords *words, FormatFiles *files,
                                             FormatFileUse use, const char **pattern);

/* Calls format_files_check_output for any output's name, unless that is NULL. A failure counts as a
 * fault of the words, so that it is found before a run and not after. Collective. */
MUST_USE Status script_words_check_output(ScriptWords *words, FormatFiles *files, FormatFileUse use,
                                          const char *path);

/* A new string, with the step padded with zeros to `digits` digits. */
char *script_step_name_expand(const char *pattern, int64_t step, int digits);

/* The name of the existing file with the highest step, as a new string. Collective. */
MUST_USE Status script_step_name_find_latest(Comm *comm, const char *pattern, char **path);

#endif
