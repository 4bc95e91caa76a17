#include "md/compute/digest.h"

#include "portability/kernel.h"

typedef struct {
    MdPositions x;
    MdVelocities v;
    PortLongs id;
    MdImages image;
} MdDigestArgs;

/* The sum of the atoms' hashes, modulo 2^64. */
PORT_DECLARE_REDUCE(md_digest_atoms, MdDigestArgs, uint64_t);

#ifdef PORT_TARGET

PORT_INLINE uint64_t no_atoms(void) {
    return 0;
}

PORT_INLINE void add_hashes(uint64_t *sum, const uint64_t *other) {
    *sum += *other;
}

PORT_REDUCE(md_digest_atoms, no_atoms, add_hashes, i, a, sum) {
    uint64_t hash = md_digest_mix((uint64_t)PORT_AT(a->id, i));
    hash = md_digest_mix(hash ^ (uint64_t)MD_TYPE_OF(a->x, i));
    /* Adding 0 makes -0 into 0. Which of the two a resting atom has can depend on its block. */
    for (int k = 0; k < 3; k++) {
        hash = md_digest_mix(hash ^ md_digest_bits((double)PORT_AT(a->x, i, k) + 0.0));
        hash = md_digest_mix(hash ^ md_digest_bits((double)PORT_AT(a->v, i, k) + 0.0));
        hash = md_digest_mix(hash ^ (uint32_t)PORT_AT(a->image, i, k));
    }
    *sum += hash;
}

#else

uint64_t md_digest(MdSystem *system) {
    const MdAtoms *atoms = &system->atoms;
    const MdDigestArgs args = {atoms->x, atoms->v, atoms->id, atoms->image};
    return comm_wrapping_sum(system->comm, md_digest_atoms(system->exec, atoms->count, &args));
}

#endif
