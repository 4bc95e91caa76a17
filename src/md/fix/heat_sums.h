/* The sums that fix nvt, npt or nph needs where those of half_step_sums.h do not serve: on a group,
 * with a bias, or with a barostat that tells the axes apart. One pass over the atoms finds them. */
#ifndef MD_FIX_HEAT_SUMS_H
#define MD_FIX_HEAT_SUMS_H

#include "md/fix/motion.h"

/* A thermostat needs only the first two. */
enum {
    MD_HEAT_MVV = MD_SUM_MVV, /* the m v^2 that the thermometer counts */
    MD_HEAT_ATOMS,            /* how many atoms that is over */
    MD_HEAT_AXES,             /* the same m v^2 for each axis */
    /* The last three are the virial's diagonal if a step closes. Without the tensor in the tally,
     * the first of them has the trace. Otherwise they are the part of MD_HEAT_AXES that the fix
     * scales. */
    MD_HEAT_VIRIAL = MD_HEAT_AXES + 3,
    MD_HEAT_SCALED = MD_HEAT_VIRIAL,
    MD_HEAT_SUMS = MD_HEAT_VIRIAL + 3
};

typedef struct {
    const MdThermometer *thermometer;
    int count;   /* of sums */
    bool closes; /* the velocities are taken as the fix's closing half kick will leave them */
    const double *strain; /* in device memory: a factor for each axis after that kick, or NULL */
} MdHeatRequest;

/* How many doubles each sum takes. */
static inline int md_heat_slices(const MdSystem *system) {
    return md_system_is_exact(system) ? MD_SUM_SLICES : 1;
}

/* Leaves the totals of all ranks in device memory, which must have room for all the sums. It waits
 * for the device only if the job's channel must. Collective. */
void md_heat_sum(const MdFix *fix, MdSystem *system, const MdHeatRequest *request, double *sums);

/* For the start of a run: gives the host the sums as the velocities are now, with the virial. */
void md_heat_read(const MdFix *fix, MdSystem *system, double totals[MD_HEAT_SUMS]);

#endif
