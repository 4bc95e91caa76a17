/* The files of the three-body styles, which have an entry for each triplet of elements. */
#ifndef FORMATS_POTENTIAL_TRIPLETS_H
#define FORMATS_POTENTIAL_TRIPLETS_H

#include "formats/potential/file.h"
#include "md/force/three_body.h"

/* Gives each atom type the element that `elements` names, or none for a NULL, and the pair style
 * their entries. Collective; the status is agreed. */
MUST_USE Status format_triplets_assign(MdSystem *system, MdThreeBody *pair, const char *name,
                                       char *const *elements, const char *input);

#endif
