/* A traversal walks the neighbor lists of every tile and sums a pair term. A *.pair.c file plugs
 * its term into traverse.h, and is compiled for each arithmetic. This is the host's side of it. */
#ifndef MD_FORCE_TRAVERSAL_H
#define MD_FORCE_TRAVERSAL_H

#include "md/domain/closing.h"
#include "md/force/pair.h"
#include "md/neighbor/tiles/tiles.h"

/* What a launch works on. The last is for a launch with an errand: see portion.h. */
typedef enum { MD_ALL_TILES, MD_INTERIOR_TILES, MD_BOUNDARY_TILES, MD_INNER_EARLY } MdTileChoice;

/* What a traversal stages besides the positions. A kernel's `staging` is a sum of these flags. */
enum {
    MD_STAGE_SIGN =
        1, /* for two types: a number below 0 for the first, and above 0 for the second */
    MD_STAGE_VALUE = 2,  /* each atom's element of `values` */
    MD_STAGE_TYPE = 4,   /* each atom's type, as `kind_of` renames it */
    MD_STAGE_TABLE = 8,  /* one copy of `table` for the team */
    MD_STAGE_ROLES = 16, /* with MD_STAGE_VALUE: the values are the roles of an MdBetween */
    /* The kernel pushes neighbors (three_body.h). A CPU's slots then have room for the sums, and a
     * GPU's lists are not split. */
    MD_STAGE_PUSHES = 32
};

enum { MD_STAGE_BETWEEN = MD_STAGE_VALUE | MD_STAGE_ROLES };

/* What the force kernel does with an atom's force once it has the sum: see MdForceRequest. */
typedef struct {
    bool advances, one_mass;
    MdPartialSums sums; /* with no rows if they are not wanted */
    const double *scale;
    PortDoublesLean mass, half_kick;
    MdVelocitiesLean v;
    MdPositionsLean next_x;
    double timestep;
    MdDisplacementTest displacement;
    MdClosing closing;
    /* On a host, the first atoms prefetch rows of next_x for the halo: see epilogue.h. */
    int prefetching_atoms, ghosts_per_atom;
    int share; /* of the atoms for each thread, if the others' rows are prefetched too; else 0 */
} MdEpilogue;

/* The scratch for the parts of a tile's sums: see epilogue.h. */
PORT_INLINE int md_epilogue_parts(int warp) {
    return warp > 1 ? MD_MAX_SPLIT_LANES / warp : 8;
}

PORT_INLINE int md_epilogue_doubles(const MdEpilogue *epilogue, int warp) {
    return md_epilogue_parts(warp) * epilogue->sums.count * epilogue->sums.slices;
}

/* The first member of every traversal's arguments. */
typedef struct {
    MdTiles tiles;
    PortDoublesLean values;
    const void *table;             /* the pair style's own, in the kernel's Real */
    int64_t table_bytes;           /* a multiple of 16 */
    double cutoff_squared;         /* the largest */
    uint8_t kind_of[MD_MAX_TYPES]; /* types of one kind share their part of the table */
    uint64_t kind_bits;            /* the low bits of a staged value that may hold a kind */
    MdPortionsLean portions;
    MdTileChoice choice;
    int split_every; /* as in MdOverlap */
    int first_ghost; /* its row */
    int tile_count;
    int tiles_ahead; /* how many tiles ahead a tile prefetches; 0 for none */
    int slots;       /* that the scratch has room for: a multiple of MD_BANKS */
    int split_lanes; /* the lanes of a team if it may split the lists, and else 0 */
    /* The last tile, if the tiles are to be taken in reverse, and else 0. A GPU's cache then still
     * has the first ones from the kernel before. */
    int last_tile_first;
    int scratch_bytes;
    double scale[4]; /* what mixed precision multiplies x, y, z by: a power of 2; the type by 1 */

    /* Exact sums are fixed-point. These powers of 2 bound their terms. */
    double force_range, energy_range;

    MdForcesLean f;
    MdColumnsLean tally;
    int tally_columns;
    int unread; /* as in MdForceRequest */

    MdEpilogue epilogue;
} MdTraversal;

/* Numbers the pairs of kinds in either order: (0, 0), (1, 0), (1, 1), (2, 0), and so on. */
PORT_INLINE int md_unordered_pair(int a, int b) {
    const int low = a < b ? a : b, high = a < b ? b : a;
    return (high * (high + 1) >> 1) + low;
}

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

/* Fills in all but the values, table, cutoff, scale and ranges, which the pair style sets. */
void md_traversal_prepare(MdTraversal *traversal, MdNeighbor *neighbor,
                          const MdForceRequest *request);

/* Copies `count` values into `view`, as floats if `mixed`, and makes them the traversal's table. */
void md_traversal_upload(MdTraversal *traversal, PortExec *exec, PortBytes *view,
                         const double *values, int64_t count, bool mixed);

/* The least power of 2 above `size` that leaves exact sums 13 bits of headroom. */
double md_traversal_range(double size);

/* Runs the kernel on every tile. While ghosts are on their way, it starts with those that need
 * none. */
void md_traversal_run(MdNeighbor *neighbor, MdTraversalKernel *kernel, int staging,
                      MdTraversal *args);

#endif
