/* The values that every atom has under a name: an attribute such as vx (md/compute/attributes.h),
 * c_ID or c_ID[k] of a compute, the same with f_ for a fix, or v_NAME of an atom-style variable.
 * driver_names_expand (values.h) expands wildcards such as c_ID[*]. */
#ifndef DRIVER_ATOM_VALUES_H
#define DRIVER_ATOM_VALUES_H

#include "driver/session.h"

/* Gives the present values, and adds what they need to the session's needs. If `column` is NULL, it
 * only checks the name. The columns of one compute share a measurement until the next
 * driver_session_forget_values. Collective. */
MUST_USE Status driver_atom_column(DriverSession *session, const char *name, MdAtomColumn *column);

/* Whether a name that starts with c_ or f_ is of a compute or a fix that has values for each atom.
 */
bool driver_is_atom_quantity(DriverSession *session, const char *name);

/* Lets a compute look up the values and the computes that its arguments name. */
MdLookup driver_lookup(DriverSession *session);

#endif
