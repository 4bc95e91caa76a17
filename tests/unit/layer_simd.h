/* A kernel that holds each SIMD function against plain arithmetic. */
#ifndef TESTS_LAYER_SIMD_H
#define TESTS_LAYER_SIMD_H

#include "portability/kernel.h"

// clang-format off
#define LAYER_SIMD_FUNCTIONS(X)                                                        \
    X(splat) X(fma) X(sqrt) X(min) X(max) X(below) X(pick) X(floor) X(records) X(root) \
    X(reciprocals_below) X(abs) X(signs) X(compress) X(bits) X(power_of_two) X(select) \
    X(widen)
// clang-format on

/* For each function, the lanes that it got wrong. */
#define LAYER_SIMD_FIELD(name) double name;
typedef struct {
    LAYER_SIMD_FUNCTIONS(LAYER_SIMD_FIELD)
    double lanes_tried;
} LayerSimdErrors;

typedef struct {
    uint64_t seed;
} LayerSimdArgs;

PORT_DECLARE_REDUCE(layer_simd_errors, LayerSimdArgs, LayerSimdErrors);

#endif
