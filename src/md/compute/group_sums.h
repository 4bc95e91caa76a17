/* Sums over the atoms of a group, or over those of them that lie in a region. All are collective,
 * and all but md_group_count and md_group_bounds need md_system_upload_masses. */
#ifndef MD_COMPUTE_GROUP_SUMS_H
#define MD_COMPUTE_GROUP_SUMS_H

#include "md/domain/subset.h"
#include "md/domain/system.h"

int64_t md_group_count(MdSystem *system, MdSubset subset);
/* How many atoms are in both groups. */
int64_t md_group_count_shared(MdSystem *system, MdGroup one, MdGroup other);

/* The position and the velocity of the centre of mass, from unwrapped atoms, or the total force. */
typedef enum { MD_CENTER_POSITION, MD_CENTER_VELOCITY, MD_CENTER_FORCE } MdCenterQuantity;

/* Returns the mass. Without atoms, all is 0. */
double md_group_center(MdSystem *system, MdSubset subset, MdCenterQuantity quantity,
                       double vector[3]);

/* Three components, each times the mass, and then the mass. */
enum { MD_CENTER_MASS = 3, MD_CENTER_SUMS };
typedef struct {
    MdSum sum[MD_CENTER_SUMS];
} MdCenterSums;

/* Within a run: leaves this rank's sums for the position in device memory, and does not wait. */
void md_group_sum_positions(MdSystem *system, MdGroup group, MdCenterSums *sums);

/* The least block that holds the atoms. Without any, its lower faces are at 1e20 and its upper ones
 * at -1e20, as in LAMMPS. */
MdBox md_group_bounds(MdSystem *system, MdSubset subset);

#endif
