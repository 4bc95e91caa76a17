/* pair_style lj/cut: the Lennard-Jones potential (Jones, Proc. R. Soc. Lond. A 106, 463),
 *
 *     U(r) = 4 epsilon [(sigma / r)^12 - (sigma / r)^6]
 *
 * within the cutoff, and 0 beyond. epsilon is an energy and sigma a length, in the script's units.
 * With A = 48 epsilon sigma^12 and B = 1 / (2 sigma^6), which take the fewest operations,
 *
 *     F / r = A r^-8 (r^-6 - B),    12 U = A r^-6 (r^-6 - 2 B) */
#define MD_TWO_BODY_POLYNOMIAL
#include "md/force/two_body_term.h"

enum { EPSILON, SIGMA }; /* the coefficients */
enum { A, B };           /* the parameters */

PORT_KERNEL_INLINE PairTerm pair_term(Distance distance, const Pack parameter[]) {
    const Pack inverse_r2 = distance.inverse_r2, inverse_r4 = inverse_r2 * inverse_r2;
    const Pack inverse_r6_minus_b = pack_fma(inverse_r4, inverse_r2, -parameter[B]);
    PairTerm term;
    term.force_over_r = parameter[A] * inverse_r4 * inverse_r4 * inverse_r6_minus_b;
    term.energy = parameter[A] * (inverse_r4 * inverse_r2 * (inverse_r6_minus_b - parameter[B]));
    return term;
}

PORT_UNUSED static void derive(const double *coefficient, PORT_UNUSED const MdPairSetting *setting,
                               double *parameter) {
    const double sigma = coefficient[SIGMA], sigma3 = sigma * sigma * sigma,
                 sigma6 = sigma3 * sigma3;
    parameter[A] = 48 * coefficient[EPSILON] * sigma6 * sigma6;
    parameter[B] = 0.5 / sigma6;
}

/* The long-range corrections of Allen and Tildesley, Computer Simulation of Liquids, chapter 2. */
PORT_UNUSED static void tail(const double *coefficient, double cutoff, double *energy,
                             double *virial) {
    const double ratio = coefficient[SIGMA] / cutoff, ratio3 = ratio * ratio * ratio;
    const double ratio6 = ratio3 * ratio3;
    const double size = 8 * MD_PI / 9 * coefficient[EPSILON] * cutoff * cutoff * cutoff * ratio6;
    *energy = size * (ratio6 - 3);
    *virial = 2 * size * (2 * ratio6 - 3);
}

MD_TWO_BODY_STYLE(lj, "lj/cut", .coefficients = {{"epsilon", MD_ENERGY}, {"sigma", MD_LENGTH}},
                  .mixes = true, .energy_multiple = 12, .flops = 5, .derive = derive, .tail = tail)
