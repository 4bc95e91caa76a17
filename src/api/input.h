/* The input of a job: a file, or commands that are piped in or typed, and run as they arrive. */
#ifndef API_INPUT_H
#define API_INPUT_H

#include "comm/comm.h"

typedef struct {
    const char *name; /* its path, or "stdin" */
    const char *path; /* /dev/stdin for standard input */
    char *text;       /* all the whole commands so far */
    size_t size;
    bool is_minimd;
    bool is_open;  /* more may arrive */
    bool is_typed; /* it comes from a terminal */

    /* On rank 0: the bytes that have arrived after the text, and the lines before those. */
    char *rest;
    size_t rest_size;
    int64_t lines;
} ApiInput;

/* Reads a file, or else standard input or miniMD's default input. Of a pipe it reads only what is
 * there by now. Collective. Destroy the input even after a failure. */
MUST_USE Status api_input_open(ApiInput *input, const char *path, Comm *comm);
void api_input_destroy(ApiInput *input);

/* Adds the commands that have arrived. It waits for them only for a moment. Collective. */
MUST_USE Status api_input_read_on(ApiInput *input, Comm *comm);

#endif
