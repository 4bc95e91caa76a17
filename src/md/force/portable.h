/* The arguments of the simple force kernels, which walk a Verlet list with a row for each atom.
 * portable_kernels.h makes them for every two-body pair style, and md/variants/ runs them. */
#ifndef MD_FORCE_PORTABLE_H
#define MD_FORCE_PORTABLE_H

#include "md/force/two_body.h"

/* (atom, k). In the default layout a CPU thread reads along a row, and the threads of a GPU, each
 * at entry k of its own row, read adjacent words. */
PORT_VIEW(MdVerletRows, int32_t, 2, PORT_LAYOUT_DEFAULT, 0);

typedef struct {
    MdVerletRows neighbors;
    PortInts count; /* of each row */
    int capacity;   /* of every row */
    /* A pair whose second atom has an index below `reacting` is listed once, and its force acts on
     * both atoms. That is 0 for a full list, the number of owned atoms for a half list, and that
     * of owned atoms and ghosts under ghost_newton. */
    int reacting;
} MdVerlet;

/* (type, type, column), with the columns of two_body.h. */
PORT_VIEW(MdCoefficientTable, MdForce, 3, PORT_LAYOUT_RIGHT, MD_TWO_BODY_COLUMNS);

typedef struct {
    MdVerlet list;
    MdPositions x;
    MdForces f;
    bool types_differ;
    MdCoefficientTable coefficients;     /* if they do */
    MdForce common[MD_TWO_BODY_COLUMNS]; /* if they do not */
    double energy_factor;                /* turns pair_term's energy into U */
    MdColumns tally;
    int tally_columns;
} MdVerletForce;

typedef void MdVerletKernel(PortExec *exec, int64_t atoms, const MdVerletForce *arguments);

/* The first stores the forces, the second adds to them, and the third stores the tally. */
typedef struct MdVerletKernels {
    MdVerletKernel *full, *half, *tally;
} MdVerletKernels;

/* Declares all the kernels of a two-body style, and gives them as members of its structs. */
#define MD_TWO_BODY_DECLARE(id)                                 \
    MD_DECLARE_TRAVERSAL(md_##id##_force, MdTwoBodyArgs);       \
    MD_DECLARE_TRAVERSAL(md_##id##_force_tally, MdTwoBodyArgs); \
    MD_DECLARE_TRAVERSAL(md_##id##_between, MdTwoBodyArgs);     \
    PORT_DECLARE_FOR(md_##id##_portable_full, MdVerletForce);   \
    PORT_DECLARE_FOR(md_##id##_portable_half, MdVerletForce);   \
    PORT_DECLARE_FOR(md_##id##_portable_tally, MdVerletForce)
#define MD_TWO_BODY_KERNELS(id) \
    .force = md_##id##_force, .force_tally = md_##id##_force_tally, .between = md_##id##_between
#define MD_TWO_BODY_PORTABLE_KERNELS(id) \
    { md_##id##_portable_full, md_##id##_portable_half, md_##id##_portable_tally }

#endif
