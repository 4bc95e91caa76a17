#include "driver/report.h"

#include "base/memory.h"
#include "driver/thermo.h"
#include "md/variants/variants.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

DriverReport *driver_report_create(void) {
    return BASE_NEW(DriverReport, 1);
}

static void destroy_run(DriverRunRecord *run) {
    for (int k = 0; k < run->column_count; k++) free(run->titles[k]);
    free((void *)run->titles);
    free(run->keywords);
    free(run->values);
    free(run->summary.profile);
}

void driver_report_destroy(DriverReport *report) {
    if (!report) return;
    for (int r = 0; r < report->run_count; r++) destroy_run(&report->runs[r]);
    free(report->runs);
    free(report);
}

void driver_report_keep_last(DriverReport *report) {
    if (!report || report->run_count < 2) return;
    for (int r = 0; r < report->run_count - 1; r++) destroy_run(&report->runs[r]);
    report->runs[0] = report->runs[report->run_count - 1];
    report->run_count = 1;
}

static void add_column(DriverRunRecord *run, const char *title, const char *keyword) {
    base_append(&run->keywords, run->column_count ? " %s" : "%s", keyword);
    run->titles[run->column_count++] = base_format("%s", title);
}

void driver_report_begin_run(DriverReport *report, const DriverSession *session) {
    if (!report) return;
    const MdSystem *system = session->system;
    const DriverThermo *thermo = session->thermo;
    const MdPair *pair = md_simulation_pair(session->simulation);
    DriverRunRecord run = {.units = system->units.name,
                           .pair_style = pair ? pair->style->family : "none",
                           .lists = md_variant_describe_lists(&system->options),
                           .first_step = system->step,
                           .atoms = system->atoms.total,
                           .timestep = system->timestep,
                           .normalized = driver_thermo_is_normalized(session),
                           .titles = BASE_NEW(char *, thermo->column_count + 1),
                           .adds_step = thermo->multiline};
    memcpy(run.grid, system->domain.grid, sizeof run.grid);
    for (int k = 0; k < thermo->column_count; k++) {
        add_column(&run, driver_column_title(&thermo->columns[k]), thermo->columns[k].name);
        run.adds_step &= strcmp(thermo->columns[k].name, "step") != 0;
    }
    if (run.adds_step) add_column(&run, "Step", "step");
    report->runs = base_reallocate(report->runs, (size_t)report->run_count + 1, sizeof run);
    report->runs[report->run_count++] = run;
}

void driver_report_add_row(DriverReport *report, int64_t step, const double *values) {
    if (!report) return;
    DriverRunRecord *run = &report->runs[report->run_count - 1];
    const size_t row_bytes = (size_t)run->column_count * sizeof *values;
    if (run->row_count == run->row_room) {
        run->row_room = 2 * run->row_room + 2;
        run->values = base_reallocate(run->values, (size_t)run->row_room, row_bytes);
    }
    double *row = run->values + run->row_count++ * run->column_count;
    memcpy(row, values, row_bytes - run->adds_step * sizeof *values);
    if (run->adds_step) row[run->column_count - 1] = (double)step;
}

void driver_report_end_run(DriverReport *report, const DriverSummary *summary) {
    if (!report) {
        free(summary->profile);
        return;
    }
    report->runs[report->run_count - 1].summary = *summary;
    report->runs[report->run_count - 1].ended = true;
}

static void write_thermo(const DriverRunRecord *run, FormatDocument *document) {
    format_document_open(document, "thermo", FORMAT_DOCUMENT_MAP);
    format_document_flag(document, "per_atom", run->normalized);
    format_document_open(document, "columns", FORMAT_DOCUMENT_ROW);
    for (int k = 0; k < run->column_count; k++)
        format_document_text(document, NULL, run->titles[k]);
    format_document_close(document);
    format_document_open(document, "rows", FORMAT_DOCUMENT_LIST);
    for (int64_t row = 0; row < run->row_count; row++)
        format_document_numbers(document, NULL, run->values + row * run->column_count,
                                run->column_count);
    format_document_close(document);
    format_document_close(document);
}

