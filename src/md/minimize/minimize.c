#include "md/minimize/minimize.h"

#include <math.h>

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
    *minimizer = (MdMinimizer){.settings = *settings};
    TRY(md_search_create(&minimizer->search, simulation, settings->tally));
    minimizer->first = minimizer->search.here;
    minimizer->previous_energy = minimizer->first.energy;
    minimizer->stop = criterion_met(minimizer);
    return STATUS_OK;
}

void md_minimizer_destroy(MdMinimizer *minimizer, MdSystem *system) {
    md_search_destroy(&minimizer->search, system);
}

/* Returns beta, or 0 to restart along the forces where the conjugate direction would lead uphill.
 */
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

    md_search_turn(search, system, beta);
    TRY(md_search_descend(search, system, max_move));
    if (search->here.alpha == 0 && beta > 0) { /* the forces themselves may still lead down */
        md_search_turn(search, system, 0);
        TRY(md_search_descend(search, system, max_move));
    }
    minimizer->stop = criterion_met(minimizer);
    return STATUS_OK;
}
