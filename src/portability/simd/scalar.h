/* Vectors of one lane: the scalar target, and each lane of a GPU. */
#ifndef PORTABILITY_SIMD_SCALAR_H
#define PORTABILITY_SIMD_SCALAR_H

#include "portability/simd/common.h"

typedef double PortVd;
typedef float PortVf;
typedef uint64_t PortVu;
typedef uint32_t PortVu32;
enum { PORT_VD_LANES = 1, PORT_VF_LANES = 1, PORT_VD_CHOICES = 1 << 24, PORT_VF_CHOICES = 1 << 24 };

#define PORT_SIMD_SCALAR(v, Real, suffix)                                              \
    typedef Real __attribute__((may_alias)) port_##v##_word;                           \
    PORT_KERNEL_INLINE Real port_##v##_splat(Real x) {                                 \
        return x;                                                                      \
    }                                                                                  \
    PORT_KERNEL_INLINE Real port_##v##_load(const Real *at) {                          \
        return *(const port_##v##_word *)at;                                           \
    }                                                                                  \
    PORT_KERNEL_INLINE void port_##v##_store(Real *at, Real x) {                       \
        *(port_##v##_word *)at = x;                                                    \
    }                                                                                  \
    PORT_KERNEL_INLINE Real port_##v##_fma(Real a, Real b, Real c) {                   \
        return fma##suffix(a, b, c);                                                   \
    }                                                                                  \
    PORT_KERNEL_INLINE Real port_##v##_sqrt(Real x) {                                  \
        return sqrt##suffix(x);                                                        \
    }                                                                                  \
    PORT_KERNEL_INLINE Real port_##v##_min(Real a, Real b) {                           \
        return a < b ? a : b;                                                          \
    }                                                                                  \
    PORT_KERNEL_INLINE Real port_##v##_max(Real a, Real b) {                           \
        return a > b ? a : b;                                                          \
    }                                                                                  \
    PORT_KERNEL_INLINE Real port_##v##_below(Real a, Real b, Real x) {                 \
        return a < b ? x : 0;                                                          \
    }                                                                                  \
    PORT_KERNEL_INLINE Real port_##v##_pick(Real sign, Real plus, Real minus) {        \
        return sign < 0 ? minus : plus;                                                \
    }                                                                                  \
    PORT_KERNEL_INLINE Real port_##v##_floor(Real x, int32_t *whole) {                 \
        *whole = (int32_t)x;                                                           \
        return (Real)*whole;                                                           \
    }                                                                                  \
    PORT_KERNEL_INLINE Real port_##v##_select(const Real *from, Real index) {          \
        return from[(int)index];                                                       \
    }                                                                                  \
    PORT_KERNEL_INLINE void port_##v##_records(const Real *const at[1], Real out[4]) { \
        for (int c = 0; c < 4; c++) out[c] = port_##v##_load(at[0] + c);               \
    }

PORT_SIMD_SCALAR(vd, double, )
PORT_SIMD_SCALAR(vf, float, f)

#if PORT_WIDE_TEAMS
/* A GPU divides in software, but estimates 1 / x in hardware. The estimate is good enough for a
 * float, and one third-order Newton step refines it to a double. An estimate of 0 stays 0. */
PORT_SIMD_RECIPROCALS_HEAD(vd, double) {
    PORT_UNROLL
    for (int k = 0; k < 2; k++) {
        const double estimate = port_vd_below(x[k], limit[k], port_reciprocal_estimate(x[k]));
        const double error = fma(-x[k], estimate, 1.0);
        out[k] = fma(estimate, fma(error, error, error), estimate);
    }
}

PORT_SIMD_RECIPROCALS_HEAD(vf, float) {
    out[0] = port_vf_below(x[0], limit[0], port_reciprocal_estimate_float(x[0]));
    out[1] = port_vf_below(x[1], limit[1], port_reciprocal_estimate_float(x[1]));
}

PORT_KERNEL_INLINE double port_refined_rsqrt(double x) {
    const double estimate = port_rsqrt_estimate(x);
    const double error = fma(-x * estimate, estimate, 1.0);
    return fma(estimate * error, fma(0.375, error, 0.5), estimate);
}

PORT_SIMD_ESTIMATED_ROOT(vd, double, port_refined_rsqrt(x))
PORT_SIMD_ESTIMATED_ROOT(vf, float, port_rsqrt_estimate_float(x))
#else
PORT_SIMD_TWO_DIVISIONS(vd, double)
PORT_SIMD_TWO_DIVISIONS(vf, float)
PORT_SIMD_DIVIDED_ROOT(vd, double)
PORT_SIMD_DIVIDED_ROOT(vf, float)
#endif

PORT_KERNEL_INLINE double port_vf_widen(float x, PORT_UNUSED int half) {
    return (double)x;
}

PORT_KERNEL_INLINE float port_vf_abs(float x) {
    return fabsf(x);
}

PORT_KERNEL_INLINE uint32_t port_vd_signs(double x) {
    uint64_t bits;
    __builtin_memcpy(&bits, &x, sizeof bits);
    return (uint32_t)(bits >> 63);
}

PORT_KERNEL_INLINE uint32_t port_vf_signs(float x) {
    uint32_t bits;
    __builtin_memcpy(&bits, &x, sizeof bits);
    return bits >> 31;
}

PORT_KERNEL_INLINE void port_compress_shorts(uint16_t *at, PORT_UNUSED uint32_t bits,
                                             const uint16_t *from) {
    *at = *from;
}

PORT_KERNEL_INLINE void port_vf_compress(float *at, PORT_UNUSED uint32_t bits, float x) {
    port_vf_store(at, x);
}

#endif
