/* A session is one simulation together with its log, its outputs and the settings that commands
 * leave for later ones. Every rank holds one, and runs every command on it. */
#ifndef DRIVER_SESSION_H
#define DRIVER_SESSION_H

#include "driver/timer.h"
#include "formats/files.h"
#include "formats/restart/restart.h"
#include "md/domain/region.h"
#include "md/minimize/minimize.h"
#include "md/setup/lattice.h"
#include "portability/profile.h"

typedef struct DriverRegion {
    char *name;
    MdRegion region;
    struct DriverRegion *next;
} DriverRegion;

typedef struct DriverSession DriverSession;

/* A formula looks up the same values on every step. So what one evaluation needed tells whether the
 * later ones can work from a record of the thermo sums (md/step/records.h). */
typedef struct {
    bool measurement;   /* anything of the atoms, or of a box that a fix changes */
    bool tally;         /* anything that a step has only if it tallies */
    bool present_state; /* something that a record does not hold */
    bool energy;        /* the potential energy */
    bool diagonal;      /* of the pressure tensor, or the pressure */
    bool is_to_act;     /* set beforehand, if a fix is going to act on the formula's value */
} DriverNeeds;

/* `check` returns the number of a signal that asks the job to stop, or 0. It may be NULL. */
typedef struct {
    int (*check)(void *context);
    void *context;
} DriverInterrupt;

struct DriverSession {
    /* These outlast `clear`. */
    FormatFiles *files;               /* the files that the job reads and writes */
    struct DriverLog *log;            /* the screen and the log file */
    struct DriverReport *report;      /* what --json and the YAML report collect */
    const DriverInterrupt *interrupt; /* or NULL */
    int partition;                    /* which of the job's this is, from 0 */
    bool outlives_errors;             /* as a library's does; the program stops at the first */
    struct Script *script; /* the interpreter, of which the driver knows only the next member */
    /* Gives the present value of v_NAME, where `name` is without the prefix. If `value` is NULL, it
     * only checks that the variable exists. Collective. */
    Status (*variable)(DriverSession *session, const char *name, double *value);
    /* The same for an atom-style variable. It adds to `needs` only what the formula needs beyond
     * the atoms' own arrays. */
    Status (*atom_variable)(DriverSession *session, const char *name, MdAtomColumn *column);
    bool (*is_atom_variable)(const DriverSession *session, const char *name);
    double peaks[PORT_PEAKS]; /* of the hardware, once --profile has measured them */
    bool shows_rebuilds; /* some line of the script does, so they must follow the input's skin */

    MdSimulation *simulation;
    MdSystem *system;             /* the simulation's */
    struct DriverRun *run;        /* the run under way, or the last one */
    struct DriverThermo *thermo;  /* which columns are printed, and when */
    struct DriverOutput *outputs; /* a list of the dumps and periodic restart files */
    FormatSavedFix *saved_fixes;  /* what a restart file holds for fixes yet to be defined */

    bool has_changed;  /* in some way that may change the forces, since they were last set up */
    DriverNeeds needs; /* of the values that were looked up since it was last cleared */
    int64_t inquiries; /* counts the calls of driver_session_forget_values */

    MdLattice lattice;           /* at first none, with a spacing of 1 */
    DriverRegion *regions;       /* a list */
    int processors[3];           /* the rank grid asked for, with 0 for any */
    MdMinimizeSettings minimize; /* what min_style and min_modify have set */
    DriverTimer timer;
};

/* A session with an empty system and no interpreter. It prints nothing until its log is opened, and
 * borrows exec and comm. All these functions are collective. */
DriverSession *driver_session_create(PortExec *exec, Comm *comm, const MdOptions *options);
void driver_session_destroy(DriverSession *session);

/* Starts again with an empty system, as the command `clear` does. */
void driver_session_clear(DriverSession *session);

/* Values that are looked up together share their measurements. Each command, row, sample, round of
 * dumps and evaluation for a fix starts with this, since anything may have changed before it. */
static inline void driver_session_forget_values(DriverSession *session) {
    session->inquiries++;
}

/* A record does not hold the number of atoms, so none serves while atoms may be lost. */
static inline void driver_session_clear_needs(DriverSession *session) {
    driver_session_forget_values(session);
    session->needs = (DriverNeeds){.present_state = session->system->lost_rule != MD_LOST_ERROR};
}

/* Call this when a fix has sampled, after clearing the needs before it did. */
static inline void driver_session_note_needs(const DriverSession *session, MdFix *fix) {
    fix->defers = !session->needs.present_state;
    fix->skips_tally = !session->needs.tally;
    fix->unread = (session->needs.energy ? 0 : MD_UNREAD_ENERGY) |
                  (session->needs.diagonal ? 0 : MD_UNREAD_DIAGONAL);
}

/* A NULL name stands for all of space. The result is valid until the region is removed. */
MUST_USE Status driver_region_find(DriverSession *session, const char *name, MdRegion *region);

/* The link to the region of this name, or else the one at the end of the list. */
DriverRegion **driver_region_link(DriverSession *session, const char *name);

/* Unlinks and frees the region that *link points to. */
void driver_region_remove(DriverRegion **link);

#endif
