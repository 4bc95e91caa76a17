/* minimize, min_style and min_modify. */
#include "script/commands/commands.h"

#include "driver/run.h"
#include "md/step/run.h"

Status script_command_min_style(DriverSession *session, ScriptWords *words) {
    script_words_drop_suffix(words);
    const int style = script_take_keyword(/* in the order of MdMinimizeStyle */
                                          words, "style", "cg sd fire",
                                          "hftn quickmin fire/old spin spin/cg spin/lbfgs");
    TRY(script_words_end(words));
    session->minimize.style = (MdMinimizeStyle)style;
    return STATUS_OK;
}

static double take_between(ScriptWords *words, const char *what, double least, double most) {
    const double value = script_take_not_negative(words, what);
    if (value < least) script_words_reject(words, "%s must be at least %g", what, least);
    if (value > most) script_words_reject(words, "%s must be at most %g", what, most);
    return value;
}

// clang-format off
enum { DMAX, NORM, LINE, INTEGRATOR, TMAX, TMIN, DELAYSTEP, DTGROW, DTSHRINK, ALPHA0, ALPHASHRINK,
       HALFSTEPBACK, INITIALDELAY, VDFMAX };
static const char keywords[] = "dmax norm line integrator tmax tmin delaystep dtgrow dtshrink "
                               "alpha0 alphashrink halfstepback initialdelay vdfmax";
// clang-format on

static void take_fire_setting(ScriptWords *words, int keyword, MdFireSettings *fire) {
    if (keyword == INTEGRATOR) /* in the order of MdFireIntegrator */
        fire->integrator = (MdFireIntegrator)script_take_keyword(
            words, "integrator", "eulerimplicit verlet leapfrog eulerexplicit", NULL);
    if (keyword == TMAX) fire->longest = script_take_positive(words, "tmax");
    if (keyword == TMIN) fire->shortest = script_take_not_negative(words, "tmin");
    if (keyword == DELAYSTEP) fire->delay = script_take_int(words, "delaystep", 0, INT32_MAX);
    if (keyword == DTGROW) fire->dt_growth = take_between(words, "dtgrow", 1, HUGE_VAL);
    if (keyword == DTSHRINK) fire->dt_shrink = take_between(words, "dtshrink", 0, 1);
    if (keyword == ALPHA0) fire->first_alpha = take_between(words, "alpha0", 0, 1);
    if (keyword == ALPHASHRINK) fire->alpha_shrink = take_between(words, "alphashrink", 0, 1);
    if (keyword == HALFSTEPBACK) fire->steps_back = script_take_yes_no(words, "halfstepback");
    if (keyword == INITIALDELAY) fire->delays_at_start = script_take_yes_no(words, "initialdelay");
    if (keyword == VDFMAX) fire->most_uphill = script_take_int(words, "vdfmax", 0, INT32_MAX);
}

Status script_command_min_modify(DriverSession *session, ScriptWords *words) {
    MdMinimizeSettings settings = session->minimize;
    do {
        const int keyword =
            script_take_keyword(words, "keyword", keywords, "alpha_damp discrete_factor abcfire");
        if (keyword == DMAX) settings.max_move = script_take_positive(words, "dmax");
        if (keyword == NORM) /* in the order of MdForceNorm */
            settings.norm = (MdForceNorm)script_take_keyword(words, "norm", "two max inf", NULL);
        if (keyword == LINE)
            script_take_keyword(words, "line search", "quadratic",
                                "backtrack forcezero spin_cubic spin_none");
        take_fire_setting(words, keyword, &settings.fire);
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
