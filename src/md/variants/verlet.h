/* What the portable and native engines share, which is everything but their kernels: a Verlet list
 * with a row for each atom, and the host code around it. */
#ifndef MD_VARIANTS_VERLET_H
#define MD_VARIANTS_VERLET_H

#include "md/variants/lj.h"
#include "md/variants/search.h"
#include "portability/kernel.h"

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

/* A row that overflows is counted to its end, and raises needed(0) to its length. */
typedef struct {
    MdVerlet list;
    PortInts needed;
    MdPositions x;
    MdCells cells;
    double reach;
    MdPosition reach_squared;
} MdVerletBuild;

/* A full list's kernels store the forces, and a half list's add to them. */
typedef struct {
    MdVerlet list;
    MdPositions x;
    MdForces f;
    MdSimpleLj lj;
    MdColumns tally;
    int tally_columns;
} MdVerletForce;

typedef void MdVerletBuildKernel(PortExec *exec, int64_t atoms, const MdVerletBuild *arguments);
typedef void MdVerletForceKernel(PortExec *exec, int64_t atoms, const MdVerletForce *arguments);

/* An engine with its kernels. Its `lists` must be md_verlet_lists, and its `force`
 * md_verlet_force, which find the kernels through the system's engine. */
typedef struct {
    MdEngine engine;
    MdVerletBuildKernel *build;
    MdVerletForceKernel *full, *full_tally, *half, *half_tally;
} MdVerletEngine;

extern const MdVerletEngine md_engine_portable, md_engine_native;
extern const MdListStyle md_verlet_lists;
void md_verlet_force(MdPair *pair, MdNeighbor *neighbor, const MdForceRequest *request);

#endif
