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

/* How the work of an update is divided between its start and its finish. */
typedef enum {
    MD_HALO_AT_ONCE,   /* the start does it all */
    MD_HALO_IN_FLIGHT, /* the start sends the messages, and kernels run while they travel */
    MD_HALO_AS_ERRAND  /* the finish does it all, on one thread, while the others run a kernel */
} MdHaloOverlap;

/* The choice holds until the ghosts are next chosen. Not collective. */
void md_halo_set_overlap(MdHalo *halo, MdHaloOverlap overlap);
/* Whether that choice is an errand. Not collective. */
bool md_halo_is_errand(const MdHalo *halo);

/* Whether a host's first thread packs the positions without the others. Not collective. */
bool md_halo_packs_alone(const MdHalo *halo);

/* Starts to update the ghosts' rows of the positions, or of a view with one value for each atom.
 * The owned atoms' rows must not change before the finish. */
void md_halo_start(MdHalo *halo, MdPositions x);
void md_halo_start_values(MdHalo *halo, PortDoubles values);

/* Whether an update has work left that kernels could overlap. Not collective. */
bool md_halo_is_in_flight(const MdHalo *halo);

/* Waits for the update, if one is under way. */
void md_halo_finish(MdHalo *halo);

/* Adds the ghosts' rows of atoms.f to their owners' rows, as half lists need. */
void md_halo_return_forces(MdHalo *halo);

/* Does the same for the first columns of a view of integers, and leaves the ghosts' rows 0. */
void md_halo_return_integers(MdHalo *halo, MdWholeColumns values, int columns);

#endif
