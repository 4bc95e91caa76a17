/* What the commands of one input share. Every rank runs every command. */
#ifndef IO_SESSION_H
#define IO_SESSION_H

#include "io/files.h"
#include "md/step/simulation.h"

typedef struct IoSession {
    MdSimulation *simulation;
    MdSystem *system; /* the simulation's */

    struct IoScript *script; /* the interpreter and its variables */

    IoFiles *files;          /* the register of what the job reads and writes */
    struct IoLog *log;       /* the screen and the log file */
    struct IoThermo *thermo; /* which columns are printed, and when */
    struct IoReport *report; /* what --json and the YAML report collect */
    struct IoRun *run;       /* the run under way, or the last one */

    struct IoGeometry *geometry; /* the lattice and the regions */
    int processors[3];           /* the rank grid asked for, with 0 for any */

    struct {
        bool steepest, running;
        bool ends_early; /* on this step, which so gets a frame and a restart file */
        int norm;
        double max_move;
    } minimize; /* from min_style and min_modify; 0 is the default */

    struct IoOutput *outputs;  /* dumps and periodic restart files: see io/output.h */
    struct IoResumed *resumed; /* what a restart file holds for fixes yet to be defined */
} IoSession;

/* A session with a new system, which prints nothing until its log is opened. Borrows exec and
 * comm. All these functions are collective. */
IoSession *io_session_create(PortExec *exec, Comm *comm, const MdOptions *options);
void io_session_destroy(IoSession *session);

/* Starts again with a new system. Keeps the script's variables, the files, the log and the report.
 */
void io_session_clear(IoSession *session);

/* Runs a script that every rank holds in a string. Errors call it `name`. May be called again. */
MUST_USE Status io_session_run_text(IoSession *session, const char *name, const char *text);

#endif
