#include "md/minimize/minimize.h"

#include "md/compute/thermo.h"
#include "md/step/run.h"

#include <float.h>
#include <math.h>

typedef struct {
    MdPositions x;
    MdForces f;
    MdColumns direction, start_force;
    double factor; /* beta, or the change in alpha */
} MdSearchArgs;

PORT_DECLARE_FOR(md_search_conjugate, MdSearchArgs);
PORT_DECLARE_FOR(md_search_shift, MdSearchArgs);
PORT_DECLARE_REDUCE(md_search_sum, MdSearchArgs, MdSearchSums);

#ifdef PORT_TARGET

PORT_FOR(md_search_conjugate, i, a) {
    for (int k = 0; k < 3; k++) {
        const double f = (double)PORT_AT(a->f, i, k);
        PORT_AT(a->direction, i, k) = f + a->factor * PORT_AT(a->direction, i, k);
        PORT_AT(a->start_force, i, k) = f;
    }
}

PORT_FOR(md_search_shift, i, a) {
    for (int k = 0; k < 3; k++)
        PORT_AT(a->x, i, k) += (MdPosition)(a->factor * PORT_AT(a->direction, i, k));
}

PORT_INLINE MdSearchSums no_sums(void) {
    const MdSearchSums sums = {0, 0, 0, 0, 0, 0};
    return sums;
}

PORT_INLINE void join_sums(MdSearchSums *sums, const MdSearchSums *other) {
    sums->f_f += other->f_f;
    sums->f_g += other->f_g;
    sums->f_h += other->f_h;
    sums->largest_atom = fmax(sums->largest_atom, other->largest_atom);
    sums->largest_f = fmax(sums->largest_f, other->largest_f);
    sums->largest_h = fmax(sums->largest_h, other->largest_h);
}

PORT_REDUCE(md_search_sum, no_sums, join_sums, i, a, sums) {
    MdSearchSums atom = no_sums();
    for (int k = 0; k < 3; k++) {
        const double f = (double)PORT_AT(a->f, i, k), h = PORT_AT(a->direction, i, k);
        atom.f_f += f * f;
        atom.f_g += f * PORT_AT(a->start_force, i, k);
        atom.f_h += f * h;
        atom.largest_f = fmax(atom.largest_f, fabs(f));
        atom.largest_h = fmax(atom.largest_h, fabs(h));
    }
    atom.largest_atom = atom.f_f;
    join_sums(sums, &atom);
}

#else

/* --- The line search. Along x + alpha h, it looks for an alpha that meets the strong Wolfe
 * conditions (Nocedal and Wright, Numerical Optimization, section 3.1):
 *
 *     E(alpha) <= E(0) - c1 alpha f(0) . h,   |f(alpha) . h| <= c2 f(0) . h
 *
 * Atoms move by increments, so a rebuild may wrap and reorder them at any point. */

/* The constants of the Wolfe conditions, for the decrease of the energy and of the slope. */
static const double wolfe_c1 = 1e-4, wolfe_c2 = 0.1;
/* After so many trials, any point that is lower and less steep is accepted. Where the energy jumps,
 * as at an unshifted cutoff, no point may meet the second condition. */
enum { STRICT_TRIALS = 5 };

static MdSearchArgs arguments(const MdSearch *search, const MdSystem *system, double factor) {
    return (MdSearchArgs){system->atoms.x, system->atoms.f, search->direction->values,
                          search->start_force->values, factor};
}

static MdSearchSums sum_forces(const MdSearch *search, MdSystem *system) {
    const MdSearchArgs args = arguments(search, system, 0);
    const MdSearchSums own = md_search_sum(system->exec, system->atoms.count, &args);
    double sums[] = {own.f_f, own.f_g, own.f_h};
    double largest[] = {own.largest_atom, own.largest_f, own.largest_h};
    comm_reduce_doubles(system->comm, COMM_SUM, sums, 3);
    comm_reduce_doubles(system->comm, COMM_MAX, largest, 3);
    return (MdSearchSums){sums[0], sums[1], sums[2], largest[0], largest[1], largest[2]};
}

