/* The size of the force vector of the whole system, with its 3 N components. */
#ifndef MD_COMPUTE_FORCE_NORM_H
#define MD_COMPUTE_FORCE_NORM_H

#include "md/domain/system.h"

/* Its length, and the largest magnitude of a component. Both need stored forces. Collective. */
double md_force_norm_length(MdSystem *system);
double md_force_norm_largest(MdSystem *system);

#endif
