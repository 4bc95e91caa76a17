/* AVX2 with FMA. */
#ifndef PORTABILITY_SIMD_AVX2_H
#define PORTABILITY_SIMD_AVX2_H

#include "portability/simd/common.h"

#include <immintrin.h>

typedef double PortVd __attribute__((vector_size(32)));
typedef float PortVf __attribute__((vector_size(32)));
typedef uint64_t PortVu __attribute__((vector_size(32)));
typedef uint32_t PortVu32 __attribute__((vector_size(32)));
enum { PORT_VD_LANES = 4, PORT_VF_LANES = 8, PORT_VD_CHOICES = 1, PORT_VF_CHOICES = 1 };

#define PORT_SIMD_AVX2(v, Vector, Real, suffix)                                         \
    PORT_SIMD_X86(v, Vector, Real, _mm256_, suffix)                                     \
    PORT_SIMD_NO_SELECT(v, Vector, Real)                                                \
    PORT_KERNEL_INLINE Vector port_##v##_below(Vector a, Vector b, Vector x) {          \
        return _mm256_and##suffix(_mm256_cmp##suffix(a, b, _CMP_LT_OQ), x);             \
    }                                                                                   \
    PORT_KERNEL_INLINE Vector port_##v##_pick(Vector sign, Vector plus, Vector minus) { \
        return _mm256_blendv##suffix(plus, minus, sign);                                \
    }

PORT_SIMD_AVX2(vd, PortVd, double, _pd)
PORT_SIMD_AVX2(vf, PortVf, float, _ps)
PORT_SIMD_TWO_DIVISIONS(vd, PortVd)
PORT_SIMD_TWO_DIVISIONS(vf, PortVf)
PORT_SIMD_DIVIDED_ROOT(vd, PortVd)
PORT_SIMD_DIVIDED_ROOT(vf, PortVf)

PORT_KERNEL_INLINE PortVd port_vd_floor(PortVd x, int32_t *whole) {
    _mm_storeu_si128((__m128i *)whole, _mm256_cvttpd_epi32(x));
    return _mm256_floor_pd(x);
}

PORT_KERNEL_INLINE PortVf port_vf_floor(PortVf x, int32_t *whole) {
    _mm256_storeu_si256((__m256i *)whole, _mm256_cvttps_epi32(x));
    return _mm256_floor_ps(x);
}

/* Loading by halves leaves only shuffles within 128 bits, which are the cheap ones. */
PORT_KERNEL_INLINE void port_vd_records(const double *const at[4], PortVd out[4]) {
    PORT_UNROLL
    for (int c = 0; c < 4; c += 2) {
        const PortVd even = _mm256_loadu2_m128d(at[2] + c, at[0] + c);
        const PortVd odd = _mm256_loadu2_m128d(at[3] + c, at[1] + c);
        out[c] = _mm256_unpacklo_pd(even, odd);
        out[c + 1] = _mm256_unpackhi_pd(even, odd);
    }
}

PORT_KERNEL_INLINE void port_vf_records(const float *const at[8], PortVf out[4]) {
    PortVf rows[4];
    PORT_UNROLL
    for (int k = 0; k < 4; k++) rows[k] = _mm256_loadu2_m128(at[k + 4], at[k]);
    PORT_SIMD_X86_TRANSPOSE(PortVf, _mm256_, rows, out);
}

PORT_KERNEL_INLINE PortVd port_vf_widen(PortVf x, int half) {
    return _mm256_cvtps_pd(half ? _mm256_extractf128_ps(x, 1) : _mm256_castps256_ps128(x));
}

PORT_KERNEL_INLINE PortVf port_vf_abs(PortVf x) {
    return _mm256_andnot_ps(port_vf_splat(-0.0F), x);
}

PORT_KERNEL_INLINE uint32_t port_vd_signs(PortVd x) {
    return (uint32_t)_mm256_movemask_pd(x);
}

PORT_KERNEL_INLINE uint32_t port_vf_signs(PortVf x) {
    return (uint32_t)_mm256_movemask_ps(x);
}

PORT_KERNEL_INLINE void port_compress_shorts(uint16_t *at, uint32_t bits, const uint16_t *from) {
    const __m128i order = _mm_load_si128((const __m128i *)port_chosen_shorts[bits]);
    _mm_storeu_si128((__m128i *)at,
                     _mm_shuffle_epi8(_mm_loadu_si128((const __m128i *)from), order));
}

PORT_KERNEL_INLINE void port_vf_compress(float *at, uint32_t bits, PortVf x) {
    const __m256i lanes = _mm256_cvtepu8_epi32(_mm_loadu_si64(&port_chosen_lanes[bits]));
    port_vf_store(at, _mm256_permutevar8x32_ps(x, lanes));
}

#endif
