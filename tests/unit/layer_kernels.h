/* Kernels for the tests of the portability layer. */
#ifndef TESTS_LAYER_KERNELS_H
#define TESTS_LAYER_KERNELS_H

#include "portability/kernel.h"

PORT_VIEW(LayerReadOnly, const int64_t, 1, PORT_LAYOUT_RIGHT, 0);
PORT_VIEW(LayerDefault, int64_t, 4, PORT_LAYOUT_DEFAULT, 0);
PORT_VIEW(LayerStrided, int64_t, 2, PORT_LAYOUT_STRIDE, 0);

/* Scattered, and of both signs. */
PORT_INLINE int64_t layer_number(int64_t i) {
    return (i * 7919 + 13) % 2003 - 1000;
}

/* Tells the four indices of an element. */
PORT_INLINE int64_t layer_code(int64_t i, int64_t j, int64_t k, int64_t l) {
    return 1 + i + 1000 * (j + 1000 * (k + 1000 * l));
}

typedef struct {
    PortLongs values;
    LayerReadOnly source;
    int64_t count;
} LayerArgs;

/* Adds layer_number(i). */
PORT_DECLARE_FOR(layer_add_numbers, LayerArgs);
/* values[i] = source[count - 1 - i] + 1 */
PORT_DECLARE_FOR(layer_reverse, LayerArgs);
/* Stores 1 on GPUs and simt. Elsewhere a hand-written version stores 2. */
PORT_DECLARE_FOR(layer_replaced, LayerArgs);

typedef struct {
    LayerDefault codes;
    LayerStrided plane;
} LayerBoxArgs;

/* These add layer_code of the indices to `codes` and to `plane`. */
PORT_DECLARE_BOX(layer_add_codes, LayerBoxArgs, 4);
PORT_DECLARE_BOX(layer_add_plane, LayerBoxArgs, 2);

enum { LAYER_BINS = 75 };
typedef struct {
    double bins[LAYER_BINS];
} LayerHistogram;

typedef struct {
    int64_t least, where;
    int16_t any_negative;
} LayerLeast;

/* All over layer_number(i); the sum divides them by 3, so that its order shows. */
PORT_DECLARE_REDUCE(layer_sum, LayerArgs, double);
PORT_DECLARE_REDUCE(layer_min, LayerArgs, double);
PORT_DECLARE_REDUCE(layer_max, LayerArgs, double);
PORT_DECLARE_REDUCE(layer_histogram, LayerArgs, LayerHistogram);
PORT_DECLARE_REDUCE(layer_first_least, LayerArgs, LayerLeast);

typedef struct {
    int32_t sum_int, min_int, max_int;
    int64_t sum_long, min_long, max_long, first, winners;
    float sum_float;
    double sum_double, sum_generic;
} LayerTotals;

typedef struct {
    LayerTotals *totals;
    PortInts tickets; /* how often each old value of sum_int came up */
} LayerAtomicArgs;

PORT_DECLARE_FOR(layer_atomics, LayerAtomicArgs);

/* Team t scans layer_number(t + k) for k < length at the end of its scratch, and adds the result,
 * reversed, to its row. It then counts its lanes in scratch, for the row's last place. */
typedef struct {
    PortInts rows; /* of length + 2 */
    int length;
    size_t offset; /* of the values in scratch */
} LayerTeamArgs;

PORT_DECLARE_TEAM(layer_teams, LayerTeamArgs);

/* An early team adds 1 to its own element of `early`, and to the last. A later one adds the last
 * element of `late`, which the errand sets, to its own. */
typedef struct {
    PortLongs early, late; /* for each team, and then one more */
    int64_t teams;
} LayerErrandArgs;

PORT_DECLARE_TEAM(layer_around_errand, LayerErrandArgs);

/* The largest relative error of the four estimates; and the number of wrong bit counts. */
PORT_DECLARE_REDUCE(layer_estimate_error, LayerArgs, double);
PORT_DECLARE_REDUCE(layer_bit_errors, LayerArgs, double);
/* How often port_reciprocal differs from a division. */
PORT_DECLARE_REDUCE(layer_reciprocal_errors, LayerArgs, double);

#endif
