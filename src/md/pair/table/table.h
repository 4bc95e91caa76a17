/* pair_style table: a potential of the distance alone, given by samples of its energy and its
 * force.
 *
 * As the LAMMPS manual lays down, cubic splines go through the samples, and are evaluated at N
 * points that are evenly spaced in r^2. Between those points, the energy and F / r are constant
 * (lookup), linear, or a second spline. All three are here cubic pieces in r^2, so one kernel
 * serves them. */
#ifndef MD_PAIR_TABLE_TABLE_H
#define MD_PAIR_TABLE_TABLE_H

#include "md/force/pair.h"

enum { MD_MAX_TABLE_POINTS = 1 << 20 };

typedef enum { MD_TABLE_LOOKUP, MD_TABLE_LINEAR, MD_TABLE_SPLINE } MdTableKind;

/* What a file says of a potential. The distances rise, and there are at least two. */
typedef struct {
    int count;
    double *r, *energy, *force;
    bool has_force_slopes;
    double force_slope[2]; /* at the two ends */
} MdTableSamples;

/* One interval of r^2: the coefficients of t^3, t^2, t and 1, for t from 0 to 1. */
typedef struct {
    double force_over_r[4], energy[4];
} MdTablePiece;

/* Returns points - 1 pieces, from the first sample to the cutoff, in a new array. */
MdTablePiece *md_table_fit(const MdTableSamples *samples, MdTableKind kind, int points,
                           double cutoff);

/* Gives these pairs of types a potential. `name` stands for it in messages. */
void md_pair_table_add(MdPair *pair, const MdTypeMatrix *pairs, const MdTableSamples *samples,
                       double cutoff, const char *name);

#endif
