/* The generator of Marsaglia, Zaman and Tsang (Stat. Probab. Lett. 9, 35, 1990), which LAMMPS's
 * formulas use. It takes a sequence with steps of constant size from a lagged Fibonacci sequence,
 * both modulo 1. Its numbers have 24 bits, so all its arithmetic is exact. */
#ifndef MD_MATH_MARSAGLIA_H
#define MD_MATH_MARSAGLIA_H

#include <stdbool.h>

enum { MD_MARSAGLIA_LAG = 97, MD_MARSAGLIA_MAX_SEED = 900000000 };

typedef struct {
    bool is_seeded;
    double ring[MD_MARSAGLIA_LAG];
    int oldest; /* in the ring, which is filled downwards */
    double offset;
    bool has_spare; /* normal numbers come in pairs */
    double spare;
} MdMarsaglia;

/* The seed is from 1 to MD_MARSAGLIA_MAX_SEED. */
MdMarsaglia md_marsaglia_create(int seed);

/* A number in [0, 1), and one with a mean of 0 and a variance of 1. */
double md_marsaglia_uniform(MdMarsaglia *generator);
double md_marsaglia_normal(MdMarsaglia *generator);

#endif
