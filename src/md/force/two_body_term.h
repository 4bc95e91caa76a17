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

/* A style whose pair_style command takes an inner cutoff before the outer defines this too. */
#ifdef MD_TWO_BODY_INNER_CUTOFF
#define MD_TWO_BODY_ARGUMENTS md_two_body_arguments_with_inner
enum { HAS_INNER_CUTOFF = 1 };
#else
#define MD_TWO_BODY_ARGUMENTS md_two_body_arguments
enum { HAS_INNER_CUTOFF = 0 };
#endif

/* The distance of each pair of a pack. */
typedef struct {
    Pack r, inverse_r, inverse_r2, r2;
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
#define MD_TWO_BODY_STYLE(id, name, ...) \
    MD_TWO_BODY_DECLARE(id);             \
    MD_TWO_BODY_DEFINE(id, name, __VA_ARGS__)

#if defined(MD_PAIR_PLAIN)
/* The compiler leaves out what the term does not use. */
PORT_KERNEL_INLINE Distance distance_of(Pack r2) {
    Distance distance;
    distance.r2 = r2;
    pack_root(r2, &distance.r, &distance.inverse_r);
    distance.inverse_r2 = COSTLY ? distance.inverse_r * distance.inverse_r : 1 / r2;
    return distance;
}

#include "md/force/portable_kernels.h"
#elif defined(PORT_TARGET)
#include "md/force/two_body_kernels.h"
#else

static MdPairValue evaluate(const double *parameter, double r2) {
    const PairTerm term = pair_term((Distance){sqrt(r2), 1 / sqrt(r2), 1 / r2, r2}, parameter);
    return (MdPairValue){term.energy, term.force_over_r * sqrt(r2)};
}

#define MD_TWO_BODY_DEFINE(id, name, ...)                                     \
    static const MdVerletKernels portable = MD_TWO_BODY_PORTABLE_KERNELS(id); \
    static const MdTwoBodyStyle two_body = {                                  \
        MD_TWO_BODY_KERNELS(id), .portable = &portable,                       \
        .is_costly = COSTLY,     .has_inner_cutoff = HAS_INNER_CUTOFF,        \
        .evaluate = evaluate,    __VA_ARGS__};                                \
    const MdPairStyle md_pair_##id = MD_TWO_BODY_PAIR_STYLE(name, &two_body, MD_TWO_BODY_ARGUMENTS);

#endif

#endif
