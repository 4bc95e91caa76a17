/* The algebra of three-vectors. */
#ifndef MD_MATH_VECTOR_H
#define MD_MATH_VECTOR_H

#include "portability/target.h"

PORT_INLINE double md_vector_dot(const double a[3], const double b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

PORT_INLINE void md_vector_cross(const double a[3], const double b[3], double product[3]) {
    product[0] = a[1] * b[2] - a[2] * b[1];
    product[1] = a[2] * b[0] - a[0] * b[2];
    product[2] = a[0] * b[1] - a[1] * b[0];
}

/* a . (b x c), the determinant. */
PORT_INLINE double md_vector_triple(const double a[3], const double b[3], const double c[3]) {
    double normal[3];
    md_vector_cross(b, c, normal);
    return md_vector_dot(a, normal);
}

/* The weights with which a, b and c add up to `sum`, by Cramer's rule. */
PORT_INLINE void md_vector_solve(const double a[3], const double b[3], const double c[3],
                                 const double sum[3], double weights[3]) {
    const double determinant = md_vector_triple(a, b, c);
    weights[0] = md_vector_triple(sum, b, c) / determinant;
    weights[1] = md_vector_triple(a, sum, c) / determinant;
    weights[2] = md_vector_triple(a, b, sum) / determinant;
}

#endif
