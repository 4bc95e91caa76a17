/* The neighbor lists hold, for each atom, the atoms that were within the cutoff plus the skin at
 * the last rebuild (Verlet, Phys. Rev. 159, 98). That distance is called the reach. The lists hold
 * every pair within the cutoff until some atom has moved half the skin.
 *
 * This file decides when to rebuild, and does all that a rebuild involves. How the lists are laid
 * out is up to an MdListStyle. */
#ifndef MD_NEIGHBOR_NEIGHBOR_H
#define MD_NEIGHBOR_NEIGHBOR_H

#include "md/domain/balance.h"
#include "md/domain/halo.h"
#include "md/neighbor/displacement.h"
#include "md/neighbor/excluder.h"
#include "md/neighbor/skin.h"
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
    bool has_own_skin; /* its build takes MdNeighbor.own_skin, and can also be a refresh */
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
    MdSkin own_skin;
    double reach;        /* of the cells and the ghosts: the longest cutoff plus the skin */
    bool wraps[3];       /* the periodic axes that need no ghosts */
    int64_t built_at;    /* the step of the last rebuild */
    int64_t listed_at;   /* the step of the last rebuild or refresh */
    int64_t lifetime;    /* the steps that the lists before these lasted */
    int64_t builds;      /* in this run, not counting its set-up */
    int64_t dangerous;   /* how many of those may have come too late, and so missed pairs */
    bool has_overlapped; /* in this run, forces were computed during an update of the halo */
    int64_t refreshes;   /* in this run */

    MdMigration *migration;
    MdBalance balance;
    MdHalo *halo;
    MdDisplacement displacement;
    bool tests_apart; /* the check needs its own kernel, since others than integrators move atoms */
    MdSort sort;
    MdCells cells;
    MdExcluderStore excluded;
    const MdListStyle *style;
    void *lists;
};

/* The settings start as LAMMPS's defaults. */
MdNeighbor *md_neighbor_create(MdSystem *system, const MdListStyle *style);
void md_neighbor_destroy(MdNeighbor *neighbor);

/* Starts a run for a pair style that asks this of the lists, and has set the system's cutoff. */
void md_neighbor_start(MdNeighbor *neighbor, const MdListRequest *request, bool is_dynamics);

/* For output that shows the rebuilds: from now on in this run, they follow the input's skin. */
void md_neighbor_follow_input(MdNeighbor *neighbor);

/* Once a step has moved the atoms: rebuilds if the schedule says so or if `must_rebuild`, and else
 * starts to update the ghosts. Collective. */
MUST_USE Status md_neighbor_update(MdNeighbor *neighbor, bool must_rebuild);

/* Lets the open faces act, migrates the atoms, sorts them, chooses the ghosts and builds the lists.
 * Collective. */
MUST_USE Status md_neighbor_rebuild(MdNeighbor *neighbor);

/* Whether this step renews the lists however little the atoms have moved. */
bool md_neighbor_is_scheduled(const MdNeighbor *neighbor);

/* Whether this step has a displacement check, which will very likely find nothing due. The answer
 * is the same on every rank. */
bool md_neighbor_is_likely_good(const MdNeighbor *neighbor);

/* The displacement check of a step, for the kernel that moves the atoms into that step. */
MdDisplacementTest md_neighbor_test_for(MdNeighbor *neighbor, int64_t step);

/* Launches the displacement check of this step, if it has one still to come, and the reduction of
 * its alarm over the ranks. It waits for neither if the channel is in the stream. Collective. */
void md_neighbor_test(MdNeighbor *neighbor);

/* The block of space to take for estimates of the density. A plane of atoms, in two dimensions or
 * between open faces, gets the thickness at which a sphere holds as many as a circle really does.
 */
MdBox md_neighbor_thicken(const MdSpace *space, MdBox box, double reach);

/* How many atoms lie within reach of a point, on average over the box. */
double md_neighbor_expected(const MdNeighbor *neighbor);

PORT_VIEW(MdTypeTable, double, 2, PORT_LAYOUT_RIGHT, MD_MAX_TYPES);

/* Fills the table with the square of cutoff + skin for each pair of types, or -1 if it is
 * excluded. Returns whether any of them falls short of the reach of the lists. */
bool md_neighbor_upload_reaches(const MdNeighbor *neighbor, double skin, MdTypeTable squares);

/* How far the lists reach, which a short skin of their own makes less than `reach`. */
static inline double md_neighbor_list_reach(const MdNeighbor *neighbor) {
    const MdSkin *skin = &neighbor->own_skin;
    return skin->listed < skin->input ? skin->cutoff + skin->listed : neighbor->reach;
}

static inline double md_sphere_volume(double radius) {
    return 4 * M_PI / 3 * radius * radius * radius;
}

static inline bool md_neighbor_has_ghosts(const MdNeighbor *neighbor) {
    const int *margin = neighbor->cells.margin;
    return margin[0] || margin[1] || margin[2];
}

#endif
