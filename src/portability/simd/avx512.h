/* AVX-512 F, DQ, VL and BW. */
#ifndef PORTABILITY_SIMD_AVX512_H
#define PORTABILITY_SIMD_AVX512_H

#include "portability/simd/common.h"

#include <immintrin.h>

typedef double PortVd __attribute__((vector_size(64)));
typedef float PortVf __attribute__((vector_size(64)));
typedef uint64_t PortVu __attribute__((vector_size(64)));
typedef uint32_t PortVu32 __attribute__((vector_size(64)));
enum { PORT_VD_LANES = 8, PORT_VF_LANES = 16, PORT_VD_CHOICES = 16, PORT_VF_CHOICES = 32 };

#define PORT_SIMD_AVX512(v, Vector, Real, suffix)                                           \
    PORT_SIMD_X86(v, Vector, Real, _mm512_, suffix)                                         \
    PORT_KERNEL_INLINE Vector port_##v##_below(Vector a, Vector b, Vector x) {              \
        return _mm512_maskz_mov##suffix(_mm512_cmp##suffix##_mask(a, b, _CMP_LT_OQ), x);    \
    }                                                                                       \
    PORT_KERNEL_INLINE Vector port_##v##_pick(Vector sign, Vector plus, Vector minus) {     \
        return _mm512_mask_blend##suffix(                                                   \
            _mm512_cmp##suffix##_mask(sign, port_##v##_splat(0), _CMP_LT_OQ), plus, minus); \
    }

PORT_SIMD_AVX512(vd, PortVd, double, _pd)
PORT_SIMD_AVX512(vf, PortVf, float, _ps)
PORT_SIMD_ONE_DIVISION(vd, PortVd)
PORT_SIMD_TWO_DIVISIONS(vf, PortVf)
PORT_SIMD_DIVIDED_ROOT(vd, PortVd)

/* An estimate of 1 / sqrt(x), and one Newton step. */
PORT_KERNEL_INLINE PortVf port_vf_rsqrt(PortVf x) {
    const PortVf estimate = _mm512_rsqrt14_ps(x), half = estimate * port_vf_splat(0.5F);
    return port_vf_fma(half, _mm512_fnmadd_ps(x * estimate, estimate, port_vf_splat(1)), estimate);
}

PORT_SIMD_ESTIMATED_ROOT(vf, PortVf, port_vf_rsqrt(x))

PORT_KERNEL_INLINE PortVd port_vd_floor(PortVd x, int32_t *whole) {
    _mm256_storeu_si256((__m256i *)whole, _mm512_cvttpd_epi32(x));
    return _mm512_floor_pd(x);
}

PORT_KERNEL_INLINE PortVf port_vf_floor(PortVf x, int32_t *whole) {
    _mm512_storeu_si512(whole, _mm512_cvttps_epi32(x));
    return _mm512_floor_ps(x);
}

PORT_KERNEL_INLINE PortVd port_vd_select(const double *from, PortVd index) {
    return _mm512_permutex2var_pd(port_vd_load(from), _mm512_cvttpd_epi64(index),
                                  port_vd_load(from + 8));
}

PORT_KERNEL_INLINE PortVf port_vf_select(const float *from, PortVf index) {
    return _mm512_permutex2var_ps(port_vf_load(from), _mm512_cvttps_epi32(index),
                                  port_vf_load(from + 16));
}

PORT_KERNEL_INLINE PortVd port_vd_two_records(const double *low, const double *high) {
    return _mm512_insertf64x4(_mm512_castpd256_pd512(_mm256_loadu_pd(low)), _mm256_loadu_pd(high),
                              1);
}

/* Plain loads and shuffles: the gather instructions are several times slower on many CPUs. */
PORT_KERNEL_INLINE void port_vd_records(const double *const at[8], PortVd out[4]) {
    const PortVd r02 = port_vd_two_records(at[0], at[2]), r13 = port_vd_two_records(at[1], at[3]);
    const PortVd r46 = port_vd_two_records(at[4], at[6]), r57 = port_vd_two_records(at[5], at[7]);
    const PortVd xz_low = _mm512_unpacklo_pd(r02, r13), xz_high = _mm512_unpacklo_pd(r46, r57);
    const PortVd yw_low = _mm512_unpackhi_pd(r02, r13), yw_high = _mm512_unpackhi_pd(r46, r57);
    out[0] = _mm512_shuffle_f64x2(xz_low, xz_high, 0x88);
    out[1] = _mm512_shuffle_f64x2(yw_low, yw_high, 0x88);
    out[2] = _mm512_shuffle_f64x2(xz_low, xz_high, 0xdd);
    out[3] = _mm512_shuffle_f64x2(yw_low, yw_high, 0xdd);
}

PORT_KERNEL_INLINE void port_vf_records(const float *const at[16], PortVf out[4]) {
    PortVf rows[4];
    PORT_UNROLL
    for (int k = 0; k < 4; k++) {
        rows[k] = _mm512_castps128_ps512(_mm_loadu_ps(at[k]));
        rows[k] = _mm512_insertf32x4(rows[k], _mm_loadu_ps(at[k + 4]), 1);
        rows[k] = _mm512_insertf32x4(rows[k], _mm_loadu_ps(at[k + 8]), 2);
        rows[k] = _mm512_insertf32x4(rows[k], _mm_loadu_ps(at[k + 12]), 3);
    }
    PORT_SIMD_X86_TRANSPOSE(PortVf, _mm512_, rows, out);
}

PORT_KERNEL_INLINE PortVd port_vf_widen(PortVf x, int half) {
    return _mm512_cvtps_pd(half ? _mm512_extractf32x8_ps(x, 1) : _mm512_castps512_ps256(x));
}

PORT_KERNEL_INLINE PortVf port_vf_abs(PortVf x) {
    return _mm512_abs_ps(x);
}

PORT_KERNEL_INLINE uint32_t port_vd_signs(PortVd x) {
    return _mm512_movepi64_mask(_mm512_castpd_si512(x));
}

PORT_KERNEL_INLINE uint32_t port_vf_signs(PortVf x) {
    return _mm512_movepi32_mask(_mm512_castps_si512(x));
}

PORT_KERNEL_INLINE void port_compress_shorts(uint16_t *at, uint32_t bits, const uint16_t *from) {
    const __m512i wide = _mm512_cvtepu16_epi32(_mm256_loadu_si256((const __m256i *)from));
    _mm256_storeu_si256((__m256i *)at, _mm512_cvtepi32_epi16(_mm512_mask_compress_epi32(
                                           wide, (__mmask16)bits, wide)));
}

/* Through a register, since compressing straight to memory is very slow on Zen 4. */
PORT_KERNEL_INLINE void port_vf_compress(float *at, uint32_t bits, PortVf x) {
    port_vf_store(at, _mm512_mask_compress_ps(x, (__mmask16)bits, x));
}

#endif
