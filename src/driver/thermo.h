/* Thermo output: the table that a run prints, and the keywords that formulas share with it. */
#ifndef DRIVER_THERMO_H
#define DRIVER_THERMO_H

#include "driver/output.h"
#include "md/compute/thermo.h"

/* ---- thermo_keyword.c ----
 * The quantities that thermo columns and formulas name, such as temp, pe and pxx. */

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
    MdThermo thermo; /* as the computes that thermo_modify has chosen give it */
    double fix_energy;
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
 * It measures if need be, and fails for an energy or a pressure before any run. Collective.
 */
MUST_USE Status driver_keyword_value(const DriverKeyword *keyword, DriverSample *sample,
                                     double *value);

/* The sum of the masses of all atoms. Collective. */
double driver_total_mass(MdSystem *system);

/* ---- thermo.c ---- */

enum { DRIVER_MAX_THERMO_COLUMNS = 1000 };

typedef struct {
    char *name;                   /* a keyword, or v_NAME, c_ID or f_ID */
    const DriverKeyword *keyword; /* NULL unless it is one */
    char *format;                 /* or NULL; this and the other formats have been checked */
    char *line_format;            /* its field of `format line`; any other format overrides it */
    double scale;                 /* applies to the printed value alone */
} DriverColumn;

typedef struct DriverThermo {
    DriverSchedule schedule; /* all 0 for the first and the last step only */
    DriverColumn *columns;
    int column_count;
    int preset_count;   /* the columns of `one` or `multi`, without the volume; 0 for `custom` */
    const char *header; /* replaces the columns' titles, unless NULL */

    /* What thermo_modify sets. */
    enum { DRIVER_NORM_BY_UNITS, DRIVER_NORM_YES, DRIVER_NORM_NO } norm;
    char *temperature_id, *pressure_id; /* of computes; NULL for thermo_temp and thermo_press */
    bool flush;
    bool multiline;
    char *float_format, *int_format; /* or NULL */
} DriverThermo;

DriverThermo *driver_thermo_create(void);
void driver_thermo_destroy(DriverThermo *thermo);

/* Each replaces the columns, and undoes all that thermo_modify has set. The presets are the styles
 * `one` and `multi`. */
void driver_thermo_set_preset(DriverThermo *thermo, bool multi);
void driver_thermo_set_columns(DriverThermo *thermo, const char *const *names, int count);
void driver_thermo_reset_formats(DriverThermo *thermo);

const char *driver_column_title(const DriverColumn *column);
bool driver_column_is_integer(const DriverColumn *column);

/* An extensive value as thermo output gives it: divided by the number of atoms, or as it is. */
double driver_thermo_normalize(const DriverSession *session, double value);
bool driver_thermo_is_normalized(const DriverSession *session);

/* What a row needs from the forces. */
MdTally driver_thermo_tally(const DriverThermo *thermo);

/* Prints the row of the current step, and the header above a run's first. Collective. */
MUST_USE Status driver_thermo_write_row(DriverSession *session, bool first);

#endif
