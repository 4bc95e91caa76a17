#include "md/math/elementary.h"
#include "md/math/random.h"
#include "md/math/vector.h"
#include "md/setup/velocity_kernels.h"

/* A point of the square around the unit circle, for Marsaglia's polar method. */
typedef struct {
    double u, w, square;
} Point;

PORT_KERNEL_INLINE bool draw_point_in_circle(uint32_t *state, Point *point) {
    point->u = 2 * md_park_miller_draw(state) - 1;
    point->w = 2 * md_park_miller_draw(state) - 1;
    point->square = point->u * point->u + point->w * point->w;
    return point->square < 1 && point->square > 0;
}

/* Passes over so many accepted points, and returns the next. */
PORT_KERNEL_INLINE Point accepted_point(uint32_t *state, int64_t skipped) {
    Point point = {0, 0, 0};
    while (skipped >= 0) skipped -= draw_point_in_circle(state, &point);
    return point;
}

/* A point gives the numbers 2 n and 2 n + 1 of a stream, its second coordinate first. */
PORT_KERNEL_INLINE double gaussian(const Point *point, int64_t number) {
    return (number % 2 ? point->u : point->w) * sqrt(-2 * md_log(point->square) / point->square);
}

PORT_KERNEL_INLINE void set_component(const MdAtomViews *atoms, int64_t i, int k, double number) {
    PORT_AT(atoms->v, i, k) = (MdVelocity)(number * (1 / sqrt(md_atom_mass(atoms, i))));
}

PORT_KERNEL_INLINE void draw_velocity(const MdDrawArgs *a, int64_t i, uint32_t state) {
    Point point = {0, 0, 0};
    for (int k = 0; k < 3; k++) {
        if (a->gaussian && k % 2 == 0) point = accepted_point(&state, 0);
        set_component(&a->atoms, i, k,
                      a->gaussian ? gaussian(&point, k) : md_park_miller_draw(&state) - 0.5);
    }
}

PORT_FOR(md_velocity_draw_by_position, i, a) {
    double x[3];
    md_atom_position(&a->atoms, i, x);
    draw_velocity(a, i, md_park_miller_at(a->seed, x));
}

PORT_FOR(md_velocity_draw_uniform_by_id, i, a) {
    draw_velocity(a, i, md_park_miller_skip(a->seed, 3 * (PORT_AT(a->atoms.id, i) - 1)));
}

PORT_KERNEL_INLINE uint32_t block_state(const MdPolarArgs *a, int64_t block) {
    return md_park_miller_skip(a->state, block * MD_POLAR_BLOCK_PAIRS * 2);
}

PORT_FOR(md_velocity_count_polar_pairs, block, a) {
    uint32_t state = block_state(a, block);
    Point point;
    int accepted = 0;
    for (int pair = 0; pair < MD_POLAR_BLOCK_PAIRS; pair++)
        accepted += draw_point_in_circle(&state, &point);
    PORT_AT(a->accepted, block) = accepted;
}

/* The block that holds the window's accepted pair of this number. */
PORT_KERNEL_INLINE int find_block(const MdPolarArgs *a, int64_t pair) {
    int block = 0, beyond = a->blocks;
    while (beyond - block > 1) {
        const int middle = (block + beyond) / 2;
        if (PORT_AT(a->accepted, middle) <= pair)
            block = middle;
        else
            beyond = middle;
    }
    return block;
}

PORT_FOR(md_velocity_draw_gaussian_by_id, i, a) {
    for (int k = 0; k < 3; k++) {
        const int64_t number = 3 * (PORT_AT(a->atoms.id, i) - 1) + k;
        const int64_t pair = number / 2 - a->accepted_earlier;
        if (pair < 0 || pair >= PORT_AT(a->accepted, a->blocks)) continue;
        const int block = find_block(a, pair);
        uint32_t state = block_state(a, block);
        const Point point = accepted_point(&state, pair - PORT_AT(a->accepted, block));
        set_component(&a->atoms, i, k, gaussian(&point, number));
    }
}

PORT_FOR(md_velocity_multiply_and_shift, i, a) {
    for (int k = 0; k < 3; k++)
        PORT_AT(a->v, i, k) =
            PORT_AT(a->v, i, k) * (MdVelocity)a->factor[k] + (MdVelocity)a->shift[k];
}

PORT_FOR(md_velocity_add_other, i, a) {
    for (int k = 0; k < 3; k++) PORT_AT(a->v, i, k) += PORT_AT(a->other, i, k);
}

PORT_KERNEL_INLINE void read_velocity(const MdMotionArgs *a, int64_t i, double v[3]) {
    for (int k = 0; k < 3; k++) v[k] = (double)PORT_AT(a->atoms.v, i, k);
}

PORT_KERNEL_INLINE void read_lever(const MdMotionArgs *a, int64_t i, double r[3]) {
    md_atom_unwrapped(&a->atoms, i, r);
    for (int k = 0; k < 3; k++) r[k] -= a->center[k];
}

PORT_KERNEL_INLINE void add_to_mean(const MdMotionArgs *a, int64_t i, const double vector[3],
                                    MdMeanSums *mean) {
    const double mass = md_atom_mass(&a->atoms, i);
    for (int k = 0; k < 3; k++) md_sum_add(&mean->sums[k], mass * vector[k], a->exact);
    md_sum_add(&mean->sums[MD_MEAN_MASS], mass, a->exact);
}

PORT_SUM(md_velocity_sum_momentum, i, a, mean) {
    double v[3];
    read_velocity(a, i, v);
    add_to_mean(a, i, v, mean);
}

PORT_SUM(md_velocity_sum_positions, i, a, mean) {
    double x[3];
    md_atom_unwrapped(&a->atoms, i, x);
    add_to_mean(a, i, x, mean);
}

PORT_SUM(md_velocity_sum_spin, i, a, spin) {
    const double mass = md_atom_mass(&a->atoms, i);
    double r[3], v[3], turn[3];
    read_lever(a, i, r);
    read_velocity(a, i, v);
    md_vector_cross(r, v, turn);
    for (int k = 0; k < 3; k++) {
        md_sum_add(&spin->sums[k], mass * turn[k], a->exact);
        md_sum_add(&spin->sums[MD_SPIN_SQUARES + k], mass * r[k] * r[k], a->exact);
        md_sum_add(&spin->sums[MD_SPIN_PRODUCTS + k], mass * r[k] * r[(k + 1) % 3], a->exact);
    }
}

PORT_FOR(md_velocity_remove_spin, i, a) {
    double r[3], rigid[3];
    read_lever(a, i, r);
    md_vector_cross(a->angular_velocity, r, rigid);
    for (int k = 0; k < 3; k++) PORT_AT(a->atoms.v, i, k) -= (MdVelocity)rigid[k];
}
