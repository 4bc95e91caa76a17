/* Energy minimisation by conjugate gradients (Nocedal and Wright, Numerical Optimization, chapters
 * 3 and 5). Each iteration searches along a direction h in the space of all coordinates:
 *
 *     h <- f + beta h,   beta = f . (f - g) / (g . g)   (Polak and Ribiere)
 *
 * where f is the force, and g the force one iteration earlier. Energies, forces and lengths are in
 * the script's units. Velocities and the box stay as they are. All functions are collective. */
#ifndef MD_MINIMIZE_MINIMIZE_H
#define MD_MINIMIZE_MINIMIZE_H

#include "md/step/simulation.h"

/* Sums and maxima over the atoms. g is the force at the start of the line. */
typedef struct {
    double f_f, f_g, f_h;
    double largest_atom; /* of f . f */
    double largest_f, largest_h;
} MdSearchSums;

typedef struct {
    double alpha, energy;
    MdSearchSums sums;
} MdSearchPoint;

/* The state of the line search. */
typedef struct {
    MdSimulation *simulation;
    MdProperty *direction, *start_force; /* h and g */
    MdTally tally;
    MdSearchPoint here; /* where the atoms are */
    double last_gain;   /* alpha f . h of the last search; it sets the next first trial */
    int64_t evaluations;
} MdSearch;

/* Which norm of the forces is compared with the tolerance. */
typedef enum { MD_NORM_TWO, MD_NORM_LARGEST_ATOM, MD_NORM_LARGEST_COMPONENT } MdForceNorm;

typedef struct {
    double energy_tolerance; /* relative */
    double force_tolerance;
    MdForceNorm norm;
    int64_t most_iterations, most_evaluations;
    double max_move; /* of any coordinate in one iteration */
    bool steepest;   /* follow the forces, without conjugating */
    MdTally tally;   /* what each force evaluation tallies; at least the scalars */
} MdMinimizeSettings;

/* Read these freely. */
typedef struct {
    MdMinimizeSettings settings;
    const char *stop; /* the criterion that was met, as LAMMPS words it; NULL until then */
    int64_t iterations;
    MdSearchPoint first;
    double previous_energy, previous_square; /* the energy and f . f before the last iteration */
    MdSearch search;
} MdMinimizer;

/* After md_run_setup_forces. Destroy the minimiser even if this fails. */
MUST_USE Status md_minimizer_create(MdMinimizer *minimizer, MdSimulation *simulation,
                                    const MdMinimizeSettings *settings);
void md_minimizer_destroy(MdMinimizer *minimizer, MdSystem *system);

/* One line search, which counts as a time step and leaves the forces tallied. */
MUST_USE Status md_minimizer_iterate(MdMinimizer *minimizer, MdSystem *system);

#endif
