/* The frame of the fixes that put an external force on atoms. Such a fix says what it does to one
 * atom, and what that atom adds to the fix's outputs:
 *
 *     MD_DECLARE_EXTERNAL(name, Args, sums);      Args starts with an MdExternal, `external`
 *     MD_EXTERNAL(name, i, a, terms) { ... }      terms[0] to terms[sums - 1] start as 0
 *     MD_LAUNCH_EXTERNAL(name, fix, system, &args);
 *
 * The frame picks the atoms of the fix's group and region, and adds up the terms on the steps that
 * have output. A potential energy is the first of them. */
#ifndef MD_FIX_EXTERNAL_H
#define MD_FIX_EXTERNAL_H

#include "md/fix/fix.h"
#include "portability/kernel.h"

typedef struct {
    MdPositionsLean x;
    MdImagesLean image;
    MdForcesLean f;
    MdSelector selector;
    const MdBox *box; /* in device memory */
    int dimensions;
    bool exact;
} MdExternal;

/* An argument of the fix that is one number, or else a number for each atom. */
typedef struct {
    double number;
    PortDoublesLean of_atoms; /* without data if there is only the number */
} MdExternalValue;

#define MD_DECLARE_EXTERNAL(name, Args, sums)                                     \
    typedef struct {                                                              \
        MdSum sum[sums];                                                          \
    } PORT_JOIN(MdSums, name);                                                    \
    PORT_DECLARE_REDUCE(PORT_JOIN(name, summing), Args, PORT_JOIN(MdSums, name)); \
    PORT_DECLARE_FOR(name, Args)

#ifdef PORT_TARGET

#define MD_EXTERNAL(name, i, a, terms)                                                         \
    PORT_KERNEL_INLINE void PORT_JOIN(name, atom)(const PORT_ARGS(name) *, int64_t, double *); \
    PORT_FOR(name, index, args) {                                                              \
        double unused[MD_MAX_FIX_SUMS] = {0};                                                  \
        if (md_is_selected(&args->external.selector, args->external.x, index))                 \
            PORT_JOIN(name, atom)(args, index, unused);                                        \
    }                                                                                          \
    PORT_SUM(PORT_JOIN(name, summing), index, args, sums) {                                    \
        if (!md_is_selected(&args->external.selector, args->external.x, index)) return;        \
        double own[MD_MAX_FIX_SUMS] = {0};                                                     \
        PORT_JOIN(name, atom)(args, index, own);                                               \
        PORT_UNROLL                                                                            \
        for (int k = 0; k < (int)(sizeof *sums / sizeof(MdSum)); k++)                          \
            md_sum_add(&sums->sum[k], own[k], args->external.exact);                           \
    }                                                                                          \
    PORT_KERNEL_INLINE void PORT_JOIN(name, atom)(const PORT_ARGS(name) * (a), int64_t i,      \
                                                  double *(terms))

PORT_KERNEL_INLINE double md_external_value(const MdExternalValue *value, int64_t i) {
    return value->of_atoms.data ? PORT_AT(value->of_atoms, i) : value->number;
}

PORT_KERNEL_INLINE double md_external_force(const MdExternal *external, int64_t i, int axis) {
    return (double)PORT_AT(external->f, i, axis);
}

/* In two dimensions, a force along z is dropped. */
PORT_KERNEL_INLINE void md_external_push(const MdExternal *external, int64_t i, int axis,
                                         double force) {
    if (axis < external->dimensions) PORT_AT(external->f, i, axis) += (MdForce)force;
}

PORT_KERNEL_INLINE double md_external_unwrapped(const MdExternal *external, int64_t i, int axis) {
    return (double)PORT_AT(external->x, i, axis) +
           PORT_AT(external->image, i, axis) * md_box_length(external->box, axis);
}

#else

/* The struct of such a fix starts with this. */
typedef struct {
    MdFix fix;
    MdRegion region;
    double outputs[MD_MAX_FIX_SUMS];
} MdExternalFix;

MdExternal md_external_of(const MdFix *fix, const MdSystem *system);
MdExternalValue md_external_value_of(const MdValue *value);

#define MD_LAUNCH_EXTERNAL(name, fix, system, args)                                               \
    ((system)->tallied                                                                            \
         ? PORT_JOIN(PORT_JOIN(name, summing), into)((system)->exec, (system)->atoms.count, args, \
                                                     md_fix_sums(fix, system))                    \
         : name((system)->exec, (system)->atoms.count, args))

/* Offers the sums as extensive outputs: any potential energy as the scalar, and a vector of `rows`.
 */
void md_external_output(MdFix *fix, MdSystem *system, int rows, MdQuantity *quantity);
/* The `output` hook of a fix whose vector is a force. */
void md_external_output_force(MdFix *fix, MdSystem *system, MdQuantity *quantity);

/* Refuses a z component other than 0 or NULL in two dimensions. */
MUST_USE Status md_external_check_flat(const MdSystem *system, const MdValue vector[3]);

#endif

#endif
