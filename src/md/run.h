/* The time loop. Collective. */
#ifndef MD_RUN_H
#define MD_RUN_H

#include "md/engine.h"

/* Starts a run of `steps` steps in which no fix acts, such as a minimisation. Checks that the
 * system is complete, rebuilds, computes the pair forces, and zeroes the timer and the counts. */
MUST_USE Status md_run_setup_forces(MdSystem *system, int64_t steps, MdTally tally);

/* Starts a run of dynamics: does the same, and then sets up the fixes, which may add forces. */
MUST_USE Status md_run_setup(MdSystem *system, int64_t steps, MdTally tally);

/* In place of md_run_setup, where nothing has changed since the last run: keeps its lists, forces
 * and fixes as they are. */
void md_run_resume(MdSystem *system, int64_t steps);

/* Takes `steps` steps and leaves positions, velocities and forces at the last of them, with the
 * tally asked for. How a run is cut into calls changes no bit of its result. `rebuild` makes the
 * last step rebuild whatever the schedule says, as a step that writes a restart does. */
MUST_USE Status md_run_advance(MdSystem *system, int64_t steps, MdTally tally, bool rebuild);

/* Computes the forces after something other than a step has moved the atoms, as a minimiser does.
 * Rebuilds first if any atom has moved half the skin. Fixes play no part. */
MUST_USE Status md_run_evaluate(MdSystem *system, MdTally tally);

/* Tallies the present step again, more fully. The forces stay as they are. */
void md_run_retally(MdSystem *system, MdTally tally);

/* Computes the forces as the set-up of a new run would. A step takes its friction from the
 * velocities at the half step, which are gone by its end. So a run that is to go on exactly as one
 * resumed from its restart file calls this after writing the file. */
void md_run_renew_forces(MdSystem *system);

#endif
