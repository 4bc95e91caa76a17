/* compute and uncompute. The styles are in md/compute/. */
#include "io/commands.h"
#include "io/commands/arguments.h"
#include "io/geometry.h"
#include "io/text.h"

Status io_command_compute(IoSession *session, IoWords *words) {
    MdCompute *compute = md_compute_create((const MdComputeStyle *)words->syntax, words->id);
    Status status = io_arguments_read(session, words, words->syntax, compute);
    if (!status) status = io_geometry_require_box(session);
    if (!status) return md_computes_add(&session->simulation->computes, compute, session->system);
    md_compute_destroy(compute, session->system);
    return status;
}

Status io_command_uncompute(IoSession *session, IoWords *words) {
    const char *id = NULL;
    TRY(io_words_text(words, "the ID", &id));
    TRY(io_words_end(words));
    MdCompute *compute = md_computes_find(&session->simulation->computes, id);
    if (!compute) return base_fail(STATUS_BAD_INPUT, "there is no compute '%.80s'", id);
    /* Thermo output always has its own three. */
    if (!io_text_is_among(id, "thermo_temp thermo_pe thermo_press"))
        md_computes_remove(&session->simulation->computes, compute, session->system);
    return STATUS_OK;
}
