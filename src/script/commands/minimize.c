/* The commands minimize, min_style and min_modify. */
#include "script/commands/commands.h"

#include "driver/run.h"
#include "md/step/run.h"

Status script_command_min_style(DriverSession *session, ScriptWords *words) {
    int style = 0;
    script_words_drop_suffix(words);
    TRY(script_words_keyword(words, "style", "cg sd",
                             "hftn quickmin fire fire/old spin spin/cg spin/lbfgs", &style));
    TRY(script_words_end(words));
    session->minimize.steepest = style == 1;
    return STATUS_OK;
}

Status script_command_min_modify(DriverSession *session, ScriptWords *words) {
    enum { DMAX, NORM, LINE };
    static const char lacking[] = "alpha_damp discrete_factor integrator abcfire tmax tmin "
                                  "delaystep dtgrow dtshrink alpha0 alphashrink halfstepback "
                                  "initialdelay vdfmax";
    double max_move = session->minimize.max_move;
    int norm = (int)session->minimize.norm;
    do {
        int keyword = 0;
        TRY(script_words_keyword(words, "keyword", "dmax norm line", lacking, &keyword));
        if (keyword == DMAX) TRY(script_words_positive(words, "dmax", &max_move));
        if (keyword == NORM) TRY(script_words_choice(words, "norm", "two max inf", &norm));
        if (keyword == LINE)
            TRY(script_words_only(words, "line search", "quadratic",
                                  "backtrack forcezero spin_cubic spin_none"));
    } while (script_words_left(words));
    TRY(script_words_end(words));
    session->minimize.max_move = max_move;
    session->minimize.norm = (MdForceNorm)norm;
    return STATUS_OK;
}

Status script_command_minimize(DriverSession *session, ScriptWords *words) {
    MdMinimizeSettings settings = session->minimize;
    TRY(script_words_not_negative(words, "the energy tolerance", &settings.energy_tolerance));
    TRY(script_words_not_negative(words, "the force tolerance", &settings.force_tolerance));
    TRY(script_words_long(words, "the most iterations", 0, INT64_MAX, &settings.most_iterations));
    TRY(script_words_long(words, "the most evaluations", 0, INT64_MAX, &settings.most_evaluations));
    TRY(script_words_end(words));
    return driver_run_minimize(session, settings);
}
