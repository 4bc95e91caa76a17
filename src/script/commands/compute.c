/* compute, compute_modify and uncompute. The styles are in md/compute/. */
#include "script/commands/commands.h"

#include "driver/atom_values.h"
#include "driver/run.h"
#include "md/variants/variants.h"

Status script_command_compute(DriverSession *session, ScriptWords *words) {
    MdCompute *compute = md_compute_create((const MdComputeStyle *)words->syntax, words->id);
    compute->group = words->group;
    compute->neighbor = session->simulation->neighbor;
    compute->pair = &session->simulation->pair;
    compute->lookup = driver_lookup(session);
    Status status = script_arguments_read(session, words, words->syntax, compute);
    if (!status) status = script_require_box(session);
    if (!status && compute->style->reads_atom_tally &&
        md_variant_has_half_lists(&session->system->options))
        status = BAD_INPUT("it needs full neighbor lists, as the default kernels have");
    if (!status && compute->style->begin_run) session->run->resumable = false;
    if (!status) return md_computes_add(&session->simulation->computes, compute, session->system);
    md_compute_destroy(compute, session->system);
    return status;
}

Status script_command_compute_modify(DriverSession *session, ScriptWords *words) {
    const char *id = script_take_text(words, "the ID");
    double extra = (double)NAN;
    int is_dynamic = -1;
    do {
        if (script_take_keyword(words, "keyword", "extra/dof extra dynamic/dof dynamic", NULL) < 2)
            extra = script_take_double(words, "the degrees of freedom to leave out");
        else
            is_dynamic = script_take_yes_no(words, "dynamic/dof");
    } while (script_words_left(words));
    TRY(script_words_end(words));
    MdCompute *compute = md_computes_find(&session->simulation->computes, id);
    if (compute && !compute->thermometer && isnan(extra)) return STATUS_OK; /* it always counts */
    TRY(md_computes_require(session->simulation->computes, id, MD_THERMOMETER, &compute));
    if (!isnan(extra)) compute->thermometer->extra = extra;
    if (is_dynamic >= 0) compute->thermometer->is_dynamic = is_dynamic;
    return STATUS_OK;
}

Status script_command_uncompute(DriverSession *session, ScriptWords *words) {
    const char *id = script_take_text(words, "the ID");
    TRY(script_words_end(words));
    MdCompute *compute = md_computes_find(&session->simulation->computes, id);
    if (!compute) return BAD_INPUT("there is no compute '%.80s'", id);
    if (compute->thermometer) session->run->resumable = false; /* a fix may be using it */
    /* Thermo output always has its own three. */
    if (!format_is_among(id, "thermo_temp thermo_pe thermo_press"))
        md_computes_remove(&session->simulation->computes, compute, session->system);
    return STATUS_OK;
}
