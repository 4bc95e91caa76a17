/* minimize, min_style and min_modify. */
#include "script/commands/commands.h"

#include "driver/run.h"
#include "md/step/run.h"

Status script_command_min_style(DriverSession *session, ScriptWords *words) {
    script_words_drop_suffix(words);
    const bool steepest = script_take_keyword(
        words, "style", "cg sd", "hftn quickmin fire fire/old spin spin/cg spin/lbfgs");
    TRY(script_words_end(words));
    session->minimize.steepest = steepest;
    return STATUS_OK;
}

Status script_command_min_modify(DriverSession *session, ScriptWords *words) {
    enum { DMAX, NORM, LINE };
    static const char lacking[] = "alpha_damp discrete_factor integrator abcfire tmax tmin "
                                  "delaystep dtgrow dtshrink alpha0 alphashrink halfstepback "
                                  "initialdelay vdfmax";
    MdMinimizeSettings settings = session->minimize;
    do {
        const int keyword = script_take_keyword(words, "keyword", "dmax norm line", lacking);
        if (keyword == DMAX) settings.max_move = script_take_positive(words, "dmax");
        if (keyword == NORM) /* in the order of MdForceNorm */
            settings.norm = (MdForceNorm)script_take_keyword(words, "norm", "two max inf", NULL);
        if (keyword == LINE)
            script_take_keyword(words, "line search", "quadratic",
                                "backtrack forcezero spin_cubic spin_none");
    } while (script_words_left(words));
    TRY(script_words_end(words));
    session->minimize = settings;
    return STATUS_OK;
}

Status script_command_minimize(DriverSession *session, ScriptWords *words) {
    MdMinimizeSettings settings = session->minimize;
    settings.energy_tolerance = script_take_not_negative(words, "the energy tolerance");
    settings.force_tolerance = script_take_not_negative(words, "the force tolerance");
    settings.most_iterations = script_take_long(words, "the most iterations", 0, INT64_MAX);
    settings.most_evaluations = script_take_long(words, "the most evaluations", 0, INT64_MAX);
    TRY(script_words_end(words));
    return driver_run_is_skipped(session) ? STATUS_OK : driver_run_minimize(session, settings);
}
