/* Time averages, as fix ave/time makes and writes them. */
#ifndef DRIVER_AVERAGE_H
#define DRIVER_AVERAGE_H

#include "driver/sampling.h"

typedef struct {
    DriverBlocks blocks;
    int window; /* how many of the latest blocks a result averages; 0 for all so far */
    bool vectors;
    DriverNames names;                           /* borrowed; they may have wildcards */
    bool latest_only[DRIVER_MAX_AVERAGE_INPUTS]; /* columns that are not averaged */
    DriverTableSettings table;
} DriverAverageSettings;

/* Adds the average to the system's fixes. Collective. */
MUST_USE Status driver_average_add(DriverSession *session, const char *id,
                                   const DriverAverageSettings *settings);

#endif
