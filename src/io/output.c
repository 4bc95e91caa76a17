#include "io/output.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

void io_output_add(IoSession *session, const char *id, IoOutput *output) {
    output->id = base_format("%s", id);
    output->next = NULL;
    IoOutput *old = io_output_find(session, output->style->kind, id);
    if (old) io_output_remove(session, old);

    IoOutput **link = &session->outputs;
    while (*link) link = &(*link)->next;
    *link = output;
}

IoOutput *io_output_find(const IoSession *session, const char *kind, const char *id) {
    for (IoOutput *output = session->outputs; output; output = output->next)
        if (!strcmp(output->style->kind, kind) && !strcmp(output->id, id)) return output;
    return NULL;
}

void io_output_remove(IoSession *session, IoOutput *output) {
    IoOutput **link = &session->outputs;
    while (*link != output) link = &(*link)->next;
    *link = output->next;
    char *id = output->id;
    output->style->destroy(output, session);
    free(id);
}

static bool wants(IoOutput *output, IoSession *session, int64_t step) {
    return output->style->next_step(output, session, step) == step;
}

int64_t io_output_next_step(IoSession *session, int64_t step) {
    int64_t first = INT64_MAX;
    for (IoOutput *output = session->outputs; output; output = output->next) {
        const int64_t next = output->style->next_step(output, session, step);
        if (next < first) first = next;
    }
    return first;
}

bool io_output_rebuilds_on(IoSession *session, int64_t step) {
    for (IoOutput *output = session->outputs; output; output = output->next)
        if (output->style->rebuilds && wants(output, session, step)) return true;
    return false;
}

Status io_output_write_due(IoSession *session) {
    for (IoOutput *output = session->outputs; output; output = output->next)
        if (wants(output, session, session->system->step))
            TRY(output->style->write(output, session));
    return STATUS_OK;
}

Status io_output_interrupt(IoSession *session) {
    for (IoOutput *output = session->outputs; output; output = output->next)
        if (output->style->interrupt) TRY(output->style->interrupt(output, session));
    return STATUS_OK;
}
