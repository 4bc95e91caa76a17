/* What a script knows of the partitions that run it side by side. */
#ifndef SCRIPT_LANGUAGE_WORLD_H
#define SCRIPT_LANGUAGE_WORLD_H

#include "comm/comm.h"

typedef struct {
    int index, count;     /* of partitions */
    const char *counters; /* with several: the path of the file through which they share out work */
    bool shares_folder;   /* with another thread, so it must not leave that folder */
} ScriptWorld;

/* The partitions count the values of a universe or uloop variable that they have taken beyond their
 * first. This returns the count before adding 1. `variable` tells which of those that the script
 * has defined it is, from 0. Collective among the partition's own ranks. */
MUST_USE Status script_world_take_turn(const ScriptWorld *world, Comm *comm, int64_t variable,
                                       int64_t *turn);

#endif
