/* pair_style soft: a repulsion that stays finite, for pushing apart atoms that overlap. Within the
 * cutoff rc, and with x = pi r / (2 rc),
 *
 *     U(r) = A [1 + cos(pi r / rc)] = 2 A cos^2 x
 *
 * A is an energy, in the script's unit. Nothing is divided by r, so two atoms may even coincide. */
#include "md/force/two_body_term.h"

enum { A, X2_OVER_R2 }; /* the one coefficient, and a second parameter */

PORT_KERNEL_INLINE PairTerm pair_term(Distance distance, const Pack parameter[]) {
    Pack sinc, cosine;
    pack_sinc_cos(parameter[X2_OVER_R2] * distance.r2, &sinc, &cosine);
    PairTerm term;
    term.force_over_r = 4 * parameter[A] * parameter[X2_OVER_R2] * cosine * sinc;
    term.energy = 2 * parameter[A] * cosine * cosine;
    return term;
}

PORT_UNUSED static void derive(PORT_UNUSED const double *coefficient, const MdPairSetting *setting,
                               double *parameter) {
    const double x_over_r = MD_PI / (2 * setting->cutoff);
    parameter[X2_OVER_R2] = x_over_r * x_over_r;
}

MD_TWO_BODY_STYLE(soft, "soft", .coefficients = {{"A", MD_ENERGY}}, .mixes = true, .flops = 43,
                  .derive = derive)
