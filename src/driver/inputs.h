/* The values that fix ave/time samples. They are looked up by name each time, so a compute may be
 * redefined or removed under it. Collective. */
#ifndef DRIVER_INPUTS_H
#define DRIVER_INPUTS_H

#include "driver/compute.h"

typedef struct {
    DriverNames names; /* one for each column */
    bool vectors;      /* each names a vector or a column of an array, and not one number */
    int rows;          /* 1 unless they do */
    bool *extensive;   /* for each name */
} DriverInputs;

/* Expands wildcards and checks the names. Destroy the inputs even if this fails. */
MUST_USE Status driver_inputs_create(DriverInputs *inputs, DriverSession *session,
                                     char *const *names, int count, bool vectors);
void driver_inputs_destroy(DriverInputs *inputs);

/* Fills `rows` rows of a value for each name. */
MUST_USE Status driver_inputs_sample(const DriverInputs *inputs, DriverSession *session,
                                     double *table);

#endif
