/* The pairs of atoms that `neigh_modify exclude` keeps out of all neighbor lists. */
#ifndef MD_DOMAIN_EXCLUSIONS_H
#define MD_DOMAIN_EXCLUSIONS_H

#include "md/domain/groups.h"

/* Here the group `all` has the bit after those of the others. A zeroed table excludes nothing. */
typedef struct {
    uint64_t types[MD_MAX_TYPES];       /* for each type, a bit for each that it ignores */
    uint32_t groups[MD_GROUP_BITS + 1]; /* likewise, for each group's bit */
} MdExclusions;

PORT_INLINE uint32_t md_exclusion_bit(MdGroup group) {
    return group == MD_ALL ? 1U << MD_GROUP_BITS : group;
}

static inline void md_exclusions_add_types(MdExclusions *rules, int one, int other) {
    rules->types[one] |= (uint64_t)1 << other;
    rules->types[other] |= (uint64_t)1 << one;
}

static inline void md_exclusions_add_groups(MdExclusions *rules, MdGroup one, MdGroup other) {
    rules->groups[__builtin_ctz(md_exclusion_bit(one))] |= md_exclusion_bit(other);
    rules->groups[__builtin_ctz(md_exclusion_bit(other))] |= md_exclusion_bit(one);
}

PORT_INLINE bool md_exclusions_have_types(const MdExclusions *rules, int one, int other) {
    return rules->types[one] >> other & 1;
}

/* A bit for each type, or each group, that some rule names. */
static inline uint64_t md_exclusions_types_named(const MdExclusions *rules) {
    uint64_t named = 0;
    for (int type = 0; type < MD_MAX_TYPES; type++) named |= rules->types[type];
    return named;
}

static inline uint32_t md_exclusions_groups_named(const MdExclusions *rules) {
    uint32_t named = 0;
    for (int bit = 0; bit <= MD_GROUP_BITS; bit++) named |= rules->groups[bit];
    return named;
}

#endif
