/* The names of dumps and restart files, in which the first `*` stands for the step. */
#ifndef FORMATS_STEP_NAME_H
#define FORMATS_STEP_NAME_H

#include "comm/comm.h"

/* Formulas and reports hold a step in a double, which is exact up to this limit.
 */
#define FORMAT_MAX_STEP (INT64_C(1) << 53)

/* A new string, with the step padded with zeros to `digits` digits. */
char *format_step_name_expand(const char *pattern, int64_t step, int digits);

/* The name of the existing file with the highest step, as a new string. Collective. */
MUST_USE Status format_step_name_find_latest(Comm *comm, const char *pattern, char **path);

#endif
