/* The host's lead over a GPU. Asking after each step whether to rebuild would leave the GPU idle.
 * So the host launches each step on the assumption that its lists are still good, and stays a step
 * or two ahead. If they are not, the displacement check has shut a gate on that step, whose kernels
 * then do nothing, as do those of all later ones. The host sees that, goes back to the step, and
 * rebuilds. How far ahead it was changes no bit of the result. Where launches are held, the host
 * gets further ahead, since it looks only after each batch of steps.
 *
 * Several ranks can do the same if their channel works in the stream. A reduction there gives them
 * all the same gate. Messages are sent even on skipped steps, so every rank must launch the same
 * number of those. What their messages leave in the ghosts is replaced before it is read. */
#ifndef MD_STEP_LEAD_H
#define MD_STEP_LEAD_H

#include "md/step/simulation.h"

typedef struct {
    MdSimulation *simulation;
    int64_t last; /* the step on which the lead ends */
    bool is_possible, needs_gate;
    int steps;                           /* how far ahead the host stays */
    int batch;                           /* the steps that it launches between two looks */
    const void *positions[MD_MOST_LEAD]; /* which of their two buffers the latest steps used */
} MdLead;

/* Starts to run ahead, if the hardware and the fixes allow it. */
MdLead md_lead_start(MdSimulation *simulation, int64_t last);

/* Takes the place of md_neighbor_update, but may first go back to an earlier step. `must_rebuild`
 * applies to the last step. On that step, or if `waits`, the device has done all earlier steps on
 * return. Collective. */
MUST_USE Status md_lead_update(MdLead *lead, bool waits, bool must_rebuild);

/* For a failure that the host has met in `step`, such as a variable that is not finite. If the
 * device has skipped that step, it goes back and returns true: the steps are then taken again. */
bool md_lead_retreat(MdLead *lead, int64_t step);

void md_lead_end(MdLead *lead);

#endif
