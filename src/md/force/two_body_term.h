/* What a two-body pair style is written against. Its file, md/pair/NAME.pair.c, includes this
 * header, defines pair_term, and ends with MD_TWO_BODY_STYLE. The frame then gives it any number of
 * types, the cutoff and the shift, energies and virials, every precision and every back end. */
#ifndef MD_FORCE_TWO_BODY_TERM_H
#define MD_FORCE_TWO_BODY_TERM_H

#include "md/force/pack.h"
#include "md/force/portable.h"

/* A style that is as simple as Lennard-Jones may define this before the include, which saves the
 * square root and two more operations for each pair. Its coefficients must be energies and lengths,
 * of which the first two are about the depth of the well and the size of an atom. Its term must use
 * only inverse_r2, be 0 where that is 0, and be proportional to parameter[0]. */
#ifdef MD_TWO_BODY_POLYNOMIAL
enum { COSTLY = 0 };
#else
enum { COSTLY = 1 };
#endif

/* The distance of each pair of a pack. */
typedef struct {
    Pack r, inverse_r, inverse_r2;
} Distance;

typedef struct {
    Pack force_over_r; /* -(dU/dr) / r, which is positive where the pair repels */
    Pack energy;       /* U, without any shift */
} PairTerm;

/* `parameter` holds the coefficients in their order, or what the style's `derive` made of them.
 * Packs take + - * / as numbers do, and pack.h has their other functions. The frame applies the
 * cutoff. */
PORT_KERNEL_INLINE PairTerm pair_term(Distance distance, const Pack parameter[]);

/* `id` names the style in md/pair/styles.c, and `name` in scripts. The rest are the members of an
 * MdTwoBodyStyle, by name. */
#define MD_TWO_BODY_STYLE(id, name, ...)                        \
    MD_DECLARE_TRAVERSAL(md_##id##_force, MdTwoBodyArgs);       \
    MD_DECLARE_TRAVERSAL(md_##id##_force_tally, MdTwoBodyArgs); \
    MD_DECLARE_TRAVERSAL(md_##id##_between, MdTwoBodyArgs);     \
    PORT_DECLARE_FOR(md_##id##_portable_full, MdVerletForce);   \
    PORT_DECLARE_FOR(md_##id##_portable_half, MdVerletForce);   \
    PORT_DECLARE_FOR(md_##id##_portable_tally, MdVerletForce);  \
    MD_TWO_BODY_DEFINE(id, name, __VA_ARGS__)

#if defined(MD_PAIR_PLAIN)
/* The compiler leaves out what the term does not use. */
PORT_KERNEL_INLINE Distance distance_of(Pack r2) {
    Distance distance;
    pack_root(r2, &distance.r, &distance.inverse_r);
    distance.inverse_r2 = COSTLY ? distance.inverse_r * distance.inverse_r : 1 / r2;
    return distance;
}

#include "md/force/portable_kernels.h"
#elif defined(PORT_TARGET)
#include "md/force/two_body_kernels.h"
#else

static double pair_energy(const double *parameter, double r2) {
    return pair_term((Distance){sqrt(r2), 1 / sqrt(r2), 1 / r2}, parameter).energy;
}

#define MD_TWO_BODY_DEFINE(id, style_name, ...)                                                \
    static const MdVerletKernels portable = {md_##id##_portable_full, md_##id##_portable_half, \
                                             md_##id##_portable_tally};                        \
    static const MdTwoBodyStyle two_body = {.portable = &portable,                             \
                                            .is_costly = COSTLY,                               \
                                            .energy = pair_energy,                             \
                                            .force = md_##id##_force,                          \
                                            .force_tally = md_##id##_force_tally,              \
                                            .between = md_##id##_between,                      \
                                            __VA_ARGS__};                                      \
    const MdPairStyle md_pair_##id = {                                                         \
        .syntax = {style_name, sizeof(MdTwoBody), .arguments = md_two_body_arguments},         \
        .family = (style_name),                                                                \
        .input = MD_FROM_COEFFICIENTS,                                                         \
        .two_body = &two_body,                                                                 \
        .prepare = md_two_body_prepare,                                                        \
        .compute = md_two_body_compute,                                                        \
        .release = md_two_body_release};

#endif

#endif
