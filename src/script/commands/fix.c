/* fix, fix_modify and unfix. The styles that act on the atoms are in md/fix/. */
#include "script/commands/commands.h"

#include "driver/restart.h"
#include "driver/values.h"

Status script_command_fix(DriverSession *session, ScriptWords *words) {
    MdFix *fix = md_fix_create((const MdFixStyle *)words->syntax, words->id);
    fix->group = words->group;
    fix->evaluator = driver_evaluator(session);
    Status status = script_arguments_read(session, words, words->syntax, fix);
    if (!status) status = script_require_box(session);
    if (status) {
        md_fix_destroy(fix, session->system);
        return status;
    }
    TRY(md_simulation_add_fix(session->simulation, fix));
    return driver_restart_resume_fix(session, fix);
}

Status script_command_fix_modify(DriverSession *session, ScriptWords *words) {
    enum { TEMP, PRESS, ENERGY, VIRIAL };
    const char *id = script_take_text(words, "the ID"), *ids[2] = {NULL};
    int energy = -1;
    do {
        const int keyword = script_take_keyword(words, "keyword", "temp press energy virial",
                                                "respa dynamic/dof bodyforces colname");
        if (keyword <= PRESS) ids[keyword] = script_take_text(words, "the ID of a compute");
        if (keyword == ENERGY) energy = script_take_yes_no(words, "energy");
        if (keyword == VIRIAL) script_take_keyword(words, "virial", "no", "yes");
    } while (script_words_left(words));
    TRY(script_words_end(words));

    MdFix *fix = md_fixes_find(&session->simulation->fixes, id);
    if (!fix || fix->style->samples)
        return BAD_INPUT("there is no fix '%.80s' that acts on the atoms", id);
    MdCompute *computes = session->simulation->computes;
    if ((ids[TEMP] && !fix->temperature_id) || (ids[PRESS] && !fix->pressure_id))
        return BAD_INPUT("fix %s (%s) measures no %s", id, fix->style->syntax.name,
                         fix->temperature_id || !ids[TEMP] ? "pressure" : "temperature");
    if (ids[TEMP])
        TRY(md_computes_choose_temperature(computes, ids[TEMP], &fix->temperature_id,
                                           fix->pressure_id));
    if (ids[PRESS]) TRY(md_computes_choose(computes, ids[PRESS], MD_BAROMETER, &fix->pressure_id));
    if (energy > 0 && !fix->style->has_potential)
        return BAD_INPUT("fix %s (%s) has no potential energy", id, fix->style->syntax.name);
    if (energy >= 0) fix->adds_energy = energy;
    return STATUS_OK;
}

Status script_command_unfix(DriverSession *session, ScriptWords *words) {
    const char *id = script_take_text(words, "the ID");
    TRY(script_words_end(words));
    MdFix *fix = md_fixes_find(&session->simulation->fixes, id);
    if (!fix) return BAD_INPUT("there is no fix '%.80s'", id);
    md_simulation_remove_fix(session->simulation, fix);
    return STATUS_OK;
}
