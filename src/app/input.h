/* Finding and reading the input. */
#ifndef APP_INPUT_H
#define APP_INPUT_H

#include "app/options.h"

typedef struct {
    const char *name; /* its path, or "stdin" */
    const char *path; /* /dev/stdin for standard input */
    char *text;       /* the caller frees it */
    bool is_minimd;
} AppInput;

/* Also refuses options that do not suit its dialect. Collective. */
MUST_USE Status app_input_load(AppInput *input, const AppOptions *options, Comm *comm);

#endif
