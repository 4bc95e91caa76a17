#include "driver/output.h"

#include "base/memory.h"
#include "formats/text/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

void driver_output_add(DriverSession *session, const char *id, DriverOutput *output) {
    output->id = base_format("%s", id);
    output->next = NULL;
    DriverOutput *old = driver_output_find(session, output->style->kind, id);
    if (old) driver_output_remove(session, old);

    DriverOutput **link = &session->outputs;
    while (*link) link = &(*link)->next;
    *link = output;
}

DriverOutput *driver_output_find(const DriverSession *session, const char *kind, const char *id) {
    for (DriverOutput *output = session->outputs; output; output = output->next)
        if (!strcmp(output->style->kind, kind) && !strcmp(output->id, id)) return output;
    return NULL;
}

void driver_output_remove(DriverSession *session, DriverOutput *output) {
    DriverOutput **link = &session->outputs;
    while (*link != output) link = &(*link)->next;
    *link = output->next;
    char *id = output->id;
    output->style->destroy(output, session);
    free(id);
}

Status driver_output_relocate(DriverSession *session) {
    if (!session->files->changes_folder) return STATUS_OK;
    for (DriverOutput *output = session->outputs; output; output = output->next)
        TRY(output->style->relocate(output, session));
    return STATUS_OK;
}

static bool wants(DriverOutput *output, DriverSession *session, int64_t step) {
    return output->style->next_step(output, session, step) == step;
}

int64_t driver_output_next_step(DriverSession *session, int64_t step) {
    int64_t first = INT64_MAX;
    for (DriverOutput *output = session->outputs; output; output = output->next) {
        const int64_t next = output->style->next_step(output, session, step);
        if (next < first) first = next;
    }
    return first;
}

bool driver_output_rebuilds_on(DriverSession *session, int64_t step) {
    for (DriverOutput *output = session->outputs; output; output = output->next)
        if (output->style->rebuilds && wants(output, session, step)) return true;
    return false;
}

/* Returns the first failure among the outputs, or else `status`. */
static Status collect(DriverSession *session, bool waits, Status status) {
    Status first = STATUS_OK;
    for (DriverOutput *output = session->outputs; output; output = output->next) {
        Status failure = output->style->collect ? output->style->collect(output, waits) : STATUS_OK;
        if (first)
            base_status_destroy(failure);
        else
            first = failure;
    }
    if (first) base_status_destroy(status);
    return first ? first : status;
}

Status driver_output_poll(DriverSession *session) {
    return collect(session, false, STATUS_OK);
}

Status driver_output_finish(DriverSession *session, Status status) {
    port_timer_switch(session->system->timer, MD_PHASE_OUTPUT);
    status = collect(session, true, status);
    port_timer_switch(session->system->timer, MD_PHASE_OTHER);
    return status;
}

Status driver_output_write_due(DriverSession *session) {
    driver_session_forget_values(session);
    for (DriverOutput *output = session->outputs; output; output = output->next) {
        if (!wants(output, session, session->system->step)) continue;
        /* A job that resumes from a restart file must find all the earlier frames, so an output
         * that is not written in the background waits for those that are. */
        if (!output->style->collect) TRY(collect(session, true, STATUS_OK));
        TRY(output->style->write(output, session));
    }
    return STATUS_OK;
}

Status driver_output_interrupt(DriverSession *session) {
    TRY(collect(session, true, STATUS_OK));
    for (DriverOutput *output = session->outputs; output; output = output->next)
        if (output->style->interrupt) TRY(output->style->interrupt(output, session));
    return STATUS_OK;
}

static Status evaluate_schedule(DriverSchedule *schedule, DriverSession *session) {
    const int64_t now = session->system->step;
    double value = 0;
    driver_session_forget_values(session);
    TRY(session->variable(session, schedule->variable, &value));
    /* The ranks must stop on the same step even if the variable reads a clock. */
    comm_broadcast(session->system->comm, &value, sizeof value, 0);
    if (!(floor(value) > (double)now))
        return BAD_INPUT("on step %" PRId64 ", v_%s gives %.15g, which is no later step", now,
                         schedule->variable, value);
    schedule->evaluated_on = now;
    schedule->next_due = value < 0x1p63 ? (int64_t)value : INT64_MAX;
    return STATUS_OK;
}

int64_t driver_schedule_next(DriverSchedule *schedule, DriverSession *session, int64_t step) {
    if (schedule->every) return md_next_multiple(step, schedule->every);
    /* Each run evaluates the variable afresh. */
    const MdSystem *system = session->system;
    const bool stale = schedule->next_due < step || schedule->evaluated_on < system->run_first ||
                       schedule->evaluated_on > system->step;
    if (stale && !schedule->failure)
        schedule->failure = comm_agree(system->comm, evaluate_schedule(schedule, session));
    return schedule->failure ? step : schedule->next_due;
}

Status driver_schedule_check(DriverSchedule *schedule) {
    Status failure = schedule->failure;
    schedule->failure = STATUS_OK;
    return failure;
}
