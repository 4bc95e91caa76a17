/* The reference for the fast kernels: energy, forces and virial, summed in long double on the host
 * over every pair of atoms and every periodic image. It shares no code with those kernels.
 *
 *     two-body:  E = 1/2 sum_ij (u(r_ij) - u(cutoff))
 *     EAM:       E = 1/2 sum_ij phi(r_ij) + sum_i F(sum_j rho(r_ij))
 *
 * It works in lj units. md/pair/ has each potential's equation and source. */
#ifndef APP_VERIFY_ALL_PAIRS_H
#define APP_VERIFY_ALL_PAIRS_H

#include "app/verify_sample.h"

/* How far a system is from that sum. A pair that lies within rounding of a cutoff may count or not.
 * A NaN comes out as infinity. */
typedef struct {
    /* The larger of two ratios: the RMS error over the RMS force, and the worst atom's error over
     * the summed magnitudes of the terms in its force and in an average atom's. */
    double force;
    double energy, virial; /* errors over the summed magnitudes of their terms */
    double pairs; /* list entries too many or too few; meaningful only just after a rebuild */
} AppDeviation;

/* Needs current forces with MD_TALLY_TENSOR. Its time grows as N^2. Collective. */
MUST_USE Status app_all_pairs_compare(const AppSample *sample, AppDeviation *deviation);

/* The limit that rounding sets on the three relative deviations, before the atoms have moved. */
double app_all_pairs_tolerance(const MdOptions *options);

/* What to add to that limit once they have moved, when adding a periodic shift rounds. */
double app_all_pairs_shift_rounding(const AppSample *sample);

/* Whether pair terms, or anything that they are made from or summed into, are floats. */
bool app_is_single_precision(const MdOptions *options);

#endif
