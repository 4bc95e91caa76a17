#include "md/variants/lj.h"

#include "md/force/two_body.h"

MdSimpleLj md_simple_lj_constants(const MdPair *style) {
    const MdTwoBody *pair = md_two_body_of(style);
    const MdCoefficients given = md_two_body_coefficients(pair, 0, 0);
    const MdForce epsilon = (MdForce)given.value[0], sigma = (MdForce)given.value[1];
    const MdForce sigma3 = sigma * sigma * sigma;
    MdSimpleLj lj = {.cutoff_squared = (MdForce)(given.cutoff * given.cutoff),
                     .sigma6 = sigma3 * sigma3,
                     .epsilon48 = 48 * epsilon,
                     .epsilon4 = 4 * epsilon};
    if (pair->shift && given.cutoff > 0) lj.shift = md_simple_lj_energy(&lj, lj.cutoff_squared);
    return lj;
}
