#include "app/verify.h"

#include "app/verify_all_pairs.h"
#include "base/memory.h"
#include "md/compute/digest.h"
#include "md/compute/thermo.h"
#include "md/step/run.h"
#include "md/variants/variants.h"
#include "script/script.h"

#include <inttypes.h>
#include <stdlib.h>

enum { STEPS = 60 };

typedef struct {
    const char *name;
    int types;
    bool eam;
    uint64_t digest; /* after STEPS steps in exact arithmetic */
    MdSpace space;
    bool excludes;
} Case;

static const Case cases[] = {
    {"LJ", 1, false, .digest = 0xae3ce6121011ed44},
    {"LJ, two types", 2, false, .digest = 0x644f3a95e7dd2fa4},
    {"EAM", 1, true, .digest = 0x7dfc9da4693f4934},
    {"EAM alloy", 2, true, .digest = 0x339fd4ca4501d14e},
    {"LJ, 2-D", 1, false, .digest = 0x8ce816492bcab696,
     .space = {{{MD_SHRUNK, MD_SHRUNK_TO_MINIMUM}}, .is_flat = true}, .excludes = true},
    {"EAM slab", 2, true, .digest = 0x87b8d0dab728f59a, .space.boundary[2] = {MD_SHRUNK, MD_SHRUNK},
     .excludes = true},
};

/* The melt at 10 cells a side, and what LAMMPS gives for it at step 100. It avoids `loop geom`,
 * under which a build with float positions would draw other velocities. */
static const char melt_script[] = "lattice fcc 0.8442\n"
                                  "region box block 0 10 0 10 0 10\n"
                                  "create_box 1 box\n"
                                  "create_atoms 1 box\n"
                                  "mass 1 1.0\n"
                                  "velocity all create 1.44 87287\n"
                                  "pair_style lj/cut 2.5\n"
                                  "pair_coeff 1 1 1.0 1.0\n"
                                  "neigh_modify delay 0 every 20 check no\n"
                                  "fix 1 all nve\n"
                                  "run 100\n";
static const double melt_temperature = 0.753710851919, melt_energy = -5.753075494147,
                    melt_pressure = 0.256202204304;
static const uint64_t melt_digest = 0x3432df6faffa46af;

typedef enum { PASSED, FAILED, SKIPPED } Result;

/* A check of a number, a check of a digest, or a case that was skipped or ended in an error. */
typedef struct AppCheck {
    const char *subject;
    const char *name; /* NULL if it stands for the whole case */
    Result result;
    double deviation, limit;
    char found[17], wanted[17]; /* the digests, or empty */
    Status failure;
} AppCheck;

typedef struct {
    PortExec *exec;
    Comm *comm;
    DriverLog *log;
    MdOptions options;
    const char *subject; /* the case under way */
    AppChecks *checks;
} Verifier;

/* --- The table and the report. */

static void print_row(const Verifier *verifier, const char *check, const char *found,
                      const char *wanted, const char *result) {
    driver_log_printf(verifier->log, "%-14s %-24s %-17s %-17s %s\n", verifier->subject, check,
                      found, wanted, result);
}

static void record(Verifier *verifier, AppCheck check) {
    AppChecks *checks = verifier->checks;
    check.subject = verifier->subject;
    checks->items = base_reallocate(checks->items, (size_t)checks->count + 1, sizeof check);
    checks->items[checks->count++] = check;
}

static void check_error(Verifier *verifier, const char *name, double error, double limit) {
    const bool passed = fabs(error) <= limit;
    char found[32], wanted[32] = "0";
    snprintf(found, sizeof found, "%.2g", fabs(error));
    if (limit > 0) snprintf(wanted, sizeof wanted, "at most %.2g", limit);
    print_row(verifier, name, found, wanted, passed ? "ok" : "FAILED");
    record(verifier, (AppCheck){.name = name,
                                .result = passed ? PASSED : FAILED,
                                .deviation = fabs(error),
                                .limit = limit});
}

