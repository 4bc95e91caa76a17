/* Ghosts: copies of the atoms within reach of this subdomain, each its owner's position plus one
 * periodic shift. They come straight from their owners, however far. All of this is collective,
 * and leaves the timer in the Force phase. */
#ifndef MD_HALO_H
#define MD_HALO_H

#include "md/engine.h"

typedef struct MdHalo MdHalo;

MdHalo *md_halo_create(MdSystem *system);
void md_halo_destroy(MdHalo *halo);

/* Chooses the ghosts anew and receives their positions. */
MUST_USE Status md_halo_rebuild(MdSystem *system);

/* Starts to update the ghosts' positions, or their rows in a view of one value for each atom. */
void md_halo_start(MdSystem *system);
void md_halo_start_values(MdSystem *system, PortDoubles values);

/* Whether an update has messages on their way, which kernels could overlap. */
bool md_halo_is_in_flight(const MdSystem *system);

/* Waits for the update, if one is under way. */
void md_halo_finish(MdSystem *system);

/* Adds the ghosts' rows of atoms.f to their owners', as half lists need. */
void md_halo_return_forces(MdSystem *system);

#endif
