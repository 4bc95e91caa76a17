/* The halo is the shell around this rank's subdomain, and the ghosts are copies of the atoms in it.
 * A ghost's position is its owner's plus one periodic shift, and comes straight from the owner's
 * rank, however far away that is. In a view, the ghosts' rows follow those of the owned atoms.
 *
 * All of these functions are collective. */
#ifndef MD_DOMAIN_HALO_H
#define MD_DOMAIN_HALO_H

#include "md/domain/system.h"

typedef struct MdHalo MdHalo;

/* Communication is timed as Comm, after which the timer goes back to `phase`. */
MdHalo *md_halo_create(MdSystem *system, MdPhase phase);
void md_halo_destroy(MdHalo *halo);

/* Chooses as ghosts the atoms within `width` of the subdomain, and counts them. There are none
 * along the axes that `wraps` marks, where the caller finds the periodic images by itself, and none
 * beyond an open face of the box. */
MUST_USE Status md_halo_select(MdHalo *halo, double width, const bool wraps[3], int *ghosts);

/* Says whether kernels will run between the start of an update and its finish, until the ghosts are
 * next chosen. If not, the start does it all. Not collective. */
void md_halo_set_overlap(MdHalo *halo, bool overlaps);

/* Starts to update the ghosts' rows of the positions, or of a view with one value for each atom. */
void md_halo_start(MdHalo *halo, MdPositions x);
void md_halo_start_values(MdHalo *halo, PortDoubles values);

/* Whether an update has messages on their way, which kernels could overlap. Not collective. */
bool md_halo_is_in_flight(const MdHalo *halo);

/* Waits for the update, if one is under way. */
void md_halo_finish(MdHalo *halo);

/* Adds the ghosts' rows of atoms.f to their owners' rows, as half lists need. */
void md_halo_return_forces(MdHalo *halo);

/* Does the same for the first columns of a view of integers, and leaves the ghosts' rows 0. */
void md_halo_return_integers(MdHalo *halo, MdWholeColumns values, int columns);

#endif