static void check_digest(Verifier *verifier, const char *name, uint64_t found, uint64_t wanted) {
    AppCheck check = {.name = name, .result = found == wanted ? PASSED : FAILED};
    snprintf(check.found, sizeof check.found, "%016" PRIx64, found);
    snprintf(check.wanted, sizeof check.wanted, "%016" PRIx64, wanted);
    print_row(verifier, name, check.found, check.wanted, found == wanted ? "ok" : "FAILED");
    record(verifier, check);
}

/* A case that ends in an error has failed, and the others still run. Consumes `status`. */
static void check_status(Verifier *verifier, Status status) {
    if (!status) return;
    driver_log_printf(verifier->log, "%-14s FAILED: %s\n", verifier->subject, status->message);
    record(verifier, (AppCheck){.result = FAILED, .failure = status});
}

static int count_results(const AppChecks *checks, Result result) {
    int count = 0;
    for (int k = 0; k < checks->count; k++) count += checks->items[k].result == result;
    return count;
}

static void write_check(const AppCheck *check, FormatDocument *json) {
    static const char *const results[] = {
        [PASSED] = "ok", [FAILED] = "failed", [SKIPPED] = "skipped"};
    format_document_open(json, NULL, FORMAT_DOCUMENT_MAP);
    format_document_text(json, "case", check->subject);
    format_document_text(json, "check", check->name);
    format_document_text(json, "result", results[check->result]);
    if (check->failure) format_document_text(json, "error", check->failure->message);
    if (check->found[0]) {
        format_document_text(json, "found", check->found);
        format_document_text(json, "wanted", check->wanted);
    } else if (check->name) {
        format_document_number(json, "deviation", check->deviation);
        format_document_number(json, "limit", check->limit);
    }
    format_document_close(json);
}

void app_verify_write_checks(const AppChecks *checks, FormatDocument *json) {
    format_document_open(json, "checks", FORMAT_DOCUMENT_LIST);
    for (int k = 0; k < checks->count; k++) write_check(&checks->items[k], json);
    format_document_close(json);
}

void app_verify_release_checks(AppChecks *checks) {
    for (int k = 0; k < checks->count; k++) base_status_destroy(checks->items[k].failure);
    free(checks->items);
}

/* --- The samples. */

static Status start_sample(const Verifier *verifier, const Case *which, const MdOptions *options,
                           AppSample *sample) {
    const bool is_flat = which->space.is_flat;
    const AppRecipe recipe = {.seed = 87287,
                              .cells = {is_flat ? 30 : 7, is_flat ? 22 : 6, is_flat ? 1 : 8},
                              .spacing = 1.68,
                              .jitter = 0.12,
                              .speed = 2,
                              .types = which->types,
                              .eam = which->eam,
                              .cutoff = 2.5,
                              .skin = 0.3,
                              .space = which->space,
                              .excludes_types = which->excludes && which->types > 1,
                              .excludes_groups = which->excludes};
    TRY(app_sample_create(sample, &recipe, verifier->exec, verifier->comm, options));
    return md_run_setup(sample->simulation, STEPS, MD_TALLY_TENSOR);
}

static Status total_energy(MdSystem *system, double *energy) {
    MdThermo thermo;
    TRY(md_thermo_measure(system, &thermo));
    *energy = (thermo.kinetic_energy + thermo.pair_energy) / (double)system->atoms.total;
    return STATUS_OK;
}

static Status check_physics(Verifier *verifier, const AppSample *sample) {
    const double limit = app_all_pairs_tolerance(&verifier->options);
    AppDeviation deviation;
    TRY(app_all_pairs_compare(sample, &deviation));
    check_error(verifier, "listed pairs", deviation.pairs, 0);
    check_error(verifier, "forces", deviation.force, limit);
    check_error(verifier, "energy", deviation.energy, limit);
    check_error(verifier, "pressure tensor", deviation.virial, limit);

    double before, after;
    TRY(total_energy(sample->system, &before));
    TRY(md_run_advance(sample->simulation, STEPS, MD_TALLY_TENSOR, false));
    TRY(total_energy(sample->system, &after));
    TRY(app_all_pairs_compare(sample, &deviation));
    check_error(verifier, "forces after the run", deviation.force,
                limit + app_all_pairs_shift_rounding(sample));
    check_error(verifier, "energy conservation", after - before, 1e-3);
    return STATUS_OK;
}

