/* The numbers that a *.pair.c file computes with. A Pack holds one number for each of PACK atoms:
 * it is a SIMD vector on a CPU and a plain number on a GPU. Its numbers, of type Real, are floats
 * in mixed precision and otherwise doubles. portability/simd.h describes the pack_ functions. */
#ifndef MD_FORCE_PACK_H
#define MD_FORCE_PACK_H

#include "md/atoms/types.h"
#include "md/math/elementary.h"
#include "portability/simd.h"

#define MD_PAIR_KERNEL(name) PORT_JOIN(name, MD_PAIR_ARITHMETIC)

/* The host evaluates a pair term too, and must get the same bits on every machine. */
#ifndef PORT_TARGET
#define MD_PAIR_EXACT
#endif

#if defined(MD_PAIR_PLAIN)
#include "md/force/pack_plain.h"
#elif defined(MD_PAIR_MIXED)
typedef float Real;
typedef PortVf Pack;
typedef PortVu32 PackBits;
typedef uint32_t RealBits;
enum { PACK = PORT_VF_LANES, CHOICES = PORT_VF_CHOICES, MIXED = 1 };
#define PACK_FUNCTION(name) port_vf_##name
#else
typedef double Real;
typedef PortVd Pack;
typedef PortVu PackBits;
typedef uint64_t RealBits;
enum { PACK = PORT_VD_LANES, CHOICES = PORT_VD_CHOICES, MIXED = 0 };
#define PACK_FUNCTION(name) port_vd_##name
#endif

#define pack_of(x) PACK_FUNCTION(splat)((Real)(x))
#define pack_load PACK_FUNCTION(load)
#define pack_store PACK_FUNCTION(store)
#if defined(PORT_TARGET_SCALAR) && !defined(MD_PAIR_EXACT)
#define pack_fma(a, b, c) ((a) * (b) + (c)) /* such a CPU may have to fuse in software */
#else
#define pack_fma PACK_FUNCTION(fma)
#endif
#define pack_min PACK_FUNCTION(min)
#define pack_max PACK_FUNCTION(max)
#define pack_below PACK_FUNCTION(below)
#define pack_pick PACK_FUNCTION(pick)
#define pack_floor PACK_FUNCTION(floor)
#define pack_signs PACK_FUNCTION(signs)
#define pack_select PACK_FUNCTION(select)
#define pack_records PACK_FUNCTION(records)

#ifdef MD_PAIR_EXACT
PORT_KERNEL_INLINE void pack_root(Pack square, Pack *root, Pack *inverse) {
    *root = port_vd_sqrt(square);
    *inverse = pack_of(1) / *root;
}
#else
#define pack_root PACK_FUNCTION(root)
#endif

/* e^x, to about one unit in the last place, for x as far as +-700, or +-85 in floats. Beyond that
 * it stays constant. With x = k ln 2 + r, e^x = 2^k e^r, and Taylor's series gives e^r. */
PORT_KERNEL_INLINE Pack pack_exp(Pack x) {
#if defined(MD_PAIR_PLAIN) && !PORT_ON_GPU
    if (sizeof x > sizeof(double)) return (Pack)expl((long double)x);
#endif
    enum { LIMIT = MIXED ? 85 : 700, DEGREE = MIXED ? 6 : 12 };
    /* Adding this rounds to a whole number, and leaves the exponent of 2^k in the lowest bits. */
    const Pack rounder = pack_of(MIXED ? 0x1.8p23 + 127 : 0x1.8p52 + 1023);
    const double ln2_high = MIXED ? 0x1.63p-1 : MD_LN2_HIGH; /* its product with k is exact */
    x = pack_max(pack_min(x, pack_of(LIMIT)), pack_of(-LIMIT));
    const Pack biased = pack_fma(x, pack_of(MD_LOG2_E), rounder), k = biased - rounder;
    const Pack r = pack_fma(k, pack_of((ln2_high - MD_LN2_HIGH) - MD_LN2_LOW),
                            pack_fma(k, pack_of(-ln2_high), x));
    /* The even and the odd terms are two chains, so that the result comes in half the time. */
    double factorial = MIXED ? 720 : 479001600; /* of the degree */
    const Pack square = r * r;
    Pack series[2] = {pack_of(1 / factorial), pack_of(DEGREE / factorial)};
    factorial /= DEGREE;
    PORT_UNROLL
    for (int n = DEGREE - 2; n > 0; n--) {
        factorial /= n + 1;
        series[n % 2] = pack_fma(series[n % 2], square, pack_of(1 / factorial));
    }
    return pack_fma(pack_fma(series[0], r, series[1]), r, pack_of(1)) *
           PACK_FUNCTION(power_of_two)(biased);
}

/* sin(x) / x and cos(x) from the square of x, for x as far as +-pi / 2, by Taylor's series. */
PORT_KERNEL_INLINE void pack_sinc_cos(Pack square, Pack *sinc, Pack *cosine) {
    enum { DEGREE = MIXED ? 12 : 20 };
    double term = MIXED ? 1 / 479001600.0 : 1 / 2432902008176640000.0; /* 1 / DEGREE! */
    *cosine = pack_of(term);
    *sinc = pack_of(term / (DEGREE + 1));
    PORT_UNROLL
    for (int n = DEGREE - 2; n >= 0; n -= 2) {
        term = n ? -term * (n + 1) * (n + 2) : 1;
        *cosine = pack_fma(*cosine, square, pack_of(term));
        *sinc = pack_fma(*sinc, square, pack_of(term / (n + 1)));
    }
}

#ifndef MD_PAIR_PLAIN
/* ln x for a normal x > 0, in the way of md_log. The bits of x give 2^k and 1 + f. */
PORT_KERNEL_INLINE Pack pack_log(Pack x) {
    enum { FRACTION_BITS = MIXED ? 23 : 52, BIAS = MIXED ? 127 : 1023, DEGREE = MIXED ? 11 : 19 };
    const RealBits unit = (RealBits)1 << FRACTION_BITS, one = BIAS * unit;
    const RealBits root_half = (RealBits)(MIXED ? 0x3f3504f3 : 0x3fe6a09e667f3bcd);
    PackBits bits;
    __builtin_memcpy(&bits, &x, sizeof bits);
    bits += one - root_half;
    const PackBits exponent = (bits >> FRACTION_BITS) + (BIAS + FRACTION_BITS) * unit;
    const PackBits mantissa = (bits & (unit - 1)) + root_half;
    Pack k, f;
    __builtin_memcpy(&k, &exponent, sizeof k);
    __builtin_memcpy(&f, &mantissa, sizeof f);
    k -= pack_of(unit + BIAS);
    f -= pack_of(1);
    const Pack s = f / (pack_of(2) + f), square = s * s, fourth = square * square;
    Pack series[2] = {pack_of(2.0 / (DEGREE - 2)), pack_of(2.0 / DEGREE)}; /* of s, and of s^3 */
    PORT_UNROLL
    for (int n = DEGREE - 4; n > 0; n -= 2)
        series[n / 2 % 2] = pack_fma(series[n / 2 % 2], fourth, pack_of(2.0 / n));
    return pack_fma(k, pack_of(MD_LN2_HIGH + MD_LN2_LOW),
                    s * pack_fma(series[1], square, series[0]));
}
#endif

#endif
