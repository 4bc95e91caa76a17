/* A method of minimisation fills in the parts of minimize.c's rounds. Each is one file. */
#ifndef MD_MINIMIZE_METHOD_H
#define MD_MINIMIZE_METHOD_H

#include "md/minimize/descent.h"
#include "md/step/simulation.h"

/* The steps towards the sums in exact arithmetic: see sums.c. */
enum { MD_LARGEST_F, MD_LARGEST_G, MD_LARGEST_H, MD_LARGEST_F_F, MD_LARGEST_COUNT };

typedef struct {
    double of[MD_LARGEST_COUNT];
} MdRoundMaxima;

typedef struct {
    MdSum energy, f_f, f_g, f_h, h_h;
} MdRoundScaledSums;

typedef struct {
    MdRoundMaxima largest;
    MdRoundScaledSums scaled;
} MdRoundExact;

/* What the kernels hand on to each other. */
typedef struct {
    MdDescent descent;
    MdDescentSums sums; /* at the latest trial */
    MdSum fix_energy;   /* this rank's part of what the fixes add there */
    MdRoundExact exact;
    int64_t alarm; /* the first ticket that is shut out (see port_exec_gate), or INT64_MAX */
} MdMinimizerState;

typedef struct {
    MdMinimizerState *state;
    MdPositionsLean x;
    MdVelocitiesLean v;
    MdForcesLean f;
    MdColumnsLean direction, start_force, tally; /* h, g, and the pair style's */
    PortDoublesLean mass;                        /* of each type */
    double ftm2v;
    double tail_energy; /* for each atom */
} MdRoundArgs;

typedef struct {
    MdRoundArgs round;
    MdDisplacementTest test;
    int count; /* of atoms */
} MdMoveArgs;

typedef struct {
    MdMinimizerState *state;
    int64_t iterations;  /* after which the host wants to see the atoms */
    int64_t next_ticket; /* that of the next round */
} MdDecideArgs;

typedef struct {
    bool keeps_forces; /* it needs g */
    /* Starts the first iteration from descent->here, unless a criterion is met. */
    void (*start)(MdDescent *descent, MdSimulation *simulation);

    /* Kernels over the atoms. The first renews the direction if md_descent_turns, and finds the
     * line's largest_h. The last, which is optional, follows the forces. */
    void (*turn)(PortExec *exec, int64_t atoms, const MdRoundArgs *args, double *largest_h);
    void (*move)(PortExec *exec, int64_t atoms, const MdMoveArgs *args);
    void (*after_forces)(PortExec *exec, int64_t atoms, const MdRoundArgs *args);

    /* Takes what was found after a move, and chooses the next move or a stop. */
    void (*visit)(MdDescent *descent, MdDescentSums here);
    /* The same as a kernel, which ends with md_round_publish. */
    void (*decide)(PortExec *exec, int64_t once, const MdDecideArgs *args);

    /* Starts the iteration over, now that the energy is another function and has given these sums.
     * A method without this cannot relax the box. */
    void (*start_over)(MdDescent *descent, MdDescentSums here);
} MdMethod;

extern const MdMethod md_method_conjugate, md_method_fire, md_method_fire_verlet;

#ifdef PORT_TARGET

/* Tests the displacements of a block that has just moved. */
PORT_KERNEL_INLINE void md_round_check_move(const MdMoveArgs *a, MdBlock block, MdOrigin origin) {
    PortVd x[MD_MOVED_COLUMNS];
    MD_BLOCK_LOAD(x, a->round.x, block);
    md_displacement_check(&a->test, block, origin, x);
}

/* A kernel decides on a copy of the state, so that a GPU waits for all its loads at once. This
 * stores the copy, and shuts the gate if the host is needed. */
PORT_KERNEL_INLINE void md_round_publish(const MdDecideArgs *a, const MdDescent *descent) {
    const bool ends_iteration = descent->iterations > a->state->descent.iterations;
    a->state->descent = *descent;
    if (descent->stop || (ends_iteration && descent->iterations >= a->iterations))
        a->state->alarm = a->next_ticket;
}

#endif

#endif
