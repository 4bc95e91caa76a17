/* NEON on 64-bit Arm. */
#ifndef PORTABILITY_SIMD_NEON_H
#define PORTABILITY_SIMD_NEON_H

#include "portability/simd/common.h"

#include <arm_neon.h>

typedef float64x2_t PortVd;
typedef float32x4_t PortVf;
typedef uint64x2_t PortVu;
typedef uint32x4_t PortVu32;
enum { PORT_VD_LANES = 2, PORT_VF_LANES = 4, PORT_VD_CHOICES = 1, PORT_VF_CHOICES = 1 };

/* Arm's own minimum and maximum treat NaN and -0 unlike the other targets, so these compare. */
#define PORT_SIMD_NEON(v, Vector, Real, bits)                                                  \
    PORT_SIMD_MEMORY(v, Vector, Real)                                                          \
    PORT_KERNEL_INLINE Vector port_##v##_splat(Real x) {                                       \
        return vdupq_n_f##bits(x);                                                             \
    }                                                                                          \
    PORT_KERNEL_INLINE Vector port_##v##_fma(Vector a, Vector b, Vector c) {                   \
        return vfmaq_f##bits(c, a, b);                                                         \
    }                                                                                          \
    PORT_KERNEL_INLINE Vector port_##v##_sqrt(Vector x) {                                      \
        return vsqrtq_f##bits(x);                                                              \
    }                                                                                          \
    PORT_SIMD_NO_SELECT(v, Vector, Real)                                                       \
    PORT_SIMD_DIVIDED_ROOT(v, Vector)                                                          \
    PORT_KERNEL_INLINE Vector port_##v##_min(Vector a, Vector b) {                             \
        return vbslq_f##bits(vcltq_f##bits(a, b), a, b);                                       \
    }                                                                                          \
    PORT_KERNEL_INLINE Vector port_##v##_max(Vector a, Vector b) {                             \
        return vbslq_f##bits(vcgtq_f##bits(a, b), a, b);                                       \
    }                                                                                          \
    PORT_KERNEL_INLINE Vector port_##v##_below(Vector a, Vector b, Vector x) {                 \
        return (Vector)vandq_u##bits(vcltq_f##bits(a, b), vreinterpretq_u##bits##_f##bits(x)); \
    }                                                                                          \
    PORT_KERNEL_INLINE Vector port_##v##_pick(Vector sign, Vector plus, Vector minus) {        \
        return vbslq_f##bits(vcltzq_f##bits(sign), minus, plus);                               \
    }                                                                                          \
    PORT_SIMD_TWO_DIVISIONS(v, Vector)

PORT_SIMD_NEON(vd, PortVd, double, 64)
PORT_SIMD_NEON(vf, PortVf, float, 32)

PORT_KERNEL_INLINE PortVd port_vd_floor(PortVd x, int32_t *whole) {
    vst1_s32(whole, vmovn_s64(vcvtq_s64_f64(x)));
    return vrndmq_f64(x);
}

PORT_KERNEL_INLINE PortVf port_vf_floor(PortVf x, int32_t *whole) {
    vst1q_s32(whole, vcvtq_s32_f32(x));
    return vrndmq_f32(x);
}

PORT_KERNEL_INLINE void port_vd_records(const double *const at[2], PortVd out[4]) {
    PORT_UNROLL
    for (int c = 0; c < 4; c += 2) {
        const PortVd first = port_vd_load(at[0] + c);
        const PortVd second = port_vd_load(at[1] + c);
        out[c] = vzip1q_f64(first, second);
        out[c + 1] = vzip2q_f64(first, second);
    }
}

PORT_KERNEL_INLINE void port_vf_records(const float *const at[4], PortVf out[4]) {
    const float32x4x2_t even = vzipq_f32(port_vf_load(at[0]), port_vf_load(at[2]));
    const float32x4x2_t odd = vzipq_f32(port_vf_load(at[1]), port_vf_load(at[3]));
    out[0] = vzip1q_f32(even.val[0], odd.val[0]);
    out[1] = vzip2q_f32(even.val[0], odd.val[0]);
    out[2] = vzip1q_f32(even.val[1], odd.val[1]);
    out[3] = vzip2q_f32(even.val[1], odd.val[1]);
}

PORT_KERNEL_INLINE PortVd port_vf_widen(PortVf x, int half) {
    return vcvt_f64_f32(half ? vget_high_f32(x) : vget_low_f32(x));
}

PORT_KERNEL_INLINE PortVf port_vf_abs(PortVf x) {
    return vabsq_f32(x);
}

PORT_KERNEL_INLINE uint32_t port_vd_signs(PortVd x) {
    const uint64x2_t weights = {1, 2};
    return (uint32_t)vaddvq_u64(vandq_u64(vcltzq_s64(vreinterpretq_s64_f64(x)), weights));
}

PORT_KERNEL_INLINE uint32_t port_vf_signs(PortVf x) {
    const uint32x4_t weights = {1, 2, 4, 8};
    return vaddvq_u32(vandq_u32(vcltzq_s32(vreinterpretq_s32_f32(x)), weights));
}

PORT_KERNEL_INLINE void port_compress_shorts(uint16_t *at, uint32_t bits, const uint16_t *from) {
    const uint8x8_t order = vcreate_u8(port_chosen_shorts[bits][0]);
    vst1_u16(at, vreinterpret_u16_u8(vtbl1_u8(vreinterpret_u8_u16(vld1_u16(from)), order)));
}

/* The table lookup moves bytes, so each lane's number becomes the numbers of its four. */
PORT_KERNEL_INLINE void port_vf_compress(float *at, uint32_t bits, PortVf x) {
    const uint32x4_t lanes = vmovl_u16(vget_low_u16(vmovl_u8(vcreate_u8(port_chosen_lanes[bits]))));
    const uint32x4_t bytes = vmlaq_n_u32(vdupq_n_u32(0x03020100), lanes, 0x04040404);
    const uint8x16_t chosen = vqtbl1q_u8(vreinterpretq_u8_f32(x), vreinterpretq_u8_u32(bytes));
    port_vf_store(at, vreinterpretq_f32_u8(chosen));
}

#endif
