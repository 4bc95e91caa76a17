/* The mean-square displacement of the unwrapped atoms from where they once were. Collective. */
#ifndef MD_ANALYSIS_MSD_H
#define MD_ANALYSIS_MSD_H

#include "md/sum.h"
#include "md/system.h"
#include "portability/kernel.h"

typedef struct MdMsd MdMsd;

/* The origins are those that a restart file held under `name`, or else the present positions. With
 * `comoving`, displacements are relative to the centre of mass. */
MUST_USE Status md_msd_create(MdSystem *system, const char *name, bool comoving, MdMsd **msd);
void md_msd_destroy(MdMsd *msd, MdSystem *system);

/* Along x, y and z, and their sum. Fails if atoms have been added or removed since. */
MUST_USE Status md_msd_measure(MdMsd *msd, MdSystem *system, double values[4]);

typedef struct {
    MdPositions x;
    MdImages image;
    MdColumns origin;
    MdBox box;
    PortDoubles mass; /* empty unless the centre of mass is wanted */
    int axis;
    bool exact;
} MdMsdArgs;

/* Sums over the displacements d along one axis. */
enum { MD_MSD_SQUARE, MD_MSD_PLAIN, MD_MSD_WEIGHTED, MD_MSD_MASS, MD_MSD_SUMS };
typedef struct {
    MdSum sum[MD_MSD_SUMS];
} MdMsdSums;

PORT_DECLARE_FOR(md_msd_mark, MdMsdArgs);
PORT_DECLARE_REDUCE(md_msd_sum, MdMsdArgs, MdMsdSums);

#endif