/* Runs a new sample, `stride` steps at a time, and checks its digest. */
static void check_rerun(Verifier *verifier, const Case *which, const MdOptions *options, int stride,
                        const char *check, uint64_t wanted) {
    AppSample sample;
    Status status = start_sample(verifier, which, options, &sample);
    for (int step = 0; step < STEPS && !status; step += stride)
        status = md_run_advance(sample.simulation, stride, MD_TALLY_SCALARS, false);
    if (!status) check_digest(verifier, check, md_digest(sample.system), wanted);
    check_status(verifier, status);
    app_sample_destroy(&sample);
}

static MdOptions exact_options(const Verifier *verifier) {
    MdOptions options = verifier->options;
    options.arithmetic = MD_ARITHMETIC_EXACT;
    return options;
}

static void verify_case(Verifier *verifier, const MdVariant *variant, const Case *which) {
    verifier->subject = which->name;
    const MdPairs needed = which->eam         ? MD_PAIRS_ALL
                           : which->types > 1 ? MD_PAIRS_TWO_BODY
                                              : MD_PAIRS_UNIFORM_LJ;
    if (variant->pairs < needed) {
        print_row(verifier, "not in these kernels", "", "", "skipped");
        record(verifier, (AppCheck){.result = SKIPPED});
        return;
    }
    AppSample sample;
    Status status = start_sample(verifier, which, &verifier->options, &sample);
    if (!status) status = check_physics(verifier, &sample);
    if (!status && variant->any_arithmetic) {
        const MdOptions exact = exact_options(verifier);
        check_rerun(verifier, which, &verifier->options, 1, "repeated step by step",
                    md_digest(sample.system));
        check_rerun(verifier, which, &exact, STEPS, "recorded digest", which->digest);
    }
    check_status(verifier, status);
    app_sample_destroy(&sample);
}

/* --- The melt, which goes through the interpreter and the set-up too. */

typedef Status MeltCheck(Verifier *verifier, MdSystem *system);

static Status check_melt_thermo(Verifier *verifier, MdSystem *system) {
    const double limit = app_is_single_precision(&verifier->options) ? 1e-4 : 1e-8;
    MdThermo thermo;
    TRY(md_thermo_measure(system, &thermo));
    const double energy = thermo.pair_energy / (double)system->atoms.total;
    check_error(verifier, "temperature at step 100", thermo.temperature - melt_temperature, limit);
    check_error(verifier, "energy at step 100", energy - melt_energy, limit);
    check_error(verifier, "pressure at step 100", thermo.pressure - melt_pressure, 10 * limit);
    return STATUS_OK;
}

static Status check_melt_digest(Verifier *verifier, MdSystem *system) {
    check_digest(verifier, "recorded digest", md_digest(system), melt_digest);
    return STATUS_OK;
}

static void verify_melt(Verifier *verifier, const MdOptions *options, MeltCheck *check) {
    verifier->subject = "Melt";
    DriverSession *session = script_session_create(verifier->exec, verifier->comm, options);
    const Status status = script_run(session, "melt", melt_script);
    check_status(verifier, status ? status : check(verifier, session->system));
    script_session_destroy(session);
}

Status app_verify(PortExec *exec, Comm *comm, const MdOptions *options, DriverLog *log,
                  AppChecks *checks) {
    const MdVariant *variant = md_variant_find(options->engine->name);
    Verifier verifier = {.exec = exec,
                         .comm = comm,
                         .log = log,
                         .options = *options,
                         .subject = "Case",
                         .checks = checks};
    const MdOptions exact = exact_options(&verifier);
    print_row(&verifier, "Check", "Found", "Wanted", "Result");
    for (int k = 0; k < BASE_LENGTH(cases); k++) verify_case(&verifier, variant, &cases[k]);
    verify_melt(&verifier, options, check_melt_thermo);
    if (variant->any_arithmetic) verify_melt(&verifier, &exact, check_melt_digest);

    const int failed = count_results(checks, FAILED), made = failed + count_results(checks, PASSED);
    if (failed) return base_fail(STATUS_VERIFY_FAILED, "%d of %d checks failed", failed, made);
    driver_log_printf(log, "All %d checks passed.\n", made);
    return STATUS_OK;
}
