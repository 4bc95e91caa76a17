/* The sums over the atoms from which a minimisation decides. */
#ifndef MD_MINIMIZE_SUMS_H
#define MD_MINIMIZE_SUMS_H

#include "md/minimize/method.h"

/* Leaves this rank's part of the fixes' energy in the state, for the sums below. */
void md_round_collect_fix_energy(MdSimulation *simulation, MdMinimizerState *state);

/* The sums of all ranks. The maxima may be only this rank's, unless `norm` needs them. Collective.
 */
MdDescentSums md_round_sum(MdSystem *system, const MdRoundArgs *args, MdForceNorm norm);

/* For a lone rank: leaves the sums in the state, and does not wait. */
void md_round_sum_on_device(MdSystem *system, const MdRoundArgs *args);

#endif
