/* The values that a caller gets and sets by name. Those of the atoms pass through the host, and
 * every rank has all of them. All these functions are collective. */
#ifndef API_VALUES_H
#define API_VALUES_H

#include "api/job.h"

static inline Status api_require_box(const MdSystem *system) {
    return system->type_count ? STATUS_OK : BAD_INPUT("there is no box yet");
}

/* As minimd_get and minimd_set. */
MUST_USE Status api_values_get(minimd *job, const char *name, minimd_array *array);
MUST_USE Status api_values_set(minimd *job, const char *name, minimd_array array);

/* Computes the forces, the energy and the virial, unless they are current. */
MUST_USE Status api_update_forces(minimd *job);

/* For each atom of this rank, how many atoms of any rank have a lower id. Free the result. */
int64_t *api_atom_places(MdSystem *system);

#endif
