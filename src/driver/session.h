/* What the commands of one input share. Every rank runs every command. */
#ifndef DRIVER_SESSION_H
#define DRIVER_SESSION_H

#include "formats/files.h"
#include "md/step/simulation.h"

typedef struct DriverSession {
    MdSimulation *simulation;
    MdSystem *system; /* the simulation's */

    struct Script *script; /* the interpreter and its variables */

    FormatFiles *files;          /* the register of what the job reads and writes */
    struct DriverLog *log;       /* the screen and the log file */
    struct DriverThermo *thermo; /* which columns are printed, and when */
    struct DriverReport *report; /* what --json and the YAML report collect */
    struct DriverRun *run;       /* the run under way, or the last one */

    struct ScriptGeometry *geometry; /* the lattice and the regions */
    int processors[3];               /* the rank grid asked for, with 0 for any */

    struct {
        bool steepest, running;
        bool ends_early; /* on this step, which so gets a frame and a restart file */
        int norm;
        double max_move;
    } minimize; /* from min_style and min_modify; 0 is the default */

    struct DriverOutput *outputs;  /* dumps and periodic restart files: see driver/output.h */
    struct FormatResumed *resumed; /* what a restart file holds for fixes yet to be defined */
} DriverSession;

/* A session with a new system, which prints nothing until its log is opened. Borrows exec and
 * comm. All these functions are collective. */
DriverSession *driver_session_create(PortExec *exec, Comm *comm, const MdOptions *options);
void driver_session_destroy(DriverSession *session);

/* Starts again with a new system. Keeps the script's variables, the files, the log and the report.
 */
void driver_session_clear(DriverSession *session);

/* Runs a script that every rank holds in a string. Errors call it `name`. May be called again. */
MUST_USE Status driver_session_run_text(DriverSession *session, const char *name, const char *text);

#endif
