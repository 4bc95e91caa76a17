/* What the open faces of the box do at a rebuild. A shrink-wrapped face moves to just beyond the
 * outermost atom, and an atom that has passed a fixed face leaves the system. Between rebuilds,
 * atoms may lie beyond either kind. Both functions are collective, and do nothing in a periodic
 * box.
 */
#ifndef MD_DOMAIN_FACES_H
#define MD_DOMAIN_FACES_H

#include "md/domain/system.h"

/* Moves the shrink-wrapped faces, and deals with the atoms beyond fixed ones as system->lost_rule
 * says. The rows of those that it drops stay behind as atoms.departed. The atoms must then migrate.
 */
MUST_USE Status md_faces_update(MdSystem *system);

/* Only moves the shrink-wrapped faces, between runs. The atoms must then migrate. */
MUST_USE Status md_faces_shrink_wrap(MdSystem *system);

/* The lowest id of an atom beyond a fixed face, or 0 if there is none. */
int64_t md_faces_find_escaped(MdSystem *system);

#endif
