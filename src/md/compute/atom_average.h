/* The means over time of some values of each atom. They and the sums under way travel with the
 * atom.
 */
#ifndef MD_COMPUTE_ATOM_AVERAGE_H
#define MD_COMPUTE_ATOM_AVERAGE_H

#include "md/domain/system.h"

typedef struct {
    MdProperty *property; /* the `count` means, and then as many sums, unless `samples` is 1 */
    int count;
    int64_t samples; /* in a mean */
    MdGroup group;   /* the other atoms get 0 */
} MdAtomAverage;

/* Makes the property, once the other members are set. Remove it with md_atoms_remove_property. */
MUST_USE Status md_atom_average_create(MdAtomAverage *average, MdSystem *system);

/* Adds a sample of one of the values. The last sample of a mean replaces the mean before. */
void md_atom_average_add(const MdAtomAverage *average, MdSystem *system, int index,
                         PortDoubles values, bool is_first, bool is_last);

#endif
