#include "unit/layer_kernels.h"

PORT_FOR(layer_add_numbers, i, a) {
    PORT_AT(a->values, i) += layer_number(i);
}

PORT_FOR(layer_reverse, i, a) {
    PORT_AT(a->values, i) = PORT_READ(a->source, a->count - 1 - i) + 1;
}

#if PORT_WIDE_TEAMS
PORT_FOR(layer_replaced, i, a) {
    PORT_AT(a->values, i) = 1;
}
#else
PORT_BY_HAND(layer_replaced, exec, launch, a) {
    for (int64_t i = 0; i < launch->count; i++) a->values.data[i] = 2;
}
#endif

PORT_FOR_BOX(layer_add_codes, at, a) {
    PORT_AT(a->codes, at[0], at[1], at[2], at[3]) += layer_code(at[0], at[1], at[2], at[3]);
}

PORT_FOR_BOX(layer_add_plane, at, a) {
    PORT_AT(a->plane, at[0], at[1]) += layer_code(at[0], at[1], 0, 0);
}

PORT_SUM(layer_sum, i, a, sum) {
    *sum += (double)layer_number(i) / 3;
}

PORT_MIN(layer_min, i, a, least) {
    *least = fmin(*least, (double)layer_number(i));
}

PORT_MAX(layer_max, i, a, most) {
    *most = fmax(*most, (double)layer_number(i));
}

PORT_SUM(layer_histogram, i, a, histogram) {
    histogram->bins[i % LAYER_BINS] += (double)layer_number(i);
}

PORT_KERNEL_INLINE LayerLeast no_least(void) {
    const LayerLeast none = {INT64_MAX, -1, 0};
    return none;
}

PORT_KERNEL_INLINE void keep_least(LayerLeast *best, const LayerLeast *other) {
    best->any_negative |= other->any_negative;
    if (other->least > best->least || (other->least == best->least && other->where > best->where))
        return;
    best->least = other->least;
    best->where = other->where;
}

PORT_REDUCE(layer_first_least, no_least, keep_least, i, a, best) {
    const LayerLeast here = {layer_number(i), i, layer_number(i) < 0};
    keep_least(best, &here);
}

PORT_FOR(layer_atomics, i, a) {
    LayerTotals *totals = a->totals;
    const int64_t wide = layer_number(i) * ((int64_t)1 << 32);
    port_atomic_add_int(&PORT_AT(a->tickets, port_atomic_add_int(&totals->sum_int, 1)), 1);
    port_atomic_min_int(&totals->min_int, (int32_t)layer_number(i));
    port_atomic_max_int(&totals->max_int, (int32_t)layer_number(i));
    port_atomic_add_long(&totals->sum_long, wide);
    port_atomic_min_long(&totals->min_long, wide);
    port_atomic_max_long(&totals->max_long, wide);
    port_atomic_add_float(&totals->sum_float, 0.5F);
    port_atomic_add_double(&totals->sum_double, 0.25);
    PORT_ATOMIC_ADD(&totals->sum_generic, 2.0);
    if (port_atomic_load_long(&totals->first) == 0 &&
        port_atomic_compare_exchange_long(&totals->first, 0, i + 1) == 0)
        port_atomic_add_long(&totals->winners, 1);
}

PORT_TEAM(layer_around_errand, team, a) {
    PORT_TEAM_RANGE (team, once, 1) {
        if (port_team_is_early(team)) {
            PORT_AT(a->early, team.index) += 1;
            port_atomic_add_long(&PORT_AT(a->early, a->teams), 1);
        } else {
            PORT_AT(a->late, team.index) += PORT_AT(a->late, a->teams);
        }
    }
}

PORT_TEAM_BOUNDED(layer_teams, 1024, 1, team, a) {
    const int length = a->length;
    const int64_t row = team.index * (length + 2);
    PortScratch scratch = {team.scratch, (uint32_t)a->offset};
    PORT_SPAN(int32_t) scanned, counted;
    PORT_CARVE(&scratch, scanned, "values", length + 1);
    PORT_CARVE(&scratch, counted, "lanes", 1);
    int32_t *values = PORT_ITEMS(scanned, 0, length + 1), *lanes = &PORT_ITEM(counted, 0);
    if ((uintptr_t)team.scratch % PORT_SCRATCH_ALIGNMENT != 0) return;

    PORT_TEAM_RANGE (team, k, length) values[k] = (int32_t)layer_number(team.index + k);
    PORT_TEAM_RANGE (team, k, 1) *lanes = 0;
    port_team_scan(team, values, length);
    PORT_TEAM_RANGE (team, k, length + 1) PORT_AT(a->rows, row + k) += values[length - k];
    PORT_LANES (team, lane) port_atomic_add_int(lanes, 2 * lane + 1);
    port_team_barrier(team);
    PORT_TEAM_RANGE (team, k, 1) PORT_AT(a->rows, row + length + 1) += *lanes;
}

PORT_MAX(layer_estimate_error, i, a, error) {
    const double x = ldexp(1 + (double)i / 1009, (int)(i % 121) - 60);
    const float narrow = (float)x;
    *error = fmax(*error, fabs(port_reciprocal_estimate(x) * x - 1));
    *error = fmax(*error, fabs(port_rsqrt_estimate(x) * sqrt(x) - 1));
    *error = fmax(*error, fabs((double)port_reciprocal_estimate_float(narrow) * x - 1));
    *error = fmax(*error, fabs((double)port_rsqrt_estimate_float(narrow) * sqrt(x) - 1));
}

/* The mantissas are next to all zeros, next to all ones, and scattered. */
PORT_SUM(layer_reciprocal_errors, i, a, errors) {
    const int64_t units = i / 401;
    const double offset = ldexp((double)units, -52);
    const double scattered = ldexp((double)((uint64_t)i * 0x9E3779B97F4A7C15U >> 12), -52);
    const double mantissas[3] = {1 + offset, 2 - ldexp(1.0, -52) - offset, 1 + scattered};
    for (int k = 0; k < 3; k++) {
        const double x = ldexp(mantissas[k], (int)(i % 401) - 200);
        *errors += port_reciprocal(x) != 1 / x;
    }
}

PORT_SUM(layer_bit_errors, i, a, errors) {
    const int low = (int)(i % 64);
    const int high = (int)(i / 64);
    if (low > high) return;
    const uint64_t bits = (uint64_t)1 << low | (uint64_t)1 << high;
    const int set = low == high ? 1 : 2;
    *errors += port_lowest_bit(bits) != low || port_highest_bit(bits) != high ||
               port_popcount(bits) != set;
    const uint32_t narrow = (uint32_t)bits;
    if (high < 32)
        *errors += port_lowest_bit(narrow) != low || port_highest_bit(narrow) != high ||
                   port_popcount(narrow) != set;
}
