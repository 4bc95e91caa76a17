/* Conjugate gradients (Nocedal and Wright, Numerical Optimization, chapter 5). Each iteration
 * searches along a direction h in the space of all coordinates:
 *
 *     h <- f + beta h,   beta = f . (f - g) / (g . g)   (Polak and Ribiere)
 *
 * where f is the force, and g the force one iteration earlier. Energies, forces and lengths are in
 * the script's units. This file makes the decisions, on the host or in a kernel, from a few sums
 * over the atoms. minimize.c moves the atoms and takes the sums. */
#ifndef MD_MINIMIZE_DESCENT_H
#define MD_MINIMIZE_DESCENT_H

#include "md/domain/system.h"
#include "md/minimize/line_search.h"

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

typedef enum {
    MD_STOP_NOT_YET,
    MD_STOP_NO_FORCE,
    MD_STOP_FORCE_TOLERANCE,
    MD_STOP_NO_MOVE,
    MD_STOP_ENERGY_TOLERANCE,
    MD_STOP_ITERATIONS,
    MD_STOP_EVALUATIONS,
    MD_STOP_NOT_FINITE
} MdStop;

/* Sums and maxima over the atoms. */
typedef struct {
    double energy, f_f, f_g, f_h;
    double check;        /* finite only if the virial and all the forces are */
    double largest_atom; /* of f . f */
    double largest_f;
} MdDescentSums;

typedef struct {
    MdMinimizeSettings settings;
    MdStop stop;
    int64_t iterations, evaluations; /* that are complete */
    MdDescentSums here;
    double unweighted_f_f;       /* what the two-norm has besides here.f_f: see strain.h */
    double previous_energy, g_g; /* the energy and f . f before the latest iteration */
    double beta;                 /* of the present line */
    MdLineSearch line;
} MdDescent;

/* If so, h must become f + beta h, and g must become f, before the atoms move. */
PORT_INLINE bool md_descent_turns(const MdDescent *descent) {
    return descent->line.trials == 0;
}

PORT_INLINE void md_descent_start_line(MdDescent *descent, double beta) {
    const MdDescentSums *here = &descent->here;
    descent->beta = beta;
    md_line_start(&descent->line, here->energy, here->f_f + (beta > 0 ? beta * here->f_h : 0));
}

/* Returns beta, or 0 to restart along the forces where the new direction would lead uphill. */
PORT_INLINE double md_descent_polak_ribiere(const MdDescent *descent) {
    if (descent->settings.steepest || descent->iterations == 0) return 0;
    const MdDescentSums *here = &descent->here;
    const double beta = (here->f_f - here->f_g) / descent->g_g;
    return beta > 0 && here->f_f + beta * here->f_h > here->f_f / 100 ? beta : 0;
}

PORT_INLINE double md_descent_two_norm(const MdDescent *descent) {
    return sqrt(descent->here.f_f + descent->unweighted_f_f);
}

PORT_INLINE double md_descent_force_norm(const MdDescent *descent) {
    const MdForceNorm norm = descent->settings.norm;
    if (norm == MD_NORM_LARGEST_COMPONENT) return descent->here.largest_f;
    return norm == MD_NORM_TWO ? md_descent_two_norm(descent) : sqrt(descent->here.largest_atom);
}

PORT_INLINE bool md_descent_has_settled(const MdDescent *descent) {
    const double now = descent->here.energy, before = descent->previous_energy;
    const double size = (fabs(now) + fabs(before)) / 2;
    return fabs(now - before) < descent->settings.energy_tolerance * size;
}

PORT_INLINE MdStop md_descent_criterion_met(const MdDescent *descent, bool has_started) {
    const MdMinimizeSettings *settings = &descent->settings;
    if (descent->here.f_f == 0) return MD_STOP_NO_FORCE;
    if (md_descent_force_norm(descent) < settings->force_tolerance) return MD_STOP_FORCE_TOLERANCE;
    if (has_started && descent->line.here.alpha == 0) return MD_STOP_NO_MOVE;
    if (has_started && md_descent_has_settled(descent)) return MD_STOP_ENERGY_TOLERANCE;
    if (descent->iterations >= settings->most_iterations) return MD_STOP_ITERATIONS;
    if (descent->evaluations >= settings->most_evaluations) return MD_STOP_EVALUATIONS;
    return MD_STOP_NOT_YET;
}

/* Starts an iteration from `here`, unless a criterion is met. */
PORT_INLINE void md_descent_start_iteration(MdDescent *descent) {
    descent->stop = md_descent_criterion_met(descent, descent->iterations > 0);
    if (descent->stop) return;
    md_descent_start_line(descent, md_descent_polak_ribiere(descent));
    descent->previous_energy = descent->here.energy;
    descent->g_g = descent->here.f_f;
}

/* Starts the iteration over, now that the energy is another function and has given these sums. */
PORT_INLINE void md_descent_start_over(MdDescent *descent, MdDescentSums here) {
    const bool stays_down = here.f_f + descent->beta * here.f_h > here.f_f / 100;
    const double beta = !descent->stop && stays_down ? descent->beta : 0;
    descent->previous_energy += here.energy - descent->here.energy;
    descent->here = here;
    descent->stop = md_descent_criterion_met(descent, false);
    if (descent->stop) return;
    md_descent_start_line(descent, beta);
    descent->previous_energy = here.energy;
    descent->g_g = here.f_f;
}

/* Takes what was found at the line's trial, and chooses the next trial, the next line or a stop. */
PORT_INLINE void md_descent_visit(MdDescent *descent, MdDescentSums here) {
    descent->here = here;
    descent->evaluations++;
    if (!isfinite(here.energy + here.check)) {
        descent->stop = MD_STOP_NOT_FINITE;
        return;
    }
    if (!md_line_visit(&descent->line, here.energy, here.f_h)) return;
    if (descent->line.here.alpha == 0 && descent->beta > 0) {
        md_descent_start_line(descent, 0); /* the forces themselves may still lead down */
        return;
    }
    descent->iterations++;
    md_descent_start_iteration(descent);
}

#endif
