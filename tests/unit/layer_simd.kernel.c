#include "unit/layer_simd.h"

#include "portability/simd.h"

#include <float.h>

/* In (0, 16). */
PORT_KERNEL_INLINE double draw(uint64_t *state) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return ldexp((double)(*state >> 12 | 1), -48);
}

/* Vectors x and y are positive; z has both signs, and w is x with some NaNs. */
#define DEFINE_CHECKS(v, Vector, Real, LANES, CHOICES, suffix, epsilon)                            \
    PORT_KERNEL_INLINE void check_##v(uint64_t *state, LayerSimdErrors *errors) {                  \
        Real in[4][LANES], rows[LANES][4], out[LANES];                                             \
        const Real *at[LANES];                                                                     \
        for (int k = 0; k < LANES; k++) {                                                          \
            for (int c = 0; c < 3; c++) in[c][k] = (Real)(draw(state) - (c == 2 ? 8 : 0));         \
            for (int c = 0; c < 4; c++) rows[k][c] = (Real)draw(state);                            \
            in[3][k] = draw(state) < 4 ? (Real)NAN : in[0][k];                                     \
            at[k] = rows[LANES - 1 - k];                                                           \
        }                                                                                          \
        const Real *x = in[0], *y = in[1], *z = in[2], *w = in[3];                                 \
        Vector vectors[4], results[4];                                                             \
        for (int c = 0; c < 4; c++) vectors[c] = port_##v##_load(in[c]);                           \
        const Vector vx = vectors[0], vy = vectors[1], vz = vectors[2], vw = vectors[3];           \
        const Vector limits[2] = {vy, vx};                                                         \
        int32_t whole[LANES];                                                                      \
        EXPECT(v, LANES, splat, port_##v##_splat(x[0]), out[k] == x[0]);                           \
        EXPECT(v, LANES, fma, port_##v##_fma(vx, vy, vz),                                          \
               out[k] == fma##suffix(x[k], y[k], z[k]));                                           \
        EXPECT(v, LANES, sqrt, port_##v##_sqrt(vx), out[k] == sqrt##suffix(x[k]));                 \
        EXPECT(v, LANES, min, port_##v##_min(vw, vy), out[k] == (w[k] < y[k] ? w[k] : y[k]));      \
        EXPECT(v, LANES, below, port_##v##_below(vx, vy, vz), out[k] == (x[k] < y[k] ? z[k] : 0)); \
        EXPECT(v, LANES, pick, port_##v##_pick(vz, vx, vy), out[k] == (z[k] < 0 ? y[k] : x[k]));   \
        EXPECT(v, LANES, floor, port_##v##_floor(vx, whole),                                       \
               out[k] == floor##suffix(x[k]) && (Real)whole[k] == out[k]);                         \
        Real choices[32];                                                                          \
        for (int k = 0; k < 32; k++) choices[k] = (Real)draw(state);                               \
        Real index[LANES];                                                                         \
        for (int k = 0; k < LANES; k++) index[k] = (Real)((int)(2 * x[k]) % CHOICES);              \
        EXPECT(v, LANES, select, port_##v##_select(choices, port_##v##_load(index)),               \
               out[k] == choices[(int)index[k]]);                                                  \
        port_##v##_root(vx, &results[0], &results[1]);                                             \
        EXPECT(v, LANES, root, results[0],                                                         \
               fabs##suffix(out[k] / sqrt##suffix(x[k]) - 1) <= 4 * (epsilon));                    \
        EXPECT(v, LANES, root, results[1],                                                         \
               fabs##suffix(out[k] * sqrt##suffix(x[k]) - 1) <= 4 * (epsilon));                    \
        for (int k = 0; k < LANES; k++)                                                            \
            errors->signs += (port_##v##_signs(vz) >> k & 1) != (z[k] < 0);                        \
        port_##v##_records(at, results);                                                           \
        for (int c = 0; c < 4; c++) EXPECT(v, LANES, records, results[c], out[k] == at[k][c]);     \
        port_##v##_reciprocals_below(vectors, limits, results);                                    \
        for (int c = 0; c < 2; c++)                                                                \
            EXPECT(v, LANES, reciprocals_below, results[c],                                        \
                   in[c][k] < in[1 - c][k] ? fabs##suffix(out[k] * in[c][k] - 1) <= 4 * (epsilon)  \
                                           : out[k] == 0);                                         \
    }

/* Stores `vector` in `out`, and counts the lanes k in which it is not `right`. */
#define EXPECT(v, LANES, name, vector, right)                       \
    do {                                                            \
        port_##v##_store(out, vector);                              \
        for (int k = 0; k < (LANES); k++) errors->name += !(right); \
    } while (0)

DEFINE_CHECKS(vd, PortVd, double, PORT_VD_LANES, PORT_VD_CHOICES, , DBL_EPSILON)
DEFINE_CHECKS(vf, PortVf, float, PORT_VF_LANES, PORT_VF_CHOICES, f, FLT_EPSILON)

PORT_KERNEL_INLINE void check_search(uint64_t *state, LayerSimdErrors *errors) {
    float x[PORT_VF_LANES], chosen[PORT_VF_LANES], out[PORT_VF_LANES];
    uint32_t signs = 0;
    int count = 0;
    for (int k = 0; k < PORT_VF_LANES; k++) {
        x[k] = (float)(draw(state) - 8);
        signs |= (uint32_t)(x[k] < 0) << k;
        if (x[k] < 0) chosen[count++] = x[k];
    }
    const PortVf vx = port_vf_load(x);
    EXPECT(vf, PORT_VF_LANES, abs, port_vf_abs(vx), out[k] == fabsf(x[k]));
    EXPECT(vf, PORT_VF_LANES, max, port_vf_max(vx, port_vf_splat(1)), out[k] == fmaxf(x[k], 1));
    errors->signs += port_vf_signs(vx) != signs;
    for (int half = 0; half < PORT_VF_LANES / PORT_VD_LANES; half++) {
        double wide[PORT_VD_LANES];
        port_vd_store(wide, port_vf_widen(vx, half));
        for (int k = 0; k < PORT_VD_LANES; k++)
            errors->widen += wide[k] != (double)x[half * PORT_VD_LANES + k];
    }
    port_vf_compress(out, signs, vx);
    for (int k = 0; k < count; k++) errors->compress += out[k] != chosen[k];

    uint16_t shorts[PORT_VF_LANES], kept[PORT_VF_LANES];
    for (int k = 0; k < PORT_VF_LANES; k++) shorts[k] = (uint16_t)(4001 * k + 7);
    port_compress_shorts(kept, signs, shorts);
    for (int k = 0, place = 0; k < PORT_VF_LANES; k++)
        if (x[k] < 0) errors->compress += kept[place++] != shorts[k];
}

PORT_KERNEL_INLINE void check_bits(LayerSimdErrors *errors) {
    const PortVu sum = port_vd_bits(port_vd_splat(1)) + port_vd_bits(port_vd_splat(DBL_MIN));
    uint64_t lanes[PORT_VD_LANES];
    __builtin_memcpy(lanes, &sum, sizeof sum);
    for (int k = 0; k < PORT_VD_LANES; k++) errors->bits += lanes[k] != (uint64_t)1 << 62;

    PortVu counted;
    int32_t whole[PORT_VD_LANES];
    for (int k = 0; k < PORT_VD_LANES; k++) lanes[k] += (uint64_t)k + 5;
    __builtin_memcpy(&counted, lanes, sizeof counted);
    port_vu_narrow(counted, whole);
    for (int k = 0; k < PORT_VD_LANES; k++) errors->bits += whole[k] != k + 5;
}

/* A whole number that is added to 2^52, or to 2^23 in floats, lands in the lowest bits. */
#define CHECK_POWERS_OF_TWO(v, Real, LANES, unit, bias)                               \
    do {                                                                              \
        Real out[LANES];                                                              \
        int power[LANES];                                                             \
        for (int k = 0; k < (LANES); k++) {                                           \
            power[k] = (int)((draw(&state) / 8 - 1) * ((bias)-1));                    \
            out[k] = (unit) + (Real)((bias) + power[k]);                              \
        }                                                                             \
        EXPECT(v, LANES, power_of_two, port_##v##_power_of_two(port_##v##_load(out)), \
               (double)out[k] == ldexp(1.0, power[k]));                               \
    } while (0)

PORT_SUM(layer_simd_errors, i, a, errors) {
    uint64_t state = (a->seed + (uint64_t)i) * 0x9E3779B97F4A7C15U;
    check_vd(&state, errors);
    check_vf(&state, errors);
    check_search(&state, errors);
    check_bits(errors);
    CHECK_POWERS_OF_TWO(vd, double, PORT_VD_LANES, 0x1p52, 1023);
    CHECK_POWERS_OF_TWO(vf, float, PORT_VF_LANES, 0x1p23F, 127);
    errors->lanes_tried += PORT_VF_LANES;
}
