/* A selection marks some of the atoms, for a command to change. It is valid until the atoms are
 * next sorted, sent or created. */
#ifndef MD_SETUP_SELECTION_H
#define MD_SETUP_SELECTION_H

#include "md/compute/group_sums.h"

typedef struct {
    MdSystem *system;
    PortInts marks; /* 1 or 0 for each atom of this rank */
} MdSelection;

/* Every stride-th number from `first` up to `last`. */
typedef struct {
    int64_t first, last, stride;
} MdSequence;

/* The atoms of a subset whose id, or whose type counted from 1, is in a sequence. */
typedef struct {
    MdSubset subset;
    MdSequence sequence;
    bool by_type;
    PortDoubles test; /* if it has data, the atom's value there must not be 0 either */
} MdCriterion;

static inline MdCriterion md_criterion_of(MdSubset subset) {
    const MdCriterion criterion = {subset, {1, INT64_MAX, 1}, false, {{0}}};
    return criterion;
}

/* What becomes of the atoms that meet a criterion: they join the selection, they alone may stay in
 * it, or they leave it. */
typedef enum { MD_SELECT_ALSO, MD_SELECT_ONLY, MD_SELECT_NOT } MdSelectMode;

/* It starts empty. */
MdSelection md_selection_create(MdSystem *system);
void md_selection_destroy(MdSelection *selection);
MdSelection md_selection_copy(const MdSelection *selection);

void md_select(MdSelection *selection, MdSelectMode mode, MdCriterion criterion);

/* Keeps each atom with this probability. Its draw depends on the seed and its position. */
void md_select_by_chance(MdSelection *selection, double probability, uint32_t seed);

/* Keeps exactly so many atoms, at random. The choice depends on the seed and the ids. Collective.
 */
void md_select_exactly(MdSelection *selection, int64_t count, uint32_t seed);

/* On all ranks. Collective. */
int64_t md_selection_count(const MdSelection *selection);

#endif
