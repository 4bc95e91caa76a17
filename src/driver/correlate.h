/* Time correlations, as fix ave/correlate makes and writes them. */
#ifndef DRIVER_CORRELATE_H
#define DRIVER_CORRELATE_H

#include "driver/sampling.h"

/* Which pairs of values (i, j) are correlated: those with i = j, with i < j, or with i > j. */
enum { DRIVER_PAIRS_AUTO = 1, DRIVER_PAIRS_UPPER = 2, DRIVER_PAIRS_LOWER = 4 };

typedef struct {
    int64_t every;     /* steps between two samples */
    int64_t lags;      /* 0, every, 2 every, ... */
    int64_t frequency; /* there is a result on its multiples */
    int64_t start;     /* no sample comes before it */
    int pairs;         /* DRIVER_PAIRS_ flags */
    bool is_running;   /* a result covers all samples so far, not only those since the last */
    double prefactor;
    DriverNames names; /* borrowed; they may have wildcards */
    DriverTableSettings table;
} DriverCorrelateSettings;

/* Adds the correlation to the system's fixes. Collective. */
MUST_USE Status driver_correlate_add(DriverSession *session, const char *id,
                                     const DriverCorrelateSettings *settings);

#endif
