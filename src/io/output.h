/* Something that a run stops for on certain steps: a dump or a restart file. Each kind's
 * struct starts with an IoOutput. Hooks are collective and return an agreed status. */
#ifndef IO_OUTPUT_H
#define IO_OUTPUT_H

#include "io/session.h"

typedef struct IoOutput IoOutput;

typedef struct {
    const char *kind; /* "dump" or "restart": each kind has its own ids */
    bool rebuilds;    /* its steps rebuild the neighbor lists */
    /* The first step from `step` on that it wants, or INT64_MAX. A run asks from its first step. */
    int64_t (*next_step)(IoOutput *output, IoSession *session, int64_t step);
    /* On those steps, with the forces tallied, and before that step's thermo row. */
    Status (*write)(IoOutput *output, IoSession *session);
    /* When a signal ends the run early, on a step that has rebuilt. May be NULL. */
    Status (*interrupt)(IoOutput *output, IoSession *session);
    void (*destroy)(IoOutput *output, IoSession *session);
} IoOutputStyle;

struct IoOutput {
    const IoOutputStyle *style;
    char *id; /* owned by the session */
    IoOutput *next;
};

/* Takes over the output, which replaces any of the same kind and id. */
void io_output_add(IoSession *session, const char *id, IoOutput *output);
IoOutput *io_output_find(const IoSession *session, const char *kind, const char *id);
void io_output_remove(IoSession *session, IoOutput *output);

/* For the run driver, over all outputs: the first step from `step` on that any wants; whether one
 * that wants this step also wants it to rebuild; and the two hooks. */
int64_t io_output_next_step(IoSession *session, int64_t step);
bool io_output_rebuilds_on(IoSession *session, int64_t step);
MUST_USE Status io_output_write_due(IoSession *session);
MUST_USE Status io_output_interrupt(IoSession *session);

#endif
