/* What a thermostat or a barostat must know before it can end a step: twice the kinetic energy, as
 * the closing half kick will leave it, and the virial. The force kernel can add them up on its way.
 * It leaves a row of partial sums for each tile, which stay in device memory. */
#ifndef MD_FORCE_HALF_STEP_SUMS_H
#define MD_FORCE_HALF_STEP_SUMS_H

#include "md/math/sum.h"
#include "md/neighbor/displacement.h"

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
    bool are_total;      /* they have been added up, over the ranks too, into the first row */
} MdHalfStepSums;

typedef struct {
    MdSum sum[MD_HALF_STEP_SUMS];
} MdHalfStepTotals;

/* Adds up the force kernel's rows over all ranks. Collective. */
void md_half_step_sums_total(MdHalfStepSums *sums, MdSystem *system);

/* The same, and the reduction also tells whether any rank has an alarm. It waits for the device. */
bool md_half_step_sums_total_with_alarm(MdHalfStepSums *sums, MdDisplacement *check);

#endif
