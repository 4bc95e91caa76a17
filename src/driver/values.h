/* The values that thermo columns, formulas and averages refer to by name: c_ID, c_ID[i] or
 * c_ID[i][j] for a compute, the same with f_ for a fix, and v_NAME for a variable. Indices count
 * from 1. The functions that measure or evaluate are collective. */
#ifndef DRIVER_VALUES_H
#define DRIVER_VALUES_H

#include "driver/session.h"

/* What an error says after the name of such values, where they do not belong. */
#define DRIVER_NOT_GLOBAL \
    "has a value for each atom, where a global one is needed: compute reduce makes one"

/* Whether the name starts with c_ or f_. */
bool driver_is_compute_or_fix(const char *name);

/* The present value of one number, such as "c_msd[4]". If `value` is NULL, it only checks the name.
 * For a compute or a fix, it sets *extensive unless that is NULL. An extensive value is one that
 * `thermo_modify norm yes` divides by the number of atoms; this function never does. */
MUST_USE Status driver_value(DriverSession *session, const char *name, double *value,
                             bool *extensive);

/* The parts of a name that starts with c_ or f_. */
enum { DRIVER_MAX_ID_BYTES = 255 };
typedef struct {
    char prefix; /* 'c' or 'f' */
    char id[DRIVER_MAX_ID_BYTES + 1];
    int index[2], index_count;
    MdCompute *compute; /* NULL for a fix */
} DriverReference;

/* Looks up a compute or a fix, and gives the shape of its output without measuring anything. */
MUST_USE Status driver_quantity_find(DriverSession *session, const char *name,
                                     DriverReference *reference, MdQuantity *quantity);
/* Then brings one part of that output up to date. The values last until the next measurement. */
MUST_USE Status driver_quantity_measure(DriverSession *session, const DriverReference *reference,
                                        MdWant part, MdQuantity *quantity);

/* A global vector, or a column of a global array. */
typedef struct {
    const double *values;
    int count, stride;
} DriverVector;

static inline double driver_vector_at(DriverVector vector, int k) {
    return vector.values[(int64_t)k * vector.stride];
}

/* Looks up a vector as c_ID, or a column as c_ID[2]. Unless it `measures`, it gives only the count.
 */
MUST_USE Status driver_vector(DriverSession *session, const char *name, bool measures,
                              DriverVector *vector);

typedef MdNames DriverNames;

/* Appends `name`, or all that a wildcard such as c_ID[*] or c_ID[2*4] stands for: elements of a
 * vector, or columns of an array or of the values of each atom. */
MUST_USE Status driver_names_expand(DriverSession *session, const char *name, DriverNames *names);
void driver_names_destroy(DriverNames *names);

/* Finds the thermometer of a temperature or a pressure, and notes what reading it needs. Between
 * runs, it counts its atoms anew. Collective. */
MUST_USE Status driver_thermometer(DriverSession *session, const char *id, MdInstrument instrument,
                                   const MdThermometer **thermometer);

/* What the fixes add to the potential energy. Collective. */
double driver_fix_energy(DriverSession *session);

/* Lets a fix look up the script's variables. */
MdEvaluator driver_evaluator(DriverSession *session);

#endif
