/* A compute measures something of the system when it is asked to. Each style is one file in this
 * folder, and one row in styles.c. Its struct starts with an MdCompute. */
#ifndef MD_COMPUTE_COMPUTE_H
#define MD_COMPUTE_COMPUTE_H

#include "md/compute/attributes.h"
#include "md/compute/thermometer.h"
#include "md/syntax.h"

/* What a compute or a fix offers: a scalar, a vector or an array, or both a scalar and a vector. An
 * extensive value grows with the number of atoms. It may also offer values for each atom. */
typedef struct {
    bool has_scalar, scalar_is_extensive;
    int rows;               /* 0 if there is only the scalar */
    int columns;            /* 0 for a vector */
    const bool *extensive;  /* for each element of the vector; NULL if none is */
    bool all_are_extensive; /* in place of that */
    bool grows;             /* rows are added as the run goes on; those yet to come read as 0 */
    double scalar;
    double *values; /* row after row */

    bool has_atom_values;
    int atom_columns;      /* 0 if each atom has one value, whose name then takes no index */
    MdColumns atom_values; /* (owned atom, column); a compute owns them, and a fix lends them */
} MdQuantity;

typedef enum { MD_WANT_SCALAR, MD_WANT_VALUES, MD_WANT_ATOMS, MD_WANTS } MdWant;

typedef struct MdCompute MdCompute;

/* How a compute finds what its arguments name. */
typedef struct {
    /* The present values of a name such as vx, c_ID[2] or v_NAME. If `column` is NULL, it only
     * checks the name. Collective. */
    Status (*column)(void *context, const char *name, MdAtomColumn *column);
    void *context;
    MdCompute **computes; /* the simulation's list */
} MdLookup;

/* The hooks are collective. */
typedef struct {
    MdSyntax syntax;
    MdQuantity shape;           /* what it offers, without the numbers */
    MdTally tally[MD_WANTS];    /* what the forces must have tallied, for each MdWant */
    bool is_recorded[MD_WANTS]; /* on `all`, it needs only a record of thermo.h */
    bool reads_atom_tally;      /* it needs each atom's own share of the tally, not only the sums */
    /* Optional: runs once, when the compute is defined. It may change the shape of the quantity. */
    Status (*setup)(MdCompute *compute, MdSystem *system);
    /* Optional: starts every run that has a set-up. */
    Status (*begin_run)(MdCompute *compute, MdSystem *system);
    /* Fills in that part of the quantity. There is room for the values of the atoms. */
    Status (*measure)(MdCompute *compute, MdSystem *system, MdWant want);
    /* Optional: frees what the struct points to, even after a failed setup. */
    void (*release)(MdCompute *compute, MdSystem *system);
} MdComputeStyle;

struct MdCompute {
    const MdComputeStyle *style;
    char *id;
    MdQuantity quantity;
    MdGroup group;
    /* A temperature's own. A pressure with a kinetic part borrows that of the compute
     * `temperature_id`, which is looked up before each measurement. NULL for other styles. */
    MdThermometer *thermometer;
    char *temperature_id;
    /* For one that a script has defined: the simulation's lists, and where it keeps its pair style.
     */
    struct MdNeighbor *neighbor;
    struct MdPair *const *pair;
    MdLookup lookup;
    int64_t measured_at[MD_WANTS]; /* for whoever shares measurements; 0 at first */
    bool reads_forces;             /* which only a step that tallies is known to have */
    bool is_measuring;
    const void *owner; /* the fix that has made it, or NULL */
    MdCompute *next;
};

/* compute pe and pe/atom. Without keywords it has both parts. Whoever knows the fixes adds theirs.
 */
typedef struct {
    MdCompute compute;
    bool of_pairs, of_fixes;
} MdPotentialEnergy;

/* The table of the styles. It ends with NULL. */
extern const MdComputeStyle *const md_compute_styles[];

/* Those of thermo_temp, thermo_pe and thermo_press, which always exist. */
extern const MdComputeStyle md_compute_temp, md_compute_pe, md_compute_pressure;
extern const MdComputeStyle md_compute_ke_atom, md_compute_pe_atom, md_compute_stress_atom;

/* Makes a compute pressure what the keyword `virial` makes it. */
void md_pressure_leave_out_motion(MdCompute *compute);

/* A compute whose arguments are still to be filled in. */
MdCompute *md_compute_create(const MdComputeStyle *style, const char *id);
void md_compute_destroy(MdCompute *compute, MdSystem *system);

/* Makes room for any values of the atoms, and calls the style's `measure`. Fails if the compute's
 * inputs depend on the compute itself. Collective. */
MUST_USE Status md_compute_measure(MdCompute *compute, MdSystem *system, MdWant want);

/* Writes m v^2 of the motion that is heat, in units of energy, for each atom. */
MUST_USE Status md_atom_heat_write(MdSystem *system, const MdThermal *thermal, PortDoubles values);

/* Which velocities are left once the bias of the thermometer `id` is taken out; all if it is NULL.
 */
MUST_USE Status md_computes_find_thermal(MdCompute *list, const MdSystem *system, const char *id,
                                         MdThermal *thermal);

/* Sets the compute up and puts it into the list. Takes it over even on failure. Collective. */
MUST_USE Status md_computes_add(MdCompute **list, MdCompute *compute, MdSystem *system);
/* NULL if none has that id. */
MdCompute *md_computes_find(MdCompute **list, const char *id);
void md_computes_remove(MdCompute **list, MdCompute *compute, MdSystem *system);

/* Finds a compute that must be of this style. */
MUST_USE Status md_computes_require_style(MdCompute **list, const char *id,
                                          const MdComputeStyle *style, MdCompute **compute);

/* What a command may want a compute for. */
typedef enum { MD_THERMOMETER, MD_BAROMETER } MdInstrument;

/* Finds a compute that is such an instrument, and so has a thermometer. */
MUST_USE Status md_computes_require(MdCompute *list, const char *id, MdInstrument instrument,
                                    MdCompute **compute);
/* Checks the same, and replaces the string *chosen by a copy of the ID. */
MUST_USE Status md_computes_choose(MdCompute *list, const char *id, MdInstrument instrument,
                                   char **chosen);
/* The same for a thermometer. As in LAMMPS, the compute `pressure_id`, unless that is NULL, changes
 * to this thermometer too. */
MUST_USE Status md_computes_choose_temperature(MdCompute *list, const char *id, char **chosen,
                                               const char *pressure_id);

/* Counts the atoms of every thermometer, and calls each `begin_run`. Collective. */
MUST_USE Status md_computes_begin_run(MdCompute *list, MdSystem *system);

/* Whether a fix or a compute, whose own group is `own`, acts on this group or has it as an
 * argument. */
bool md_arguments_use_group(const MdSyntax *syntax, const void *self, MdGroup own, MdGroup group);

/* Frees the strings and the regions that the arguments have put into a fix or a compute. */
void md_arguments_release(const MdSyntax *syntax, void *self);

#endif
