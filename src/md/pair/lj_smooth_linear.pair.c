/* pair_style lj/smooth/linear, also named lj/sf: the Lennard-Jones potential phi, with its force
 * shifted to reach 0 at the cutoff rc (Toxvaerd and Dyre, J. Chem. Phys. 134, 081102):
 *
 *     U(r) = phi(r) - phi(rc) - (r - rc) phi'(rc)
 *
 * epsilon is an energy and sigma a length, in the script's units. */
#include "md/force/two_body_term.h"

enum { EPSILON, SIGMA };                           /* the coefficients */
enum { DEPTH, SIGMA2, CUTOFF_FORCE, ENERGY_AT_0 }; /* the parameters */

PORT_KERNEL_INLINE PairTerm pair_term(Distance distance, const Pack parameter[]) {
    const Pack ratio2 = parameter[SIGMA2] * distance.inverse_r2, ratio6 = ratio2 * ratio2 * ratio2;
    const Pack attraction = parameter[DEPTH] * ratio6;
    const Pack r_force = attraction * pack_fma(ratio6, pack_of(12), pack_of(-6));
    PairTerm term;
    term.force_over_r =
        pack_fma(r_force, distance.inverse_r, -parameter[CUTOFF_FORCE]) * distance.inverse_r;
    term.energy = pack_fma(attraction, ratio6, -attraction) +
                  pack_fma(parameter[CUTOFF_FORCE], distance.r, parameter[ENERGY_AT_0]);
    return term;
}

/* The shift of the energy is a straight line, with the slope CUTOFF_FORCE and the value
 * ENERGY_AT_0. */
PORT_UNUSED static void derive(const double *coefficient, const MdPairSetting *setting,
                               double *parameter) {
    const double depth = parameter[DEPTH] = 4 * coefficient[EPSILON], cutoff = setting->cutoff;
    parameter[SIGMA2] = coefficient[SIGMA] * coefficient[SIGMA];
    const double ratio2 = parameter[SIGMA2] / (cutoff * cutoff), ratio6 = ratio2 * ratio2 * ratio2;
    parameter[CUTOFF_FORCE] = depth * ratio6 * (12 * ratio6 - 6) / cutoff;
    parameter[ENERGY_AT_0] = -depth * ratio6 * (ratio6 - 1) - parameter[CUTOFF_FORCE] * cutoff;
}

MD_TWO_BODY_STYLE(lj_smooth_linear, "lj/smooth/linear",
                  .coefficients = {{"epsilon", MD_ENERGY}, {"sigma", MD_LENGTH}}, .mixes = true,
                  .flops = 11, .derive = derive)

#ifndef PORT_TARGET
const MdPairStyle md_pair_lj_sf = MD_TWO_BODY_PAIR_STYLE("lj/sf", &two_body, md_two_body_arguments);
#endif
