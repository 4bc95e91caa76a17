#include "md/pair/eam/spline.h"

static double slope_at(const double *y, int count, int k) {
    if (k == 0) return y[1] - y[0];
    if (k == count - 1) return y[k] - y[k - 1];
    if (k == 1 || k == count - 2) return 0.5 * (y[k + 1] - y[k - 1]);
    return ((y[k - 2] - y[k + 2]) + 8 * (y[k + 1] - y[k - 1])) / 12;
}

MdSplinePiece md_spline_piece_at(const double *samples, int count, int k) {
    if (k == count - 1) return (MdSplinePiece){{0, 0, slope_at(samples, count, k), samples[k]}};
    return md_spline_piece(samples[k], slope_at(samples, count, k), samples[k + 1],
                           slope_at(samples, count, k + 1));
}

void md_spline_fit(const double *samples, int count, MdSplinePiece *pieces) {
    pieces[0] = (MdSplinePiece){{0}};
    for (int k = 0; k < count; k++) pieces[k + 1] = md_spline_piece_at(samples, count, k);
}
