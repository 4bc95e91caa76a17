/* The names of dumps and restart files, in which the first `*` stands for the step. */
#ifndef IO_STEP_NAME_H
#define IO_STEP_NAME_H

#include "io/command.h"

/* Takes the next word. Refuses a `%`, with which LAMMPS writes a file for each rank. */
MUST_USE Status io_step_name_take(IoWords *words, const char **pattern);

/* The same for a file to be written, which is also checked as below. */
MUST_USE Status io_step_name_take_output(IoWords *words, IoFiles *files, IoFileUse use,
                                         const char **pattern);

/* Calls io_files_check_output for any output's name, unless that is NULL. A failure counts as a
 * fault of the words, so that it is found before a run and not after. Collective. */
MUST_USE Status io_words_check_output(IoWords *words, IoFiles *files, IoFileUse use,
                                      const char *path);

/* A new string, with the step padded with zeros to `digits` digits. */
char *io_step_name_expand(const char *pattern, int64_t step, int digits);

/* The name of the existing file with the highest step, as a new string. Collective. */
MUST_USE Status io_step_name_find_latest(Comm *comm, const char *pattern, char **path);

#endif
