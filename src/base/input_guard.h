/* Keeps a job from writing over the input that it started from, under whatever name. */
#ifndef BASE_INPUT_GUARD_H
#define BASE_INPUT_GUARD_H

#include "base/status.h"

/* NULL stands for standard input, which may be a file too. */
void base_guard_input(const char *path);

/* Fails if `path` is the guarded file. */
MUST_USE Status base_check_output(const char *path);

#endif
