/* Time averages over the atoms of each chunk, as fix ave/chunk makes and writes them. */
#ifndef DRIVER_CHUNK_AVERAGE_H
#define DRIVER_CHUNK_AVERAGE_H

#include "driver/sampling.h"

/* Whether a sum is divided by the number of atoms once for a block, in each sample, or never. */
typedef enum { DRIVER_NORM_ALL, DRIVER_NORM_SAMPLE, DRIVER_NORM_NONE } DriverNorm;

typedef struct {
    DriverBlocks blocks;
    int window; /* the length of a DriverWindow */
    DriverNorm norm;
    MdGroup group;
    const char *group_name;
    const char *chunks_id;
    const char *bias_id; /* of a thermometer, or NULL */
    DriverNames names;
    double atom_freedom, chunk_freedom; /* a temperature's degrees of freedom for each of those */
    DriverTableSettings table;
} DriverChunkSettings;

/* Adds the average to the system's fixes. Collective. */
MUST_USE Status driver_chunk_average_add(DriverSession *session, const char *id,
                                         const DriverChunkSettings *settings);

#endif
