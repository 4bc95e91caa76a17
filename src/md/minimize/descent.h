/* What the methods of minimisation share: their settings, the sums over the atoms from which they
 * decide, and their state. Each moves the atoms along a direction h in the space of all
 * coordinates. f is the force, and g the force one iteration earlier. Energies, forces and lengths
 * are in the script's units. */
#ifndef MD_MINIMIZE_DESCENT_H
#define MD_MINIMIZE_DESCENT_H

#include "md/domain/system.h"
#include "md/minimize/line_search.h"

/* Which norm of the forces is compared with the tolerance. */
typedef enum { MD_NORM_TWO, MD_NORM_LARGEST_ATOM, MD_NORM_LARGEST_COMPONENT } MdForceNorm;

typedef enum { MD_MINIMIZE_CG, MD_MINIMIZE_SD, MD_MINIMIZE_FIRE } MdMinimizeStyle;

typedef enum {
    MD_FIRE_EULER_IMPLICIT,
    MD_FIRE_VERLET,
    MD_FIRE_LEAPFROG,
    MD_FIRE_EULER_EXPLICIT
} MdFireIntegrator;

/* fire.c explains these. */
typedef struct {
    MdFireIntegrator integrator;
    bool steps_back, delays_at_start;
    int delay, most_uphill;   /* in iterations */
    double longest, shortest; /* time steps, as multiples of the first */
    double dt_growth, dt_shrink, first_alpha, alpha_shrink;
} MdFireSettings;

typedef struct {
    double first_dt, dt, alpha;
    double keep, steer;  /* this iteration's mix is v <- keep v + steer f */
    int64_t last_uphill; /* the latest iteration that started with f . v <= 0 */
    int64_t uphill;      /* how many in a row have done so, up to this one */
    bool is_backing;     /* this round only takes the atoms half a step back */
} MdFire;

typedef struct {
    MdMinimizeStyle style;
    double energy_tolerance; /* relative */
    double force_tolerance;
    MdForceNorm norm;
    int64_t most_iterations, most_evaluations;
    double max_move; /* of any coordinate in one iteration */
    MdTally tally;   /* what each force evaluation tallies; at least the scalars */
    MdFireSettings fire;
} MdMinimizeSettings;

typedef enum {
    MD_STOP_NOT_YET,
    MD_STOP_NO_FORCE,
    MD_STOP_FORCE_TOLERANCE,
    MD_STOP_NO_MOVE,
    MD_STOP_ENERGY_TOLERANCE,
    MD_STOP_ITERATIONS,
    MD_STOP_EVALUATIONS,
    MD_STOP_UPHILL,
    MD_STOP_NOT_FINITE
} MdStop;

/* Sums and maxima over the atoms. */
typedef struct {
    double energy, f_f, f_g, f_h, h_h;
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
    MdLineSearch line;           /* FIRE uses only its largest_h */
    MdFire fire;
} MdDescent;

/* If so, the direction must be renewed before the atoms move. */
PORT_INLINE bool md_descent_turns(const MdDescent *descent) {
    return descent->line.trials == 0;
}

PORT_INLINE bool md_descent_is_finite(const MdDescentSums *sums) {
    return isfinite(sums->energy + sums->check);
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

#endif
