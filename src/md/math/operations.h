/* The operators and the mathematical functions of formulas, with the same bits on the host and in
 * kernels. NaN in gives NaN out, even of a comparison; only a choice drops what it does not choose.
 */
#ifndef MD_MATH_OPERATIONS_H
#define MD_MATH_OPERATIONS_H

#include "md/math/trigonometry.h"

// clang-format off
typedef enum {
    /* Of one number. */
    MD_OP_NEGATE, MD_OP_NOT, MD_OP_ABS, MD_OP_SIGN, MD_OP_CEIL, MD_OP_FLOOR, MD_OP_ROUND,
    MD_OP_SQUARE, MD_OP_SQRT, MD_OP_EXP, MD_OP_LN, MD_OP_LOG10,
    MD_OP_SIN, MD_OP_COS, MD_OP_TAN, MD_OP_ASIN, MD_OP_ACOS, MD_OP_ATAN,
    /* Of two. */
    MD_OP_ADD, MD_OP_SUBTRACT, MD_OP_MULTIPLY, MD_OP_DIVIDE, MD_OP_REMAINDER, MD_OP_POWER,
    MD_OP_ATAN2, MD_OP_LESS, MD_OP_AT_MOST, MD_OP_GREATER, MD_OP_AT_LEAST, MD_OP_EQUAL,
    MD_OP_UNEQUAL, MD_OP_AND, MD_OP_OR, MD_OP_EITHER,
    /* Of three. */
    MD_OP_CHOOSE,
    MD_OPERATIONS
} MdOperation;
// clang-format on

PORT_INLINE int md_operation_arity(int operation) {
    return operation < MD_OP_ADD ? 1 : operation < MD_OP_CHOOSE ? 2 : 3;
}

PORT_INLINE double md_unless_nan(double a, double b, double value) {
    return isnan(a) || isnan(b) ? (double)NAN : value;
}

/* Those that take a few instructions. An operand that is not used is ignored. */
PORT_INLINE double md_operate_briefly(int operation, double a, double b, double c) {
    switch (operation) {
    case MD_OP_NEGATE:
        return -a;
    case MD_OP_NOT:
        return md_unless_nan(a, a, a == 0 ? 1 : 0);
    case MD_OP_ABS:
        return fabs(a);
    case MD_OP_SIGN:
        return md_unless_nan(a, a, a < 0 ? -1 : 1);
    case MD_OP_CEIL:
        return ceil(a);
    case MD_OP_FLOOR:
        return floor(a);
    case MD_OP_ROUND:
        return a - floor(a) >= 0.5 ? ceil(a) : floor(a); /* halves go up */
    case MD_OP_SQUARE:
        return a * a;
    case MD_OP_SQRT:
        return sqrt(a);
    case MD_OP_ADD:
        return a + b;
    case MD_OP_SUBTRACT:
        return a - b;
    case MD_OP_MULTIPLY:
        return a * b;
    case MD_OP_DIVIDE:
        return a / b;
    case MD_OP_LESS:
        return md_unless_nan(a, b, a < b ? 1 : 0);
    case MD_OP_AT_MOST:
        return md_unless_nan(a, b, a <= b ? 1 : 0);
    case MD_OP_GREATER:
        return md_unless_nan(a, b, a > b ? 1 : 0);
    case MD_OP_AT_LEAST:
        return md_unless_nan(a, b, a >= b ? 1 : 0);
    case MD_OP_EQUAL:
        return md_unless_nan(a, b, a == b ? 1 : 0);
    case MD_OP_UNEQUAL:
        return md_unless_nan(a, b, a != b ? 1 : 0);
    case MD_OP_AND:
        return md_unless_nan(a, b, a != 0 && b != 0 ? 1 : 0);
    case MD_OP_OR:
        return md_unless_nan(a, b, a != 0 || b != 0 ? 1 : 0);
    case MD_OP_EITHER:
        return md_unless_nan(a, b, (a != 0) != (b != 0) ? 1 : 0);
    default:
        return md_unless_nan(a, a, a != 0 ? b : c);
    }
}

/* That of a power of 10 is a whole number. */
PORT_INLINE double md_log10(double x) {
    const double value = md_log(x) / 0x1.26bb1bbb55516p1; /* ln 10 */
    return fabs(value - round(value)) < 1e-15 * fabs(value) ? round(value) : value;
}

/* By squaring for the whole part of the exponent, so that 2^10 is exactly 1024. */
PORT_INLINE double md_power(double base, double exponent) {
    if (isnan(base) || !(fabs(exponent) < HUGE_VAL)) return (double)NAN;
    double whole = floor(fabs(exponent));
    const double fraction = fabs(exponent) - whole;
    double power = fraction == 0.5 ? sqrt(base) : 1;
    if (fraction != 0 && fraction != 0.5) power = md_exp(fraction * md_log(base));
    while (whole > 0) {
        const double half = floor(whole / 2);
        if (whole != 2 * half) power *= base;
        base *= base;
        whole = half;
    }
    return exponent < 0 ? 1 / power : power;
}

/* The inverse trigonometric functions are all the angle of some point. */
PORT_INLINE double md_angle(int operation, double a, double b) {
    double y = a, x = operation == MD_OP_ATAN2 ? b : 1;
    if (operation == MD_OP_ASIN) x = sqrt((1 - a) * (1 + a));
    if (operation == MD_OP_ACOS) {
        y = sqrt((1 - a) * (1 + a));
        x = a;
    }
    return md_atan2(y, x);
}

PORT_INLINE double md_operate(int operation, double a, double b, double c) {
    switch (operation) {
    case MD_OP_EXP:
        return md_exp(a);
    case MD_OP_LN:
        return md_log(a);
    case MD_OP_LOG10:
        return md_log10(a);
    case MD_OP_SIN:
        return md_sin(a);
    case MD_OP_COS:
        return md_cos(a);
    case MD_OP_TAN:
        return md_sin(a) / md_cos(a);
    case MD_OP_ASIN:
    case MD_OP_ACOS:
    case MD_OP_ATAN:
    case MD_OP_ATAN2:
        return md_angle(operation, a, b);
    case MD_OP_REMAINDER:
        return fmod(a, b);
    case MD_OP_POWER:
        return md_power(a, b);
    default:
        return md_operate_briefly(operation, a, b, c);
    }
}

#endif
