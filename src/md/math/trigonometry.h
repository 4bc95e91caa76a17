/* Trigonometric functions that give the same bits on every host and GPU, as those of elementary.h
 * do. They are right to a few units in the last place. */
#ifndef MD_MATH_TRIGONOMETRY_H
#define MD_MATH_TRIGONOMETRY_H

#include "md/math/elementary.h"

/* sin(x + quarters pi / 2). With x = k pi / 2 + r, that is plus or minus the series of sin r or of
 * cos r. Beyond |x| = 10^6, r is only as exact as x itself, and beyond 2^45 the result is NaN. */
PORT_INLINE double md_sine_after(double x, int quarters) {
    /* pi / 2 in three parts. The first two have 33 bits. */
    const double high = 0x1.921fb544p0, middle = 0x1.0b4611a6p-34, low = 0x1.3198a2e037073p-69;
    const double k = floor(x * (2 / MD_PI) + 0.5);
    const double r = ((x - k * high) - k * middle) - k * low, square = r * r;
    double sine = 1, cosine = 1;
    PORT_UNROLL
    for (int n = 18; n > 0; n -= 2) {
        sine = 1 - square * (1.0 / (n * (n + 1))) * sine;
        cosine = 1 - square * (1.0 / (n * (n - 1))) * cosine;
    }
    const double quadrant = k + quarters - 4 * floor((k + quarters) / 4);
    const double value = fabs(quadrant - 2) == 1 ? cosine : r * sine;
    return fabs(x) < 0x1p45 ? (quadrant < 2 ? value : -value) : (double)NAN;
}

PORT_INLINE double md_sin(double x) {
    return md_sine_after(x, 0);
}

PORT_INLINE double md_cos(double x) {
    return md_sine_after(x, 1);
}

/* The angle of the point (x, y). Mirrors bring it below pi / 4, a turn by pi / 4 then within
 * pi / 8 of zero, and there atan t = t - t^3 / 3 + t^5 / 5 - ... */
PORT_INLINE double md_atan2(double y, double x) {
    const bool is_steep = fabs(y) > fabs(x);
    const double tangent = x == 0 && y == 0 ? 0 : fabs(is_steep ? x / y : y / x);
    const bool turns = tangent > 0.4142;
    const double t = turns ? (tangent - 1) / (tangent + 1) : tangent;
    double series = 0;
    PORT_UNROLL
    for (int n = 43; n > 0; n -= 2) series = 1.0 / n - t * t * series;
    double angle = t * series + (turns ? MD_PI / 4 : 0);
    if (is_steep) angle = MD_PI / 2 - angle;
    if (copysign(1.0, x) < 0) angle = MD_PI - angle;
    return copysign(angle, y);
}

#endif
