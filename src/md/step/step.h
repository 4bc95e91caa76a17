/* The two ways to take time steps, which give the same bits. Both leave the positions, velocities
 * and forces at the last step. That step tallies `tally`, and with `rebuild` it rebuilds the
 * neighbor lists whatever their schedule says. Both are collective. */
#ifndef MD_STEP_STEP_H
#define MD_STEP_STEP_H

#include "md/step/simulation.h"

/* One step, as the textbook has it. It runs every engine and every combination of fixes. */
MUST_USE Status md_verlet_step(MdSimulation *simulation, MdTally tally, bool rebuild);

/* All the steps up to `last`, with fewer passes over the atoms and fewer waits for the device. The
 * engine must have an epilogue. A fix whose end_of_step waits for the device
 * (MD_WAITING_FIXES) must not be due before the last step. */
MUST_USE Status md_fused_steps(MdSimulation *simulation, int64_t last, MdTally tally, bool rebuild);

#endif
