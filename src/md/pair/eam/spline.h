/* Cubic Hermite splines through evenly spaced samples, with slopes from five-point differences: the
 * interpolation that LAMMPS uses for EAM tables.
 *
 * Piece k, from 1, starts at sample k - 1. Piece 0 is zero, for lookups beyond a cutoff, and the
 * last piece has the last sample's value and slope. So n samples make n + 1 pieces. */
#ifndef MD_PAIR_EAM_SPLINE_H
#define MD_PAIR_EAM_SPLINE_H

#include "portability/target.h"

/* ((c[0] p + c[1]) p + c[2]) p + c[3], where p runs from 0 to 1. */
typedef struct {
    double c[4];
} MdSplinePiece;

/* The piece between two samples with these values and slopes. */
PORT_INLINE MdSplinePiece md_spline_piece(double start, double start_slope, double end,
                                          double end_slope) {
    const double rise = end - start, cubic = (start_slope - rise) + (end_slope - rise);
    const MdSplinePiece piece = {{cubic, -(start_slope - rise) - cubic, start_slope, start}};
    return piece;
}

/* The piece that starts at sample k, and all the pieces. They need at least 5 samples. */
MdSplinePiece md_spline_piece_at(const double *samples, int count, int k);
void md_spline_fit(const double *samples, int count, MdSplinePiece *pieces);

#endif
