/* Conjugate gradients (Nocedal and Wright, Numerical Optimization, chapter 5). Each iteration
 * searches along a direction h:
 *
 *     h <- f + beta h,   beta = f . (f - g) / (g . g)   (Polak and Ribiere)
 *
 * Steepest descent is the same with a beta of 0. */
#include "md/minimize/method.h"

#include "md/fix/box_relax.h"

#include <float.h>

PORT_DECLARE_REDUCE(md_conjugate_turn, MdRoundArgs, double);
PORT_DECLARE_FOR(md_conjugate_move, MdMoveArgs);
PORT_DECLARE_FOR(md_conjugate_decide, MdDecideArgs);

PORT_INLINE void start_line(MdDescent *descent, double beta) {
    const MdDescentSums *here = &descent->here;
    descent->beta = beta;
    md_line_start(&descent->line, here->energy, here->f_f + (beta > 0 ? beta * here->f_h : 0));
}

/* Returns beta, or 0 to restart along the forces where the new direction would lead uphill. */
PORT_INLINE double polak_ribiere(const MdDescent *descent) {
    if (descent->settings.style == MD_MINIMIZE_SD || descent->iterations == 0) return 0;
    const MdDescentSums *here = &descent->here;
    const double beta = (here->f_f - here->f_g) / descent->g_g;
    return beta > 0 && here->f_f + beta * here->f_h > here->f_f / 100 ? beta : 0;
}

PORT_INLINE MdStop criterion_met(const MdDescent *descent, bool has_started) {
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
PORT_INLINE void start_iteration(MdDescent *descent) {
    descent->stop = criterion_met(descent, descent->iterations > 0);
    if (descent->stop) return;
    start_line(descent, polak_ribiere(descent));
    descent->previous_energy = descent->here.energy;
    descent->g_g = descent->here.f_f;
}

/* Takes what was found at the line's trial, and chooses the next trial, the next line or a stop. */
PORT_INLINE void visit(MdDescent *descent, MdDescentSums here) {
    descent->here = here;
    descent->evaluations++;
    if (!md_descent_is_finite(&here)) {
        MdLineSearch *line = &descent->line;
        if (!line->may_overflow || md_line_visit(line, (double)NAN, (double)NAN))
            descent->stop = MD_STOP_NOT_FINITE;
        return;
    }
    if (!md_line_visit(&descent->line, here.energy, here.f_h)) return;
    if (descent->line.here.alpha == 0 && descent->beta > 0) {
        start_line(descent, 0); /* the forces themselves may still lead down */
        return;
    }
    descent->iterations++;
    start_iteration(descent);
}

#ifdef PORT_TARGET

PORT_MAX(md_conjugate_turn, i, a, largest_h) {
    const bool turns = md_descent_turns(&a->state->descent);
    const double beta = a->state->descent.beta;
    for (int k = 0; k < 3; k++) {
        double h = PORT_AT(a->direction, i, k);
        if (turns) {
            const double f = (double)PORT_AT(a->f, i, k);
            PORT_AT(a->direction, i, k) = h = f + beta * h;
            PORT_AT(a->start_force, i, k) = f;
        }
        *largest_h = fmax(*largest_h, fabs(h));
    }
}

PORT_KERNEL_INLINE void move_block(const MdMoveArgs *a, MdBlock block) {
    const MdRoundArgs *round = &a->round;
    const MdLineSearch *line = &round->state->descent.line;
    const double change = md_line_trial(line) - line->here.alpha;
    const MdOrigin origin = md_displacement_origin(&a->test, block);
    for (int64_t i = block.first; i < block.first + block.count; i++) {
        MD_EACH_AXIS (d)
            PORT_AT(round->x, i, d) += (MdPosition)(change * PORT_AT(round->direction, i, d));
    }
    md_round_check_move(a, block, origin);
}

PORT_FOR(md_conjugate_move, i, a) {
    MD_AT_BLOCK(i, a->count, move_block, a);
}

PORT_FOR(md_conjugate_decide, i, a) {
    MdDescent descent = a->state->descent;
    visit(&descent, a->state->sums);
    md_round_publish(a, &descent);
}

#else

/* Whether a fix does work on the atoms that the energy does not show. */
static bool has_hidden_work(const MdFix *fixes) {
    for (const MdFix *fix = fixes; fix; fix = fix->next) {
        if (!fix->style->acts_in_minimize || fix->adds_energy) continue;
        if (fix->style->has_potential || fix->style == &md_fix_box_relax) return true;
        for (const MdArgument *row = md_syntax_rows(&fix->style->syntax); row->kind; row++) {
            const MdValue *force = (const MdValue *)((const char *)fix + row->offset);
            if (row->kind == MD_VALUE && (force->variable || force->number != 0)) return true;
        }
    }
    return false;
}

/* The least move is one that changes the forces by clearly more than their rounding error. */
static MdLineSearch line_search(const MdSimulation *simulation, double most_move) {
    const MdSystem *system = simulation->system;
    const bool is_mixed = system->options.arithmetic == MD_ARITHMETIC_MIXED;
    const bool is_exact = md_system_is_exact(system);
    const MdBox *box = &system->domain.box;
    double extent = 0;
    for (int k = 0; k < 3; k++) extent = fmax(extent, fmax(fabs(box->lo[k]), fabs(box->hi[k])));
    /* Exact arithmetic rounds each pair's terms to about 2^-38 of the well's depth. */
    const double in_pairs = simulation->pair->lists.length_scale * (is_mixed   ? (double)FLT_EPSILON
                                                                    : is_exact ? 0x1p-44
                                                                               : 0);
    return (MdLineSearch){.least_move = 8 * fmax(extent * DBL_EPSILON, in_pairs),
                          .most_move = most_move,
                          .goes_by_slopes = has_hidden_work(simulation->fixes),
                          .precision = is_mixed   ? (double)FLT_EPSILON
                                       : is_exact ? 0x1p-36
                                                  : 256 * DBL_EPSILON,
                          .may_overflow = is_exact};
}

static void start(MdDescent *descent, MdSimulation *simulation) {
    descent->line = line_search(simulation, descent->settings.max_move);
    start_iteration(descent);
}

static void start_over(MdDescent *descent, MdDescentSums here) {
    const bool stays_down = here.f_f + descent->beta * here.f_h > here.f_f / 100;
    const double beta = !descent->stop && stays_down ? descent->beta : 0;
    descent->previous_energy += here.energy - descent->here.energy;
    descent->here = here;
    descent->stop = criterion_met(descent, false);
    if (descent->stop) return;
    start_line(descent, beta);
    descent->previous_energy = here.energy;
    descent->g_g = here.f_f;
}

const MdMethod md_method_conjugate = {.keeps_forces = true,
                                      .start = start,
                                      .turn = md_conjugate_turn_into,
                                      .move = md_conjugate_move,
                                      .visit = visit,
                                      .decide = md_conjugate_decide,
                                      .start_over = start_over};

#endif
