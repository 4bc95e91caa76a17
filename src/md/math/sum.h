/* A sum over atoms that can be made independent of the order of its terms, for --reproducible.
 *
 * An exact sum cuts each term into slices that are multiples of 2^22, 2^0, 2^-22, 2^-44 and 2^-66,
 * and keeps a total for each slice. Up to 2^31 slices add without rounding, so threads, GPUs and
 * ranks may add their totals as plain doubles in any order. */
#ifndef MD_MATH_SUM_H
#define MD_MATH_SUM_H

#include "portability/target.h"

#include <math.h>
#include <stdbool.h>

enum { MD_SUM_SLICES = 5 };

/* An exact sum keeps 11 digits of terms of this size, and fewer of smaller ones. */
#define MD_SUM_LEAST_SCALE 1e-9

/* A term of this size or more makes an exact sum NaN. */
#define MD_SUM_MOST_TERM 0x1p44

typedef struct {
    double slice[MD_SUM_SLICES];
} MdSum;

PORT_INLINE void md_sum_add(MdSum *sum, double term, bool exact) {
    if (!exact) {
        sum->slice[0] += term;
        return;
    }
    if (!(fabs(term) < MD_SUM_MOST_TERM)) term = (double)NAN;
    double rounder = 0x1.8p74; /* adding and subtracting it rounds to a multiple of 2^22 */
    PORT_UNROLL
    for (int k = 0; k < MD_SUM_SLICES; k++) {
        double slice = (term + rounder) - rounder;
        sum->slice[k] += slice;
        term -= slice;
        rounder *= 0x1p-22;
    }
}

PORT_INLINE double md_sum_value(const MdSum *sum) {
    double value = 0;
    PORT_UNROLL
    for (int k = MD_SUM_SLICES - 1; k >= 0; k--) value += sum->slice[k];
    return value;
}

#endif
