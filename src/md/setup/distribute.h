/* Gives atoms that were read or copied to the ranks whose subdomains hold them. */
#ifndef MD_SETUP_DISTRIBUTE_H
#define MD_SETUP_DISTRIBUTE_H

#include "md/domain/balance.h"

/* Call this after atoms were added, however far outside the box. It wraps them into the box, sends
 * them to their ranks, drops those whose id is 0, and updates atoms.total. Collective. */
MUST_USE Status md_distribute_atoms(MdSystem *system);

/* The same, and it also applies a rule for balancing. Collective. */
MUST_USE Status md_distribute_balanced(MdSystem *system, MdBalance *balance,
                                       const MdBalanceRule *rule);

#endif
