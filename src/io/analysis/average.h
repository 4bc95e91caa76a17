/* Time averages, as fix ave/time makes and writes them. */
#ifndef IO_ANALYSIS_AVERAGE_H
#define IO_ANALYSIS_AVERAGE_H

#include "io/analysis/quantity.h"

enum {
    IO_MAX_AVERAGE_INPUTS = 1000,
    IO_MAX_AVERAGE_FORMAT = 256,
    IO_MAX_AVERAGE_NUMBERS = 1 << 24
};

typedef struct {
    /* A block is `repeat` samples, `every` steps apart, that end on a multiple of `frequency`. */
    int64_t every, repeat, frequency;
    int64_t start; /* no block ends before it */
    int window;    /* how many of the latest blocks a result averages; 0 for all so far */
    bool vectors;
    char *const *names;
    int name_count;
    bool latest_only[IO_MAX_AVERAGE_INPUTS]; /* columns that are not averaged */

    const char *path; /* or NULL */
    bool append, overwrite;
    const char *format;    /* of a value, with the blank in front */
    const char *titles[3]; /* NULL for the usual */
} IoAverageSettings;

/* Adds the average to the system's fixes. Collective. */
MUST_USE Status io_average_add(IoSession *session, const char *id,
                               const IoAverageSettings *settings);

#endif
