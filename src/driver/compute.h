/* The values that thermo columns, expressions and averages name as c_ID, c_ID[i], c_ID[i][j], and
 * the same with f_ for a fix. Indices count from 1. The computes thermo_temp, thermo_pe and
 * thermo_press always exist. */
#ifndef DRIVER_COMPUTE_H
#define DRIVER_COMPUTE_H

#include "driver/session.h"

/* Whether the name starts with c_ or f_. */
bool driver_compute_is_named(const char *name);

/* Fails unless `name`, such as "c_msd[4]", is one number of a compute or fix that exists. An
 * extensive number grows with the system: `thermo_modify norm yes` divides its column by the number
 * of atoms, while expressions and averages take it as it is. `extensive` may be NULL. */
MUST_USE Status driver_compute_check(DriverSession *session, const char *name, bool *extensive);

/* The current value, never normalised. Checks the name first. Energies and pressures need a tally
 * of the current forces, and c_thermo_press[i] a tensor tally. Collective; the status is agreed. */
MUST_USE Status driver_compute_value(DriverSession *session, const char *name, double *value);

/* The energy that thermostats and barostats have handed to their baths: the keyword ecouple. */
double driver_compute_coupling_energy(DriverSession *session);

/* A list of names, each from base_allocate as the list itself is. */
typedef struct {
    char **name;
    int count;
} DriverNames;

/* Appends `name`, or all that a wildcard such as c_ID[*] or c_ID[2*4] stands for: elements of a
 * vector, or columns of an array. */
MUST_USE Status driver_compute_expand(DriverSession *session, const char *name, DriverNames *names);
void driver_names_destroy(DriverNames *names);

/* For the commands that choose a compute for the keyword temp or press. With one group, all
 * computes that give it are the same, so it is enough that this one does. */
MUST_USE Status driver_compute_require(DriverSession *session, const char *id, const char *keyword);

#endif
