/* When the neighbor lists are rebuilt, and all that a rebuild involves. Collective. */
#ifndef MD_NEIGHBOR_H
#define MD_NEIGHBOR_H

#include "md/engine.h"

typedef struct {
    /* Settings, as in LAMMPS: rebuild when the lists' age is at least `delay` and a multiple of
     * `every`, and, under `check`, some atom has also moved half the skin. */
    double skin;
    int every, delay;
    bool check;

    double reach;      /* the longest cutoff plus the skin */
    bool wraps[3];     /* axes whose periodic images the engine reads without ghosts */
    int64_t built_at;  /* the step of the last rebuild */
    int64_t interval;  /* the steps between the last two */
    int64_t builds;    /* in this run, not counting its set-up */
    int64_t dangerous; /* of those, how many may have come too late and so missed pairs */
} MdNeighbor;

static inline bool md_neighbor_wraps_all(const MdNeighbor *neighbor) {
    return neighbor->wraps[0] && neighbor->wraps[1] && neighbor->wraps[2];
}

/* Whether the schedule allows a rebuild at this step. Not collective. */
bool md_neighbor_may_rebuild(const MdNeighbor *neighbor, int64_t step);

/* How many atoms lie within reach of a point, on average over the box. Not collective. */
double md_neighbor_expected(const MdSystem *system);

/* Whether this step must rebuild, once its atoms have moved. */
bool md_neighbor_is_due(MdSystem *system);

/* Migrates and sorts the atoms, fetches the ghosts, and lists the neighbors. */
MUST_USE Status md_neighbor_rebuild(MdSystem *system);

#endif
