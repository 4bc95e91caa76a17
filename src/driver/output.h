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
    int64_t asked_at, answer;                  /* the variable's last evaluation */
    Status failure; /* of that evaluation: the output is due at once, and reports it */
} DriverSchedule;

/* The first step due from `step` on, or INT64_MAX. Collective. */
int64_t driver_schedule_next(DriverSchedule *schedule, DriverSession *session, int64_t step);

/* Hands over the failure, if there is one. */
MUST_USE Status driver_schedule_check(DriverSchedule *schedule);

/* A dump or a periodic restart file. Each kind's struct starts with a DriverOutput. The hooks are
 * collective and return an agreed status. */
typedef struct DriverOutput DriverOutput;

typedef struct {
    const char *kind; /* "dump" or "restart": each kind has its own ids */
    bool rebuilds;    /* its steps rebuild the neighbor lists */
    /* The first step from `step` on that it wants, or INT64_MAX. A run asks from its first step. */
    int64_t (*next_step)(DriverOutput *output, DriverSession *session, int64_t step);
    /* On those steps, with the forces tallied, and before that step's thermo row. */
    Status (*write)(DriverOutput *output, DriverSession *session);
    /* When a signal ends the run early, on a step that has rebuilt. May be NULL. */
    Status (*interrupt)(DriverOutput *output, DriverSession *session);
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

/* For the run driver, over all outputs: the first step from `step` on that any wants; whether one
 * that wants this step also wants it to rebuild; and the two hooks. */
int64_t driver_output_next_step(DriverSession *session, int64_t step);
bool driver_output_rebuilds_on(DriverSession *session, int64_t step);
MUST_USE Status driver_output_write_due(DriverSession *session);
MUST_USE Status driver_output_interrupt(DriverSession *session);

#endif
