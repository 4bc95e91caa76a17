/* The quantities that thermo columns and expressions name, such as temp, pe and pxx. */
#ifndef DRIVER_THERMO_KEYWORD_H
#define DRIVER_THERMO_KEYWORD_H

#include "driver/session.h"
#include "md/compute/thermo.h"

/* What a keyword is computed from. The last two need a tally of the current forces. */
typedef enum {
    DRIVER_SOURCE_SETTINGS,
    DRIVER_SOURCE_BOX,
    DRIVER_SOURCE_CLOCK,
    DRIVER_SOURCE_VELOCITIES,
    DRIVER_SOURCE_FORCES,
    DRIVER_SOURCE_TENSOR
} DriverKeywordSource;

/* What the keywords of one row share, so that it is measured once. */
typedef struct {
    DriverSession *session;
    MdSystem *system; /* the session's */
    bool measured;
    MdThermo thermo;
} DriverSample;

typedef struct {
    const char *name;
    const char *title; /* of its column, as LAMMPS spells it */
    DriverKeywordSource source;
    enum { DRIVER_KEYWORD_INTENSIVE, DRIVER_KEYWORD_EXTENSIVE, DRIVER_KEYWORD_INTEGER } kind;
    double (*value)(const DriverSample *sample, int argument);
    int argument;
} DriverKeyword;

/* Copies the name of every keyword into an array that has room for this many. */
enum { DRIVER_MAX_KEYWORDS = 128 };
void driver_keyword_names(const char **names);

/* NULL if there is none of that name. */
const DriverKeyword *driver_keyword_find(const char *name);

/* Fills in the sample. Fails if an atom is lost or a value is not finite. Collective. */
MUST_USE Status driver_keyword_measure(DriverSample *sample);

/* The keyword's present value, divided by the number of atoms where `thermo_modify norm` says so.
 * It measures first if need be, and fails for an energy or a pressure before any run. Collective.
 */
MUST_USE Status driver_keyword_value(const DriverKeyword *keyword, DriverSample *sample,
                                     double *value);

/* The sum of the masses of all atoms. Collective. */
double driver_total_mass(MdSystem *system);

#endif
