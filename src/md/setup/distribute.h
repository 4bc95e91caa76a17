/* Gives atoms that were read or copied to the ranks whose subdomains hold them. */
#ifndef MD_SETUP_DISTRIBUTE_H
#define MD_SETUP_DISTRIBUTE_H

#include "md/domain/balance.h"

/* Call this after atoms were added, however far outside the box. It wraps them into the box, sends
 * them to their ranks, drops those whose id is 0, and updates atoms.total. Atoms beyond an
 * open face stay there. Collective. */
MUST_USE Status md_distribute_atoms(MdSystem *system);

/* The same, once the shrink-wrapped faces have moved to the atoms. */
MUST_USE Status md_distribute_shrink_wrapped(MdSystem *system);

/* The same as the first, and it also applies a rule for balancing. Collective. */
MUST_USE Status md_distribute_balanced(MdSystem *system, MdBalance *balance,
                                       const MdBalanceRule *rule);

/* Lets the open faces act as at a rebuild, so that a file's box holds all its atoms. Unless that
 * drops an atom, the atoms keep their ranks and their forces. Collective. */
MUST_USE Status md_distribute_before_saving(MdSystem *system);

#endif
