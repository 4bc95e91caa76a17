/* Random numbers, with the same bits on the host and in kernels. */
#ifndef MD_MATH_RANDOM_H
#define MD_MATH_RANDOM_H

#include "portability/target.h"

#include <stddef.h>
#include <stdint.h>

/* The generator of Park and Miller (Commun. ACM 31, 1192), s <- 16807 s mod (2^31 - 1), makes the
 * starting states of LAMMPS and miniMD. A state, and so a seed, lies in [1, 2^31 - 1). */
enum { MD_PARK_MILLER_MODULUS = 2147483647, MD_PARK_MILLER_FACTOR = 16807 };

PORT_INLINE uint32_t md_park_miller_product(uint32_t a, uint32_t b) {
    return (uint32_t)((uint64_t)a * b % MD_PARK_MILLER_MODULUS);
}

/* Advances the state, and returns a number in (0, 1). */
PORT_INLINE double md_park_miller_draw(uint32_t *state) {
    *state = md_park_miller_product(*state, MD_PARK_MILLER_FACTOR);
    return *state * (1.0 / 2147483647);
}

/* The state after so many draws, in logarithmic time. */
PORT_INLINE uint32_t md_park_miller_skip(uint32_t state, int64_t draws) {
    for (uint32_t power = MD_PARK_MILLER_FACTOR; draws > 0; draws >>= 1) {
        if (draws & 1) state = md_park_miller_product(state, power);
        power = md_park_miller_product(power, power);
    }
    return state;
}

/* Feeds the low bytes of a word, as signed numbers, to Jenkins's one-at-a-time hash. */
PORT_INLINE uint32_t md_jenkins_add(uint32_t hash, uint64_t word, int bytes) {
    for (int k = 0; k < bytes; k++, word >>= 8) {
        hash += (uint32_t)(int8_t)word;
        hash += hash << 10;
        hash ^= hash >> 6;
    }
    return hash;
}

/* Seeds a stream from a hash of every bit of a position, as `velocity ... loop geom` does. */
PORT_INLINE uint32_t md_park_miller_at(uint32_t seed, const double position[3]) {
    uint32_t hash = md_jenkins_add(0, seed, 4);
    for (int k = 0; k < 3; k++) {
        uint64_t bits = 0;
        __builtin_memcpy(&bits, &position[k], sizeof bits);
        hash = md_jenkins_add(hash, bits, 8);
    }
    hash += hash << 3;
    hash ^= hash >> 11;
    hash += hash << 15;
    hash &= (1U << 27) - 1;
    return md_park_miller_skip(hash ? hash : 1, 5);
}

/* 128 random bits. */
typedef struct {
    uint32_t word[4];
} MdRandomBits;

/* Philox4x32-10 (Salmon, Moraes, Dror and Shaw, SC11) has no state: the bits are a function of the
 * seed, the atom's id and the step, so they do not depend on which rank or thread asks. */
PORT_INLINE MdRandomBits md_random_bits(uint64_t seed, int64_t atom, int64_t step) {
    uint32_t key0 = (uint32_t)seed, key1 = (uint32_t)(seed >> 32);
    uint32_t w0 = (uint32_t)atom, w1 = (uint32_t)((uint64_t)atom >> 32);
    uint32_t w2 = (uint32_t)step, w3 = (uint32_t)((uint64_t)step >> 32);
    PORT_UNROLL
    for (int pass = 0; pass < 10; pass++) {
        const uint64_t first = (uint64_t)0xD2511F53U * w0, second = (uint64_t)0xCD9E8D57U * w2;
        w0 = (uint32_t)(second >> 32) ^ w1 ^ key0;
        w1 = (uint32_t)second;
        w2 = (uint32_t)(first >> 32) ^ w3 ^ key1;
        w3 = (uint32_t)first;
        key0 += 0x9E3779B9U;
        key1 += 0xBB67AE85U;
    }
    const MdRandomBits bits = {{w0, w1, w2, w3}};
    return bits;
}

/* One word of those bits as a number in (0, 1), symmetric about 1/2. */
PORT_INLINE double md_random_uniform(uint32_t word) {
    return (word + 0.5) * 0x1p-32;
}

#endif
