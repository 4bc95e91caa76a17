/* Elementary functions that give the same bits on every host and GPU, which libm's do not. They
 * use only the basic operations of IEEE 754, and are right to about one unit in the last place. */
#ifndef MD_MATH_ELEMENTARY_H
#define MD_MATH_ELEMENTARY_H

#include "portability/target.h"

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

#define MD_PI 3.14159265358979323846
#define MD_LOG2_E 0x1.71547652b82fep0

/* ln 2 in two parts. The first has 32 bits, so its product with any exponent is exact. */
#define MD_LN2_HIGH 0x1.62e42feep-1
#define MD_LN2_LOW 0x1.a39ef35793c76p-33

/* Taylor's series of exp r, up to a degree of at most 14. */
PORT_INLINE double md_exp_series(double r, int degree) {
    const double inverse_factorial[] = {1,
                                        1,
                                        1.0 / 2,
                                        1.0 / 6,
                                        1.0 / 24,
                                        1.0 / 120,
                                        1.0 / 720,
                                        1.0 / 5040,
                                        1.0 / 40320,
                                        1.0 / 362880,
                                        1.0 / 3628800,
                                        1.0 / 39916800,
                                        1.0 / 479001600,
                                        1.0 / 6227020800,
                                        1.0 / 87178291200};
    double tail = inverse_factorial[degree];
    PORT_UNROLL
    for (int n = 13; n >= 2; n--)
        if (n < degree) tail = tail * r + inverse_factorial[n];
    return 1 + (r + r * r * tail);
}

/* With x = k ln 2 + r, exp x = 2^k exp r. A thermostat's x is small, and needs few terms. */
PORT_INLINE double md_exp(double x) {
    if (fabs(x) < 0x1p-7) return md_exp_series(x, 9);
    if (!(fabs(x) < 750)) return x < 0 ? 0 : x * HUGE_VAL;
    const double k = floor(x * MD_LOG2_E + 0.5);
    const double near_one = md_exp_series((x - k * MD_LN2_HIGH) - k * MD_LN2_LOW, 14);
    return k == 0 ? near_one : ldexp(near_one, (int)k);
}

/* With x = 2^k (1 + f) and s = f / (2 + f), ln x = k ln 2 + 2 (s + s^3 / 3 + s^5 / 5 + ...). */
PORT_INLINE double md_log(double x) {
    /* It has no branch, so that a loop of it can use vector instructions. */
    const bool is_subnormal = x < 0x1p-1022;
    const double normal = x * (is_subnormal ? 0x1p54 : 1);
    const int64_t root_of_half = 0x3fe6a09e667f3bcd; /* the bits of the least 1 + f */
    int64_t bits = 0;
    __builtin_memcpy(&bits, &normal, sizeof bits);
    const int64_t exponent = ((bits & INT64_MAX) - root_of_half) >> 52;
    bits = (bits & INT64_MAX) - exponent * (INT64_C(1) << 52);
    double mantissa = 0;
    __builtin_memcpy(&mantissa, &bits, sizeof bits);
    const double k = (double)exponent - (is_subnormal ? 54 : 0);
    const double f = mantissa - 1, s = f / (2 + f), square = s * s;
    double tail = 0;
    PORT_UNROLL
    for (int n = 23; n > 1; n -= 2) tail = (tail + 2.0 / n) * square;
    /* 2 s = f - s f, and f is exact. */
    const double value = k * MD_LN2_HIGH + (f - (s * (f - tail) - k * MD_LN2_LOW));
    return x > 0 ? (x < HUGE_VAL ? value : x) : x == 0 ? -HUGE_VAL : (double)NAN;
}

#endif
