/* Time averages, as fix ave/time makes and writes them. */
#ifndef DRIVER_AVERAGE_H
#define DRIVER_AVERAGE_H

#include "driver/session.h"

enum {
    DRIVER_MAX_AVERAGE_INPUTS = 1000,
    DRIVER_MAX_AVERAGE_FORMAT = 256,
    DRIVER_MAX_AVERAGE_NUMBERS = 1 << 24
};

typedef struct {
    /* A block is `repeat` samples, `every` steps apart, that end on a multiple of `frequency`. */
    int64_t every, repeat, frequency;
    int64_t start; /* no block ends before it */
    int window;    /* how many of the latest blocks a result averages; 0 for all so far */
    bool vectors;
    char *const *names;
    int name_count;
    bool latest_only[DRIVER_MAX_AVERAGE_INPUTS]; /* columns that are not averaged */

    const char *path; /* or NULL */
    bool append, overwrite;
    const char *format;    /* of a value, with the blank in front */
    const char *titles[3]; /* NULL for the usual */
} DriverAverageSettings;

/* Adds the average to the system's fixes. Collective. */
MUST_USE Status driver_average_add(DriverSession *session, const char *id,
                                   const DriverAverageSettings *settings);

#endif
