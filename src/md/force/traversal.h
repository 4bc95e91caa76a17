/* A traversal walks the lists of every tile and sums a pair term. A *.pair.c file plugs its term
 * into traverse.h, and is compiled for each arithmetic; this is the host's side of it. */
#ifndef MD_FORCE_TRAVERSAL_H
#define MD_FORCE_TRAVERSAL_H

#include "md/force/pair.h"
#include "md/neighbor/tiles/tiles.h"

typedef enum { MD_ALL_TILES, MD_INTERIOR_TILES, MD_BOUNDARY_TILES } MdTileChoice;

/* What a slot holds beside the position. */
enum {
    MD_STAGE_SIGN = 1,  /* below 0 for the first type and above for the second */
    MD_STAGE_VALUE = 2, /* the atom's row of `values` */
    MD_STAGE_TYPE = 4,
    MD_STAGE_TABLE = 8 /* not in the slots but behind them: a copy of `table` */
};

/* How many numbers a slot has. A GPU leaves out the fourth double if nothing uses it. */
PORT_INLINE size_t md_slot_reals(bool wide_teams, bool mixed, int staging) {
    return wide_teams && !mixed && !(staging & MD_STAGE_VALUE) ? 3 : 4;
}

/* What the force kernel does with an atom's force once it has the sum: see MdForceRequest. */
typedef struct {
    bool advances, finds_kinetic;
    PortDoubles twice_kinetic, mass;
    MdVelocities v;
    MdPositions next_x;
    PortDoubles half_kick;
    double timestep;
    MdDisplacementTest displacement;
} MdEpilogue;

/* The first member of every traversal's arguments. */
typedef struct {
    MdTiles tiles;
    PortDoubles values;
    const void *table;
    int table_bytes;   /* a multiple of 16 */
    double trims_from; /* a costly term adds nothing beyond this squared distance */
    MdTileChoice choice;
    int prefetched_tiles; /* all, if other cores write the positions that a core stages; else 0 */
    int slots;            /* that the scratch is laid out for */
    double scale[4];      /* what mixed precision multiplies a position by: a power of 2 */

    /* Exact sums are fixed-point. These powers of 2 bound their terms. */
    double force_range, energy_range;

    MdForces f;
    MdColumns tally;
    int tally_columns;

    MdEpilogue epilogue;
} MdTraversal;

/* Declares a kernel for each arithmetic, and a launcher that picks among them. */
#define MD_DECLARE_TRAVERSAL(name, Args)                                                          \
    PORT_DECLARE_TEAM(name##_double, Args);                                                       \
    PORT_DECLARE_TEAM(name##_mixed, Args);                                                        \
    PORT_DECLARE_TEAM(name##_exact, Args);                                                        \
    PORT_UNUSED static inline void name(PortExec *exec, MdArithmetic arithmetic, PortTeams teams, \
                                        const MdTraversal *args) {                                \
        (arithmetic == MD_ARITHMETIC_DOUBLE  ? name##_double                                      \
         : arithmetic == MD_ARITHMETIC_MIXED ? name##_mixed                                       \
                                             : name##_exact)(exec, teams, (const Args *)args);    \
    }                                                                                             \
    typedef Args name##_Args

typedef void MdTraversalKernel(PortExec *exec, MdArithmetic arithmetic, PortTeams teams,
                               const MdTraversal *args);

/* What the kernels will use: double for mixed, while any tile is too wide for floats. */
MdArithmetic md_traversal_arithmetic(const MdNeighbor *neighbor);

/* Fills in all but the values, the table, trims_from, the scale and the ranges, which are the pair
 * style's. */
void md_traversal_prepare(MdTraversal *traversal, MdNeighbor *neighbor,
                          const MdForceRequest *request);

/* Puts a table into `view`, as floats if `mixed`, and returns where it is. */
const void *md_traversal_upload(PortExec *exec, PortBytes *view, const double *values,
                                int64_t count, bool mixed);

/* The least power of 2 above `size` that leaves exact sums 13 bits of headroom. */
double md_traversal_range(double size);

/* Runs the kernel on every tile. While ghosts are on their way, it starts with those that need
 * none. */
void md_traversal_run(MdNeighbor *neighbor, MdTraversalKernel *kernel, int staging,
                      MdTraversal *args);

#endif