static Status measure(MdSearch *search, MdSystem *system, double alpha) {
    MdThermo thermo;
    TRY(md_thermo_measure(system, &thermo));
    search->here = (MdSearchPoint){alpha, thermo.pair_energy, sum_forces(search, system)};
    return STATUS_OK;
}

/* Starts a new line from here, along f + beta h. */
static void set_direction(MdSearch *search, MdSystem *system, double beta) {
    const MdSearchArgs args = arguments(search, system, beta);
    md_search_conjugate(system->exec, system->atoms.count, &args);
    search->here.alpha = 0;
    search->here.sums = sum_forces(search, system);
}

static Status go_to(MdSearch *search, MdSystem *system, double alpha) {
    const MdSearchArgs args = arguments(search, system, alpha - search->here.alpha);
    md_search_shift(system->exec, system->atoms.count, &args);
    TRY(md_run_evaluate(search->simulation, search->tally));
    search->evaluations++;
    return measure(search, system, alpha);
}

static bool is_mixed(const MdSystem *system) {
    return system->options.arithmetic == MD_ARITHMETIC_MIXED;
}

/* The first Wolfe condition. Near a minimum the energy falls by less than its rounding error, so
 * that error is allowed for, and the slope alone decides. */
static bool is_lower(const MdSearchPoint *point, const MdSearchPoint *start,
                     const MdSystem *system) {
    const double precision = is_mixed(system) ? (double)FLT_EPSILON : 256 * DBL_EPSILON;
    const double rounding = fabs(start->energy) * precision;
    return point->energy <= start->energy - wolfe_c1 * point->alpha * start->sums.f_h + rounding;
}

/* The smallest move that changes the forces by clearly more than their rounding error. */
static double resolution(const MdSimulation *simulation) {
    const MdSystem *system = simulation->system;
    const MdBox *box = &system->domain.box;
    double extent = 0;
    for (int k = 0; k < 3; k++) extent = fmax(extent, fmax(fabs(box->lo[k]), fabs(box->hi[k])));
    const double in_pairs =
        is_mixed(system) ? simulation->pair->lists.length_scale * (double)FLT_EPSILON : 0;
    return 8 * fmax(extent * DBL_EPSILON, in_pairs);
}

/* Where a straight line through the two slopes reaches 0, or infinity if it never does. */
static double secant(const MdSearchPoint *near, const MdSearchPoint *far) {
    const double drop = near->sums.f_h - far->sums.f_h;
    if (!(drop > 0)) return HUGE_VAL;
    return near->alpha + (far->alpha - near->alpha) * (near->sums.f_h / drop);
}

/* The next trial, between a lower point that still slopes down and a point that is too far. */
static double between(const MdSearchPoint *near, const MdSearchPoint *far) {
    const double width = far->alpha - near->alpha;
    if (far->sums.f_h >= 0) return near->alpha + width / 4; /* a jump or a ridge lies between */
    return fmin(fmax(secant(near, far), near->alpha + width / 100), far->alpha - width / 100);
}

/* Searches along a line on which f . h is positive, moving no coordinate further than `max_move`.
 * here.alpha ends as 0 if no point was lower. */
static Status search_line(MdSearch *search, MdSystem *system, double max_move) {
    const MdSearchPoint start = search->here, *here = &search->here;
    const double longest = max_move / start.sums.largest_h;
    const double shortest = resolution(search->simulation) / start.sums.largest_h;
    MdSearchPoint near = start, far = {0};
    double alpha = search->last_gain > 0 ? search->last_gain / start.sums.f_h : longest;
    alpha = fmin(fmax(alpha, shortest), longest);

    for (int trial = 1;; trial++) {
        TRY(go_to(search, system, alpha));
        const bool lower = is_lower(here, &start, system), falling = lower && here->sums.f_h > 0;
        const double slope = fabs(here->sums.f_h) / start.sums.f_h;
        if (lower && slope <= (trial < STRICT_TRIALS ? wolfe_c2 : 1)) break;
        if (falling && alpha == longest) break;
        *(falling ? &near : &far) = *here;
        alpha = far.alpha > 0 ? between(&near, &far) : fmin(secant(&start, &near), longest);
        if (alpha < shortest || (trial >= STRICT_TRIALS && near.alpha > 0)) {
            TRY(go_to(search, system, near.alpha));
            break;
        }
    }
    if (here->alpha > 0) search->last_gain = here->alpha * start.sums.f_h;
    return STATUS_OK;
}

