/* The neighbor lists hold, for each atom, the atoms that were within the cutoff plus the skin at
 * the last rebuild (Verlet, Phys. Rev. 159, 98). That distance is called the reach. The lists hold
 * every pair within the cutoff until some atom has moved half the skin.
 *
 * This file decides when to rebuild, and does all that a rebuild involves. How the lists are laid
 * out is up to an MdListStyle. */
#ifndef MD_NEIGHBOR_NEIGHBOR_H
#define MD_NEIGHBOR_NEIGHBOR_H

#include "md/domain/halo.h"
#include "md/domain/migrate.h"
#include "md/neighbor/displacement.h"
#include "md/neighbor/sort.h"

typedef struct MdNeighbor MdNeighbor;

/* What a pair style asks of the lists. */
typedef struct {
    double cutoff[MD_MAX_TYPES][MD_MAX_TYPES];
    double length_scale; /* roughly the size of the smallest atom */
    bool tags_types;     /* there are two types, and each list entry on a GPU is to say which */
    bool is_costly;      /* a CPU is to list first the pairs that are likely within the cutoff */
} MdListRequest;

/* One way to lay out and build the lists. It keeps them in MdNeighbor.lists. */
typedef struct {
    /* The lists can refer to periodic images themselves. Then an axis that is neither cut between
     * ranks nor thinner than the reach needs no ghosts. */
    bool wraps;
    Status (*prepare)(MdNeighbor *neighbor); /* at the start of every run */
    MdCellShape (*cell_shape)(MdNeighbor *neighbor);
    Status (*build)(MdNeighbor *neighbor);  /* once the atoms and the ghosts are in their cells */
    int64_t (*count)(MdNeighbor *neighbor); /* of entries, with those of a half list taken twice */
    void (*release)(MdNeighbor *neighbor);
} MdListStyle;

struct MdNeighbor {
    MdSystem *system;

    /* The settings, as in LAMMPS. A step rebuilds if the lists' age is at least `delay` and a
     * multiple of `every`, and, under `check`, if some atom has also moved half the skin. */
    double skin;
    int every, delay;
    bool check;

    const MdListRequest *request;
    double reach;      /* the longest cutoff plus the skin */
    bool wraps[3];     /* the axes that need no ghosts */
    int64_t built_at;  /* the step of the last rebuild */
    int64_t interval;  /* the steps between the last two */
    int64_t builds;    /* in this run, not counting its set-up */
    int64_t dangerous; /* how many of those may have come too late, and so missed pairs */

    MdMigration *migration;
    MdHalo *halo;
    MdDisplacement *displacement;
    MdSort sort;
    MdCells cells;
    const MdListStyle *style;
    void *lists;
};

/* The settings start as LAMMPS's defaults. */
MdNeighbor *md_neighbor_create(MdSystem *system, const MdListStyle *style);
void md_neighbor_destroy(MdNeighbor *neighbor);

/* Once a step has moved the atoms: rebuilds if the schedule says so or if `must_rebuild`, and else
 * starts to update the ghosts. Collective. */
MUST_USE Status md_neighbor_update(MdNeighbor *neighbor, bool must_rebuild);

/* Migrates the atoms, sorts them, chooses the ghosts and builds the lists. Collective. */
MUST_USE Status md_neighbor_rebuild(MdNeighbor *neighbor);

/* The displacement check of the next step, for a kernel that moves the atoms into that step. */
MdDisplacementTest md_neighbor_next_test(MdNeighbor *neighbor);

/* How many atoms lie within reach of a point, on average over the box. */
double md_neighbor_expected(const MdNeighbor *neighbor);

/* The volume within reach of a point. */
static inline double md_neighbor_volume(const MdNeighbor *neighbor) {
    return 4 * M_PI / 3 * neighbor->reach * neighbor->reach * neighbor->reach;
}

static inline bool md_neighbor_has_ghosts(const MdNeighbor *neighbor) {
    return !(neighbor->wraps[0] && neighbor->wraps[1] && neighbor->wraps[2]);
}

#endif
