/* What a thermostat or a barostat must know before it can end a step: twice the kinetic energy, as
 * the closing half kick will leave it, and the virial. The force kernel can add them up on its way.
 * It leaves a row of partial sums for each tile, which stay in device memory. */
#ifndef MD_FORCE_HALF_STEP_SUMS_H
#define MD_FORCE_HALF_STEP_SUMS_H

#include "md/math/sum.h"
#include "portability/view.h"

enum { MD_SUM_MVV, MD_SUM_VIRIAL, MD_HALF_STEP_SUMS };
enum { MD_MAX_SUM_COLUMNS = MD_HALF_STEP_SUMS * MD_SUM_SLICES };

/* What a kernel needs. A row holds the first `slices` of each of the first `count` sums. */
typedef struct {
    PortDoublesLean partial; /* [row][count][slices] */
    int rows, count, slices;
} MdPartialSums;

/* It starts zeroed. */
typedef struct {
    PortDoubles memory;
    MdPartialSums table;
    const double *scale; /* in device memory: a factor for each velocity, or NULL */
    bool are_current;    /* the force kernel has left those of this step */
} MdHalfStepSums;

#endif
