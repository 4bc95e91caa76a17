/* The repulsion of two nuclei, screened by their electrons (Ziegler, Biersack and Littmark, The
 * Stopping and Range of Ions in Matter, 1985):
 *
 *     U(r) = Z1 Z2 e^2 / (4 pi epsilon0 r) * sum_k weight_k exp(-decay_k r / a)
 *
 * The screening length a is a constant over Z1^0.23 + Z2^0.23. */
#ifndef MD_PAIR_SCREENING_H
#define MD_PAIR_SCREENING_H

#include "md/force/pack.h"

enum { SCREENING_TERMS = 4 };

/* The styles that use it round these constants differently. */
typedef struct {
    double weight[SCREENING_TERMS], decay[SCREENING_TERMS];
} Screening;

typedef struct {
    Pack energy, slope, curvature; /* U and its first two derivatives */
} Repulsion;

/* `coulomb` is Z1 Z2 e^2 / (4 pi epsilon0). */
PORT_KERNEL_INLINE Repulsion screened_repulsion(Screening screening, Pack coulomb, Pack inverse_a,
                                                Pack r, Pack inverse_r) {
    Pack sum = pack_of(0), slope = sum, curvature = sum; /* the last two are for r / a */
    PORT_UNROLL
    for (int k = 0; k < SCREENING_TERMS; k++) {
        const double weight = screening.weight[k], decay = screening.decay[k];
        const Pack term = pack_exp(pack_of(-decay) * (r * inverse_a));
        sum = pack_fma(term, pack_of(weight), sum);
        slope = pack_fma(term, pack_of(-weight * decay), slope);
        curvature = pack_fma(term, pack_of(weight * decay * decay), curvature);
    }
    Repulsion u;
    u.energy = coulomb * inverse_r * sum;
    u.slope = (coulomb * inverse_a * slope - u.energy) * inverse_r;
    u.curvature = (coulomb * inverse_a * inverse_a * curvature - 2 * u.slope) * inverse_r;
    return u;
}

static inline double screening_inverse_length(double constant, double z1, double z2) {
    return (md_exp(0.23 * md_log(z1)) + md_exp(0.23 * md_log(z2))) / constant;
}

#endif
