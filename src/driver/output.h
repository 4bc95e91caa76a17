/* The outputs that a run stops for, and the steps on which each is due. */
#ifndef DRIVER_OUTPUT_H
#define DRIVER_OUTPUT_H

#include "driver/session.h"

/* The steps on which a thermo row, a dump or a restart file is due: the multiples of N, or those
 * that a variable names one after another. */
enum { DRIVER_SCHEDULE_NAME_BYTES = 256 };
typedef struct {
    int64_t every;                             /* 0 with a variable */
    char variable[DRIVER_SCHEDULE_NAME_BYTES]; /* without its v_ */
    int64_t evaluated_on, next_due; /* when the variable was last evaluated, and its value */
    Status failure;                 /* if that failed, the output is due at once, to report it */
} DriverSchedule;

/* The first step due from `step` on, or INT64_MAX. Collective. */
int64_t driver_schedule_next(DriverSchedule *schedule, DriverSession *session, int64_t step);

/* Returns the failure of the last evaluation, if there was one, and forgets it. */
MUST_USE Status driver_schedule_check(DriverSchedule *schedule);

/* A dump or a periodic restart file. Each kind's struct starts with a DriverOutput. The hooks are
 * collective and return an agreed status. */
typedef struct DriverOutput DriverOutput;

typedef struct {
    const char *kind; /* "dump" or "restart": each kind has its own ids */
    bool rebuilds;    /* its steps rebuild the neighbor lists */
    /* The first step from `step` on that it is due, or INT64_MAX. */
    int64_t (*next_step)(DriverOutput *output, DriverSession *session, int64_t step);
    /* On those steps, with the forces tallied, and before that step's thermo row. */
    Status (*write)(DriverOutput *output, DriverSession *session);
    /* For an output whose `write` goes on in the background: returns that write's failure, once.
     * Unless it `waits`, it passes over a write that is still under way. May be NULL. */
    Status (*collect)(DriverOutput *output, bool waits);
    /* When a signal ends the run early, on a step that has rebuilt. May be NULL. */
    Status (*interrupt)(DriverOutput *output, DriverSession *session);
    /* Claims the names that it has yet to open in the present folder. */
    Status (*relocate)(DriverOutput *output, DriverSession *session);
    void (*destroy)(DriverOutput *output, DriverSession *session);
} DriverOutputStyle;

struct DriverOutput {
    const DriverOutputStyle *style;
    char *id; /* owned by the session */
    DriverOutput *next;
};

/* Takes over the output, which replaces any of the same kind and id. */
void driver_output_add(DriverSession *session, const char *id, DriverOutput *output);
DriverOutput *driver_output_find(const DriverSession *session, const char *kind, const char *id);
void driver_output_remove(DriverSession *session, DriverOutput *output);

/* For a run, over all outputs: the first step from `step` on that is due; whether an output that is
 * due on this step needs a rebuild; and the hooks `write` and `interrupt`. */
int64_t driver_output_next_step(DriverSession *session, int64_t step);
bool driver_output_rebuilds_on(DriverSession *session, int64_t step);
MUST_USE Status driver_output_write_due(DriverSession *session);
MUST_USE Status driver_output_interrupt(DriverSession *session);

/* Call this before outputs are written. As in LAMMPS, a file goes into the folder that the job is
 * in when the file is opened. Collective. */
MUST_USE Status driver_output_relocate(DriverSession *session);

/* Returns the failure of a write that has ended in the background, without waiting. Collective. */
MUST_USE Status driver_output_poll(DriverSession *session);

/* Waits until all that is written in the background is complete. A run must call this however it
 * ends, and pass its status. That is returned unless a write has failed, which came before it.
 * Collective. */
MUST_USE Status driver_output_finish(DriverSession *session, Status status);

#endif
