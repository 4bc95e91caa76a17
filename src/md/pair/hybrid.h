/* pair_style hybrid gives each pair of atom types to one of several styles, its parts. Under
 * hybrid/overlay a pair may have several, whose energies add up. All parts walk the same lists. */
#ifndef MD_PAIR_HYBRID_H
#define MD_PAIR_HYBRID_H

#include "md/force/pair.h"

enum { MD_MAX_PAIR_PARTS = 8 };

typedef struct {
    MdPair pair;
    MdPair *part[MD_MAX_PAIR_PARTS];
    int count;
    MdTypeMatrix named;                       /* the pairs that pair_coeff has named */
    MdTypeMatrix assigned[MD_MAX_PAIR_PARTS]; /* of those, each part's */
    MdForces f; /* where the parts after the first leave their results */
    MdColumns tally;
} MdHybrid;

/* NULL unless the pair style is one of the two. `pair` may be NULL. */
static inline MdHybrid *md_hybrid_of(const MdPair *pair) {
    return pair && pair->style->input == MD_FROM_PARTS ? (MdHybrid *)pair : NULL;
}

/* Gives pairs of types to the part at this index, or to none if that is -1. */
void md_hybrid_assign(MdHybrid *hybrid, int index, const MdTypeMatrix *pairs);
/* Takes all its pairs from a part. Those that no other part has count as not named. */
void md_hybrid_withdraw(MdHybrid *hybrid, int index);

#endif
