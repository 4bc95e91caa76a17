/* A fingerprint of the atoms' state, for comparing runs bit for bit. */
#ifndef MD_COMPUTE_DIGEST_H
#define MD_COMPUTE_DIGEST_H

#include "md/domain/system.h"

/* Covers every bit of each atom's id, type, position, velocity and image flags, and depends neither
 * on the atoms' order nor on the ranks that own them. The same on every rank. Collective. */
uint64_t md_digest(MdSystem *system);

/* One step of SplitMix64 (Steele, Lea and Flood, OOPSLA 2014). It is one-to-one, so a change to one
 * word always shows. Recorded digests and restart files depend on it. */
PORT_INLINE uint64_t md_digest_mix(uint64_t word) {
    word += 0x9E3779B97F4A7C15U;
    word = (word ^ word >> 30) * 0xBF58476D1CE4E5B9U;
    word = (word ^ word >> 27) * 0x94D049BB133111EBU;
    return word ^ word >> 31;
}

static inline uint64_t md_digest_text(uint64_t hash, const char *text) {
    while (*text) hash = md_digest_mix(hash) + (uint8_t)*text++;
    return md_digest_mix(hash);
}

PORT_INLINE uint64_t md_digest_bits(double value) {
    uint64_t bits = 0;
    __builtin_memcpy(&bits, &value, sizeof bits);
    return bits;
}

#endif
