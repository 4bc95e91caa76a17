/* Turns a table's samples into the pieces that table.h describes. */
#include "md/pair/table/table.h"

#include "base/memory.h"

#include <stdlib.h>

/* A cubic spline through the points (x, y), with its second derivative at each. */
typedef struct {
    int count;
    const double *x, *y;
    double *curvature;
} Spline;

/* The first derivative is continuous, and is given at the two ends. That is a tridiagonal system
 * for the curvatures, which one sweep up and one down solve. */
static Spline spline_through(const double *x, const double *y, int count, double first_slope,
                             double last_slope) {
    double *curvature = BASE_NEW(double, count), *upper = BASE_NEW(double, count);
    double width_before = 0, slope_before = first_slope;
    for (int k = 0; k < count; k++) {
        const double width = k + 1 < count ? x[k + 1] - x[k] : 0;
        const double slope = k + 1 < count ? (y[k + 1] - y[k]) / width : last_slope;
        const double pivot = 2 * (width_before + width) - (k ? width_before * upper[k - 1] : 0);
        upper[k] = width / pivot;
        curvature[k] =
            (6 * (slope - slope_before) - (k ? width_before * curvature[k - 1] : 0)) / pivot;
        width_before = width;
        slope_before = slope;
    }
    for (int k = count - 2; k >= 0; k--) curvature[k] -= upper[k] * curvature[k + 1];
    free(upper);
    return (Spline){count, x, y, curvature};
}

/* The spline between points k and k + 1, as in MdTablePiece. */
static void piece_of(const Spline *spline, int k, double c[4]) {
    const double width = spline->x[k + 1] - spline->x[k], scale = width * width / 6;
    const double left = scale * spline->curvature[k], right = scale * spline->curvature[k + 1];
    c[0] = right - left;
    c[1] = 3 * left;
    c[2] = spline->y[k + 1] - spline->y[k] - 2 * left - right;
    c[3] = spline->y[k];
}

static double spline_at(const Spline *spline, double x) {
    int low = 0, high = spline->count - 1;
    while (high - low > 1) {
        const int middle = (low + high) / 2;
        *(spline->x[middle] > x ? &high : &low) = middle;
    }
    double c[4];
    piece_of(spline, low, c);
    const double t = (x - spline->x[low]) / (spline->x[high] - spline->x[low]);
    return ((c[0] * t + c[1]) * t + c[2]) * t + c[3];
}

static Spline force_spline(const MdTableSamples *samples) {
    const double *r = samples->r, *f = samples->force, *given = samples->force_slope;
    const int last = samples->count - 1;
    if (samples->has_force_slopes) return spline_through(r, f, last + 1, given[0], given[1]);
    return spline_through(r, f, last + 1, (f[1] - f[0]) / (r[1] - r[0]),
                          (f[last] - f[last - 1]) / (r[last] - r[last - 1]));
}

/* The points, evenly spaced in r^2. */
typedef struct {
    int count;
    double *r2, *energy, *force_over_r;
} Grid;

/* The slope of F / r by r^2 at one end of the grid. Unless the file gives that of F, it is taken
 * over a tenth of the interval there. */
static double end_slope(const MdTableSamples *samples, const Spline *force, const Grid *grid,
                        int end, bool is_given) {
    const int k = end ? grid->count - 1 : 0;
    const double r2 = grid->r2[k], step = (end ? -0.1 : 0.1) * (grid->r2[1] - grid->r2[0]);
    if (is_given) return (samples->force_slope[end] - grid->force_over_r[k]) / (2 * r2);
    const double near = sqrt(r2 + step);
    return (spline_at(force, near) / near - grid->force_over_r[k]) / step;
}

static void fit_splines(const MdTableSamples *samples, const Spline *force, const Grid *grid,
                        double cutoff, MdTablePiece *pieces) {
    const double *f = grid->force_over_r;
    const bool is_given = samples->has_force_slopes;
    const bool is_whole = cutoff == samples->r[samples->count - 1];
    const Spline energies =
        spline_through(grid->r2, grid->energy, grid->count, -f[0] / 2, -f[grid->count - 1] / 2);
    const Spline forces =
        spline_through(grid->r2, f, grid->count, end_slope(samples, force, grid, 0, is_given),
                       end_slope(samples, force, grid, 1, is_given && is_whole));
    for (int k = 0; k + 1 < grid->count; k++) {
        piece_of(&energies, k, pieces[k].energy);
        piece_of(&forces, k, pieces[k].force_over_r);
    }
    free(energies.curvature);
    free(forces.curvature);
}

MdTablePiece *md_table_fit(const MdTableSamples *samples, MdTableKind kind, int points,
                           double cutoff) {
    const Spline energy = spline_through(samples->r, samples->energy, samples->count,
                                         -samples->force[0], -samples->force[samples->count - 1]);
    const Spline force = force_spline(samples);
    const double first = samples->r[0] * samples->r[0],
                 step = (cutoff * cutoff - first) / (points - 1);
    Grid grid = {points, BASE_NEW(double, points), BASE_NEW(double, points),
                 BASE_NEW(double, points)};
    for (int k = 0; k < points; k++) {
        grid.r2[k] = first + (k + (kind == MD_TABLE_LOOKUP ? 0.5 : 0)) * step;
        const double r = sqrt(grid.r2[k]);
        grid.energy[k] = spline_at(&energy, r);
        grid.force_over_r[k] = spline_at(&force, r) / r;
    }

    MdTablePiece *pieces = BASE_NEW(MdTablePiece, points - 1);
    for (int k = 0; k + 1 < points; k++) {
        const double *f = grid.force_over_r + k, *e = grid.energy + k,
                     rise = kind == MD_TABLE_LINEAR;
        pieces[k] =
            (MdTablePiece){{0, 0, rise * (f[1] - f[0]), f[0]}, {0, 0, rise * (e[1] - e[0]), e[0]}};
    }
    if (kind == MD_TABLE_SPLINE) fit_splines(samples, &force, &grid, cutoff, pieces);
    free(grid.r2);
    free(grid.energy);
    free(grid.force_over_r);
    free(energy.curvature);
    free(force.curvature);
    return pieces;
}