/* --- Conjugate gradients. */

static double force_size(const MdSearchSums *sums, MdForceNorm norm) {
    if (norm == MD_NORM_LARGEST_COMPONENT) return sums->largest_f;
    return sqrt(norm == MD_NORM_TWO ? sums->f_f : sums->largest_atom);
}

static bool energy_has_settled(const MdMinimizer *minimizer) {
    const double now = minimizer->search.here.energy, before = minimizer->previous_energy;
    const double size = (fabs(now) + fabs(before)) / 2;
    return fabs(now - before) < minimizer->settings.energy_tolerance * size;
}

static const char *criterion_met(const MdMinimizer *minimizer) {
    const MdMinimizeSettings *settings = &minimizer->settings;
    const MdSearchPoint *here = &minimizer->search.here;
    const bool started = minimizer->iterations > 0;
    if (here->sums.f_f == 0) return "forces are zero";
    if (force_size(&here->sums, settings->norm) < settings->force_tolerance)
        return "force tolerance";
    if (started && here->alpha == 0) return "linesearch alpha is zero";
    if (started && energy_has_settled(minimizer)) return "energy tolerance";
    if (minimizer->iterations >= settings->most_iterations) return "max iterations";
    if (minimizer->search.evaluations >= settings->most_evaluations) return "max force evaluations";
    return NULL;
}

Status md_minimizer_create(MdMinimizer *minimizer, MdSimulation *simulation,
                           const MdMinimizeSettings *settings) {
    MdSystem *system = simulation->system;
    MdSearch *search = &minimizer->search;
    *minimizer = (MdMinimizer){*settings, .search = {simulation, .tally = settings->tally}};
    TRY(md_atoms_add_property(&system->atoms, system->exec, NULL, 3, &search->direction));
    TRY(md_atoms_add_property(&system->atoms, system->exec, NULL, 3, &search->start_force));
    TRY(measure(search, system, 0));
    minimizer->first = minimizer->search.here;
    minimizer->previous_energy = minimizer->first.energy;
    minimizer->stop = criterion_met(minimizer);
    return STATUS_OK;
}

void md_minimizer_destroy(MdMinimizer *minimizer, MdSystem *system) {
    md_atoms_remove_property(&system->atoms, minimizer->search.direction);
    md_atoms_remove_property(&system->atoms, minimizer->search.start_force);
}

/* Returns beta, or 0 to restart along the forces where the new direction would lead uphill. */
static double polak_ribiere(const MdMinimizer *minimizer) {
    if (minimizer->settings.steepest || minimizer->iterations == 0) return 0;
    const MdSearchSums *sums = &minimizer->search.here.sums;
    const double beta = (sums->f_f - sums->f_g) / minimizer->previous_square;
    return beta > 0 && sums->f_f + beta * sums->f_h > sums->f_f / 100 ? beta : 0;
}

Status md_minimizer_iterate(MdMinimizer *minimizer, MdSystem *system) {
    MdSearch *search = &minimizer->search;
    const double beta = polak_ribiere(minimizer), max_move = minimizer->settings.max_move;
    minimizer->previous_energy = search->here.energy;
    minimizer->previous_square = search->here.sums.f_f;
    minimizer->iterations++;
    system->step++;

    set_direction(search, system, beta);
    TRY(search_line(search, system, max_move));
    if (search->here.alpha == 0 && beta > 0) { /* the forces themselves may still lead down */
        set_direction(search, system, 0);
        TRY(search_line(search, system, max_move));
    }
    minimizer->stop = criterion_met(minimizer);
    return STATUS_OK;
}

#endif
