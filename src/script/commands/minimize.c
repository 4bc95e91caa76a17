/* The commands minimize, min_style and min_modify. */
#include "md/minimize/minimize.h"
#include "driver/log.h"
#include "driver/run.h"
#include "driver/thermo.h"
#include "md/step/run.h"
#include "script/commands/commands.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static const double default_max_move = 0.1;

Status script_command_min_style(DriverSession *session, ScriptWords *words) {
    static const char *const styles[] = {"cg", "sd", NULL};
    int style = 0;
    script_words_drop_suffix(words);
    TRY(script_words_keyword(words, "style", styles,
                             "hftn quickmin fire fire/old spin spin/cg spin/lbfgs", &style));
    TRY(script_words_end(words));
    session->minimize.steepest = style == 1;
    return STATUS_OK;
}

Status script_command_min_modify(DriverSession *session, ScriptWords *words) {
    enum { DMAX, NORM, LINE };
    static const char *const keywords[] = {"dmax", "norm", "line", NULL};
    static const char *const norms[] = {"two", "max", "inf", NULL}; /* as in MdForceNorm */
    static const char lacking[] = "alpha_damp discrete_factor integrator abcfire tmax tmin "
                                  "delaystep dtgrow dtshrink alpha0 alphashrink halfstepback "
                                  "initialdelay vdfmax";
    double max_move = session->minimize.max_move;
    int norm = session->minimize.norm;
    do {
        int keyword = 0;
        TRY(script_words_keyword(words, "keyword", keywords, lacking, &keyword));
        if (keyword == DMAX) TRY(script_words_positive(words, "dmax", &max_move));
        if (keyword == NORM) TRY(script_words_choice(words, "norm", norms, &norm));
        if (keyword == LINE)
            TRY(script_words_only(words, "line search", "quadratic",
                                  "backtrack forcezero spin_cubic spin_none"));
    } while (script_words_left(words));
    TRY(script_words_end(words));
    session->minimize.max_move = max_move;
    session->minimize.norm = norm;
    return STATUS_OK;
}

static void print_statistics(DriverSession *session, const MdMinimizer *minimizer) {
    const MdSearchPoint *first = &minimizer->first, *last = &minimizer->search.here;
    driver_log_printf(session->log,
                      "\nMinimization stats:\n"
                      "  Stopping criterion = %s\n"
                      "  Energy initial, next-to-last, final = \n"
                      "    %18.15g %18.15g %18.15g\n"
                      "  Force two-norm initial, final = %.8g %.8g\n"
                      "  Force max component initial, final = %.8g %.8g\n"
                      "  Final line search alpha, max atom move = %.8g %.8g\n"
                      "  Iterations, force evaluations = %" PRId64 " %" PRId64 "\n\n",
                      minimizer->stop, driver_thermo_normalize(session, first->energy),
                      driver_thermo_normalize(session, minimizer->previous_energy),
                      driver_thermo_normalize(session, last->energy), sqrt(first->sums.f_f),
                      sqrt(last->sums.f_f), first->sums.largest_f, last->sums.largest_f,
                      last->alpha, last->alpha * last->sums.largest_h, minimizer->iterations,
                      minimizer->search.evaluations);
}

/* As in LAMMPS, one that uses up its iterations ends as a run does, on a step known beforehand. */
static bool ends_early(const MdMinimizer *minimizer) {
    return minimizer->stop && strcmp(minimizer->stop, "max iterations") != 0;
}

static Status descend(DriverSession *session, MdMinimizer *minimizer) {
    session->minimize.ends_early = ends_early(minimizer);
    TRY(driver_run_begin(session));
    while (!minimizer->stop) {
        TRY(md_minimizer_iterate(minimizer, session->system));
        session->minimize.ends_early = ends_early(minimizer);
        TRY(driver_run_write(session));
    }
    TRY(driver_run_end(session));
    print_statistics(session, minimizer);
    return STATUS_OK;
}

static Status minimize(DriverSession *session, const MdMinimizeSettings *settings) {
    MdSystem *system = session->system;
    if (md_system_is_exact(system))
        return base_fail(STATUS_BAD_INPUT, "minimize is not supported under --reproducible: "
                                           "minimize in a job of its own, and write_data");
    system->ramp_before = system->ramp_after = 0;
    driver_run_reset(session);
    TRY(md_run_setup_forces(session->simulation, settings->most_iterations, settings->tally));
    MdMinimizer minimizer;
    Status status = md_minimizer_create(&minimizer, session->simulation, settings);
    session->minimize.running = true;
    if (!status) status = descend(session, &minimizer);
    session->minimize.running = session->minimize.ends_early = false;
    md_minimizer_destroy(&minimizer, system);
    return status;
}

Status script_command_minimize(DriverSession *session, ScriptWords *words) {
    const double max_move = session->minimize.max_move;
    MdMinimizeSettings settings = {.norm = (MdForceNorm)session->minimize.norm,
                                   .max_move = max_move > 0 ? max_move : default_max_move,
                                   .steepest = session->minimize.steepest,
                                   .tally = driver_run_tally(session)};
    TRY(script_words_not_negative(words, "the energy tolerance", &settings.energy_tolerance));
    TRY(script_words_not_negative(words, "the force tolerance", &settings.force_tolerance));
    TRY(script_words_long(words, "the most iterations", 0, INT64_MAX, &settings.most_iterations));
    TRY(script_words_long(words, "the most evaluations", 0, INT64_MAX, &settings.most_evaluations));
    TRY(script_words_end(words));
    return minimize(session, &settings);
}