static void write_spread(FormatDocument *document, const char *key, const DriverSpread *spread) {
    format_document_numbers(document, key,
                            (const double[]){spread->least, spread->mean, spread->most}, 3);
}

static void write_timers(const DriverSummary *summary, FormatDocument *document) {
    format_document_open(document, "seconds", FORMAT_DOCUMENT_MAP);
    format_document_number(document, "total", summary->seconds);
    for (int phase = 0; phase < MD_PHASE_COUNT; phase++)
        if (driver_summary_has_phase(summary, phase))
            format_document_number(document, driver_phase_keys[phase], summary->phases[phase].mean);
    format_document_close(document);

    format_document_open(document, "per_rank", FORMAT_DOCUMENT_MAP);
    for (int phase = 0; phase < MD_PHASE_COUNT; phase++)
        if (driver_summary_has_phase(summary, phase))
            write_spread(document, driver_phase_keys[phase], &summary->phases[phase]);
    write_spread(document, "owned", &summary->owned);
    write_spread(document, "ghosts", &summary->ghosts);
    write_spread(document, "peak_host_bytes", &summary->peak_bytes);
    write_spread(document, "peak_device_bytes", &summary->peak_device_bytes);
    format_document_close(document);
}

static void write_account(const DriverSummary *summary, FormatDocument *document) {
    format_document_open(document, "traffic", FORMAT_DOCUMENT_MAP);
    format_document_integer(document, "messages", summary->traffic.messages);
    format_document_integer(document, "bytes", summary->traffic.bytes);
    format_document_integer(document, "collectives", summary->traffic.collectives);
    format_document_close(document);

    format_document_open(document, "slowest", FORMAT_DOCUMENT_MAP);
    for (int phase = 0; phase < MD_PHASE_COUNT; phase++) {
        if (!driver_summary_has_phase(summary, phase)) continue;
        format_document_open(document, driver_phase_keys[phase], FORMAT_DOCUMENT_MAP);
        format_document_integer(document, "rank", summary->slowest[phase].rank);
        format_document_text(document, "host", summary->slowest[phase].host);
        format_document_close(document);
    }
    format_document_close(document);
}

static void write_summary(const DriverRunRecord *run, FormatDocument *document) {
    const DriverSummary *summary = &run->summary;
    char digest[17];
    snprintf(digest, sizeof digest, "%016" PRIx64, summary->digest);
    format_document_integer(document, "steps", summary->steps);
    format_document_flag(document, "timed_out", summary->timed_out);
    format_document_number(document, "atom_steps_per_second",
                           driver_summary_rate(summary, run->atoms));
    write_timers(summary, document);
    write_account(summary, document);
    format_document_integer(document, "overlapping_ranks", summary->overlapping_ranks);
    format_document_integer(document, "pairs", summary->total_pairs);
    format_document_integer(document, "builds", summary->builds);
    format_document_integer(document, "dangerous_builds", summary->dangerous);
    format_document_integer(document, "refreshes", summary->refreshes);
    format_document_integer(document, "rebalances", summary->rebalances);
    format_document_number(document, "skin", summary->skin);
    format_document_text(document, "digest", summary->has_digest ? digest : NULL);
    if (summary->profile) driver_profile_write(summary->profile, document);
}

static void write_run(const DriverRunRecord *run, FormatDocument *document) {
    format_document_open(document, NULL, FORMAT_DOCUMENT_MAP);
    format_document_text(document, "units", run->units);
    format_document_text(document, "pair_style", run->pair_style);
    format_document_text(document, "lists", run->lists);
    format_document_integer(document, "atoms", run->atoms);
    format_document_integer(document, "first_step", run->first_step);
    format_document_number(document, "timestep", run->timestep);
    format_document_integers(document, "grid", run->grid, 3);
    write_thermo(run, document);
    if (run->ended) write_summary(run, document);
    format_document_close(document);
}

void driver_report_write_runs(const DriverReport *report, FormatDocument *document) {
    format_document_open(document, "runs", FORMAT_DOCUMENT_LIST);
    for (int r = 0; report && r < report->run_count; r++) write_run(&report->runs[r], document);
    format_document_close(document);
}
