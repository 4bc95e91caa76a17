/* Small disordered test systems, each made from a recipe with the same bits on any machine. */
#ifndef APP_VERIFY_SAMPLE_H
#define APP_VERIFY_SAMPLE_H

#include "md/force/two_body.h"
#include "md/pair/eam/eam.h"
#include "md/step/simulation.h"

/* A block of fcc crystal, in lj units, whose atoms are displaced and set moving at random. It is
 * centred on a corner of the box, so that it crosses every periodic boundary. Along an open
 * axis it lies within the box, and in two dimensions it is one plane of the crystal. */
typedef struct {
    uint32_t seed;
    int cells[3];
    double spacing;   /* a cell's edge */
    double jitter;    /* the largest displacement along each axis */
    double speed;     /* the largest velocity along each axis */
    double vacancies; /* the fraction of the sites that stay empty */
    double vacuum[3]; /* how much longer the box is than the block */
    double origin;    /* where the box starts on each axis */
    int types;        /* each has its own mass, and each pair of them its own potential */
    bool eam, morse;  /* or else Lennard-Jones; the two-body potentials are shifted */
    double cutoff;    /* the longest */
    double skin;
    MdSpace space;
    /* Types 1 and 2 ignore each other. The atoms whose ids are multiples of 3 ignore each other and
     * the multiples of 5, and the multiples of 16 ignore all. */
    bool excludes_types, excludes_groups;
    int grid[3]; /* the rank grid wanted, with 0 for any */
} AppRecipe;

typedef struct {
    MdSimulation *simulation;  /* ready for an NVE run that misses no pair; its ids have no gaps */
    MdSystem *system;          /* the simulation's */
    const MdTwoBody *two_body; /* its pair style, or NULL for EAM */
    bool morse, excludes_types, excludes_groups;
    MdEamTables eam; /* what the pair style was given, or zeros */
} AppSample;

/* Both are collective. Destroy the sample even after a failure. */
MUST_USE Status app_sample_create(AppSample *sample, const AppRecipe *recipe, PortExec *exec,
                                  Comm *comm, const MdOptions *options);
void app_sample_destroy(AppSample *sample);

#endif
