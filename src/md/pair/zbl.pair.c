/* pair_style zbl: the screened repulsion of screening.h, for atoms that collide at high energies.
 * With t = r - inner beyond the inner cutoff, and 0 within it, the style adds
 *
 *     S(t) = A t^3 / 3 + B t^4 / 4 + C
 *
 * which brings the energy and its first two derivatives to 0 at the outer cutoff. The coefficients
 * are the two atomic numbers, and lengths are in angstroms. */
#define MD_TWO_BODY_INNER_CUTOFF
#include "md/force/two_body_term.h"
#include "md/pair/screening.h"

enum { COULOMB, INVERSE_A, INNER, A, B, C }; /* the parameters */

PORT_KERNEL_INLINE Repulsion repulsion(const Pack parameter[], Pack r, Pack inverse_r) {
    const Screening screening = {{0.02817, 0.28022, 0.50986, 0.18175},
                                 {0.20162, 0.40290, 0.94229, 3.19980}};
    return screened_repulsion(screening, parameter[COULOMB], parameter[INVERSE_A], r, inverse_r);
}

PORT_KERNEL_INLINE PairTerm pair_term(Distance distance, const Pack parameter[]) {
    const Repulsion u = repulsion(parameter, distance.r, distance.inverse_r);
    const Pack t = pack_max(distance.r - parameter[INNER], pack_of(0));
    PairTerm term;
    term.force_over_r = -(u.slope + t * t * (parameter[A] + parameter[B] * t)) * distance.inverse_r;
    term.energy = u.energy + parameter[C] +
                  t * t * t * (parameter[A] * pack_of(1.0 / 3) + parameter[B] * pack_of(0.25) * t);
    return term;
}

#ifndef PORT_TARGET
static void derive(const double *z, const MdPairSetting *setting, double *parameter) {
    parameter[COULOMB] = z[0] * z[1] * setting->units->qqr2e;
    parameter[INVERSE_A] = screening_inverse_length(0.46850, z[0], z[1]);
    parameter[INNER] = setting->inner_cutoff;
    const Repulsion end = repulsion(parameter, setting->cutoff, 1 / setting->cutoff);
    const double t = setting->cutoff - setting->inner_cutoff;
    parameter[A] = (t * end.curvature - 3 * end.slope) / (t * t);
    parameter[B] = (2 * end.slope - t * end.curvature) / (t * t * t);
    parameter[C] = t / 2 * end.slope - t * t / 12 * end.curvature - end.energy;
}
#endif

MD_TWO_BODY_STYLE(zbl, "zbl", .coefficients = {{"Zi", MD_ATOMIC_NUMBER}, {"Zj", MD_ATOMIC_NUMBER}},
                  .mixes = true, .flops = 160, .derive = derive)
