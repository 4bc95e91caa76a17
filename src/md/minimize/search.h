/* The minimiser's line search. Along x + alpha h, it looks for an alpha that meets the strong Wolfe
 * conditions (Nocedal and Wright, Numerical Optimization, section 3.1):
 *
 *     E(alpha) <= E(0) - c1 alpha f(0) . h,   |f(alpha) . h| <= c2 f(0) . h
 *
 * Atoms move by increments, so a rebuild may wrap and reorder them at any point. Collective. */
#ifndef MD_MINIMIZE_SEARCH_H
#define MD_MINIMIZE_SEARCH_H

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

typedef struct {
    MdSimulation *simulation;
    MdProperty *direction, *start_force; /* h and g */
    MdTally tally;
    MdSearchPoint here; /* where the atoms are */
    double last_gain;   /* alpha f . h of the last search; it sets the next first trial */
    int64_t evaluations;
} MdSearch;

/* Needs tallied forces. Destroy the search even if this fails. */
MUST_USE Status md_search_create(MdSearch *search, MdSimulation *simulation, MdTally tally);
void md_search_destroy(MdSearch *search, MdSystem *system);

/* Starts a new line from here, along f + beta h. */
void md_search_turn(MdSearch *search, MdSystem *system, double beta);

/* Goes down a line on which f . h is positive, moving no coordinate further than `max_move`.
 * here.alpha ends as 0 if no point was lower. */
MUST_USE Status md_search_descend(MdSearch *search, MdSystem *system, double max_move);

#endif
