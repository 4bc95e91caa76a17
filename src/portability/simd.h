/* A thin SIMD vocabulary. PortVd holds PORT_VD_LANES doubles and PortVf holds PORT_VF_LANES floats;
 * on a GPU and in the scalar target they are plain numbers. Both take + - * / as numbers do, and
 * have these functions, port_vd_NAME and port_vf_NAME:
 *
 *   splat(x)  load(at)  store(at, v)        `at` need not be aligned
 *   fma(a, b, c)  sqrt(v)                   correctly rounded
 *   min(a, b)  max(a, b)                    b if a is NaN
 *   power_of_two(v)                         the power of 2 whose exponent field is v's lowest bits
 *   below(a, b, v)                          v where a < b, else 0
 *   pick(sign, plus, minus)                 minus where `sign` is below 0, else plus; never -0
 *   floor(v, int32_t *whole)                for 0 <= v < 2^31; also stores the lanes as integers
 *   signs(v)                                a bit for each lane
 *   records(at[lanes], out[4])              out[c] holds at[lane][c]
 *   select(from, index)                     from[index], for whole numbers below PORT_VD_CHOICES or
 *                                           PORT_VF_CHOICES; it may read 32 numbers
 *   root(v, &root, &inverse)                sqrt(v) and 1 / sqrt(v), to a few ulp, for v > 0
 *   reciprocals_below(x[2], limit[2], out[2])
 *                                           1 / x to a few ulp where x < limit, else 0; the two
 *                                           may share a division, so their product must be normal
 * port_vf_widen(v, half) makes doubles of the first (0) or the second (1) PORT_VD_LANES floats.
 * The neighbor search also uses port_vf_abs(v) and port_vf_compress(at, bits, v). The latter stores
 * the lanes that `bits` selects side by side, and may overwrite up to a whole vector at `at`.
 * port_compress_shorts(at, bits, from) does the same for as many uint16_t. PortVu holds unsigned
 * 64-bit integers, for exact sums, and port_vd_bits(v) gives the bits of a PortVd as one.
 * port_vu_narrow(u, int32_t *whole) stores the low halves of its lanes. */
#ifndef PORTABILITY_SIMD_H
#define PORTABILITY_SIMD_H

#include "portability/kernel.h"

#if defined(PORT_TARGET_AVX512)
#include "portability/simd/avx512.h"
#elif defined(PORT_TARGET_AVX2)
#include "portability/simd/avx2.h"
#elif defined(PORT_TARGET_NEON)
#include "portability/simd/neon.h"
#else
#include "portability/simd/scalar.h"
#endif

PORT_SIMD_POWER_OF_TWO(vd, PortVd, PortVu, 52)
PORT_SIMD_POWER_OF_TWO(vf, PortVf, PortVu32, 23)

PORT_KERNEL_INLINE PortVu port_vd_bits(PortVd x) {
    PortVu bits;
    __builtin_memcpy(&bits, &x, sizeof bits);
    return bits;
}

PORT_KERNEL_INLINE void port_vu_narrow(PortVu x, int32_t *whole) {
#if defined(PORT_TARGET_AVX512) || defined(PORT_TARGET_AVX2) || defined(PORT_TARGET_NEON)
    typedef int32_t Narrow __attribute__((vector_size(sizeof x / 2)));
    const Narrow narrow = __builtin_convertvector(x, Narrow);
    __builtin_memcpy(whole, &narrow, sizeof narrow);
#else
    *whole = (int32_t)x;
#endif
}

#endif
