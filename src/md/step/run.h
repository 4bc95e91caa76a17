/* A run: its set-up, and its loop over the time steps. All of these functions are collective. */
#ifndef MD_STEP_RUN_H
#define MD_STEP_RUN_H

#include "md/step/simulation.h"

/* Starts a run of `steps` steps without setting up its fixes, as for a minimisation. Checks that
 * the simulation is complete, builds the neighbor lists, and computes the pair forces. */
MUST_USE Status md_run_setup_forces(MdSimulation *simulation, int64_t steps, MdTally tally);

/* After that, computes the forces for positions that have since been changed a little. It keeps the
 * lists for as long as they hold every pair. */
MUST_USE Status md_run_follow_atoms(MdSimulation *simulation, MdTally tally);

/* Starts a run of dynamics: does the same, and then sets up the fixes, which may add forces. */
MUST_USE Status md_run_setup(MdSimulation *simulation, int64_t steps, MdTally tally);

/* Takes the place of md_run_setup where nothing has changed since the last run. It keeps that run's
 * lists, forces and fixes, and zeroes only the timer and the counts of rebuilds. */
void md_run_resume(MdSimulation *simulation, int64_t steps);

/* Takes `steps` steps. The last of them tallies `tally`, and with `rebuild` it rebuilds the
 * neighbor lists whatever their schedule says. The others call the simulation's observer. How a run
 * is cut into calls changes no bit of its result. */
MUST_USE Status md_run_advance(MdSimulation *simulation, int64_t steps, MdTally tally,
                               bool rebuild);

/* Makes sure that the present forces have this tally, and leaves the forces as they are. If there
 * are none, it fails with a message that names `user`. */
MUST_USE Status md_run_require_tally(MdSimulation *simulation, MdTally tally, const char *user);

/* Makes a run go on exactly as one that resumes from this step's restart file. The set-up of that
 * run takes the friction from the present velocities, not from those at the half step, and its
 * thermostat measures the kinetic energy again if another fix has changed it. */
MUST_USE Status md_run_renew(MdSimulation *simulation);

#endif
