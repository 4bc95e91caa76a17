/* The line search. Along x + alpha h, it looks for an alpha that meets the strong Wolfe conditions
 * (Nocedal and Wright, Numerical Optimization, section 3.1):
 *
 *     E(alpha) <= E(0) - c1 alpha f(0) . h,   |f(alpha) . h| <= c2 f(0) . h
 *
 * The loop over the trials belongs to the caller, so that a kernel can take one turn of it:
 *
 *     md_line_start, and set largest_h
 *     do move the atoms to md_line_trial, and compute the forces
 *     until md_line_visit says that the search is over */
#ifndef MD_MINIMIZE_LINE_SEARCH_H
#define MD_MINIMIZE_LINE_SEARCH_H

#include "portability/kernel.h"

#include <math.h>

/* After so many trials, any point that is lower and less steep is accepted. Where the energy jumps,
 * as at an unshifted cutoff, no point may meet the second condition. */
enum { MD_STRICT_TRIALS = 5 };

typedef struct {
    double alpha, energy;
    double f_h; /* f . h, which is positive where the energy falls along the line */
} MdLinePoint;

typedef struct {
    double least_move, most_move; /* of the coordinate that moves furthest */
    double precision;             /* the relative rounding error of the energy */
    bool goes_by_slopes;          /* the forces are not quite the gradient of the energy */
    bool may_overflow;            /* a trial whose sums are not finite is merely too far */
    double last_gain;             /* alpha f . h of the last search; it sets the next first trial */

    double largest_h;        /* of the direction's components */
    MdLinePoint start, here; /* the atoms are at `here` */
    MdLinePoint near, far;   /* a lower point that still slopes down, and any that is too far */
    int trials;              /* made so far */
    double next_alpha;       /* once there has been a trial */
    bool settles;            /* the next trial goes back to `near`, and is the last */
} MdLineSearch;

/* f . h must be positive. */
PORT_INLINE void md_line_start(MdLineSearch *line, double energy, double f_h) {
    const MdLinePoint start = {0, energy, f_h}, none = {0, 0, 0};
    line->start = line->here = line->near = start;
    line->far = none;
    line->trials = 0;
    line->settles = false;
}

PORT_INLINE double md_line_shortest(const MdLineSearch *line) {
    return line->least_move / line->largest_h;
}

PORT_INLINE double md_line_longest(const MdLineSearch *line) {
    return line->most_move / line->largest_h;
}

/* The alpha to try next. */
PORT_INLINE double md_line_trial(const MdLineSearch *line) {
    if (line->trials > 0) return line->next_alpha;
    const double guess = line->last_gain > 0 ? line->last_gain / line->start.f_h : HUGE_VAL;
    return fmin(fmax(guess, md_line_shortest(line)), md_line_longest(line));
}

/* The first Wolfe condition. Near a minimum the energy falls by less than its rounding error, so
 * that error is allowed for, and the slope alone decides. Where the energy does not fit the forces,
 * the mean of the two slopes stands for its fall (Hager and Zhang, SIAM J. Optim. 16, 170). */
PORT_INLINE bool md_line_is_lower(const MdLineSearch *line) {
    const double c1 = 1e-4, rounding = fabs(line->start.energy) * line->precision;
    if (line->goes_by_slopes) return line->here.f_h >= (2 * c1 - 1) * line->start.f_h;
    const double decrease = c1 * line->here.alpha * line->start.f_h;
    return line->here.energy <= line->start.energy - decrease + rounding;
}

/* The second Wolfe condition. */
PORT_INLINE bool md_line_is_flatter(const MdLineSearch *line) {
    const double c2 = line->trials < MD_STRICT_TRIALS ? 0.1 : 1;
    return fabs(line->here.f_h) / line->start.f_h <= c2;
}

/* Where a straight line through the two slopes reaches 0, or infinity if it never does. */
PORT_INLINE double md_line_secant(MdLinePoint near, MdLinePoint far) {
    const double drop = near.f_h - far.f_h;
    if (!(drop > 0)) return HUGE_VAL;
    return near.alpha + (far.alpha - near.alpha) * (near.f_h / drop);
}

PORT_INLINE double md_line_between(MdLinePoint near, MdLinePoint far) {
    const double width = far.alpha - near.alpha, margin = width / 100;
    if (!(far.f_h < 0)) return near.alpha + width / 4; /* a jump or a ridge lies between */
    return fmin(fmax(md_line_secant(near, far), near.alpha + margin), far.alpha - margin);
}

/* Narrows the search to one side of `here`, and chooses the next trial. */
PORT_INLINE void md_line_narrow(MdLineSearch *line, bool is_falling) {
    if (is_falling)
        line->near = line->here;
    else
        line->far = line->here;
    const double alpha = line->far.alpha > 0
                             ? md_line_between(line->near, line->far)
                             : fmin(md_line_secant(line->start, line->near), md_line_longest(line));
    line->settles = alpha < md_line_shortest(line) ||
                    (line->trials >= MD_STRICT_TRIALS && line->near.alpha > 0);
    line->next_alpha = line->settles ? line->near.alpha : alpha;
}

/* Takes what was found at md_line_trial, and returns whether the search is over. It ends with
 * here.alpha at 0 if no point was lower. */
PORT_INLINE bool md_line_visit(MdLineSearch *line, double energy, double f_h) {
    const MdLinePoint here = {md_line_trial(line), energy, f_h};
    line->here = here;
    line->trials++;
    const bool is_lower = md_line_is_lower(line), is_falling = is_lower && f_h > 0;
    const bool is_over = line->settles || (is_lower && md_line_is_flatter(line)) ||
                         (is_falling && here.alpha == md_line_longest(line));
    if (!is_over) md_line_narrow(line, is_falling);
    if (is_over && here.alpha > 0) line->last_gain = here.alpha * line->start.f_h;
    return is_over;
}

#endif
