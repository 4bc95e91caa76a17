/* Where the unwrapped atoms were, or how they moved, when a fix or a compute was defined. */
#ifndef MD_COMPUTE_ORIGINS_H
#define MD_COMPUTE_ORIGINS_H

#include "md/domain/system.h"

/* Marks the present positions in a new property, unless a restart file has held the origins of a
 * `kind` (fix or compute) of this ID and style. */
MUST_USE Status md_origins_mark(MdSystem *system, const char *kind, const char *id,
                                const char *style, MdProperty **origins);

/* The same for the velocities. */
MUST_USE Status md_origins_mark_velocities(MdSystem *system, const char *kind, const char *id,
                                           const char *style, MdProperty **origins);

/* Marks the atoms that were just created, for each fix and compute that has origins. */
void md_origins_extend(MdSystem *system, int64_t old_total, int64_t old_highest_id);

/* Fails if some atoms have none, such as the copies of `replicate`. */
MUST_USE Status md_origins_check(const MdSystem *system, const MdProperty *origins);

#endif
