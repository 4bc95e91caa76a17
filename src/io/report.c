#include "io/report.h"

#include "base/memory.h"
#include "io/thermo.h"
#include "md/variants/variants.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

IoReport *io_report_create(void) {
    return BASE_NEW(IoReport, 1);
}

void io_report_destroy(IoReport *report) {
    if (!report) return;
    for (int r = 0; r < report->run_count; r++) {
        IoRunRecord *run = &report->runs[r];
        for (int k = 0; k < run->column_count; k++) free(run->titles[k]);
        free((void *)run->titles);
        free(run->values);
    }
    free(report->runs);
    free(report);
}

void io_report_begin_run(IoReport *report, const IoSession *session) {
    if (!report) return;
    const MdSystem *system = session->system;
    const IoThermo *thermo = session->thermo;
    const MdPair *pair = md_simulation_pair(session->simulation);
    IoRunRecord run = {.units = system->units.name,
                       .pair_style = pair ? pair->style->family : "none",
                       .lists = md_variant_describe_lists(&system->options),
                       .first_step = system->step,
                       .atoms = system->atoms.total,
                       .timestep = system->timestep,
                       .normalized = io_thermo_is_normalized(session),
                       .titles = BASE_NEW(char *, thermo->column_count),
                       .column_count = thermo->column_count};
    memcpy(run.grid, system->domain.grid, sizeof run.grid);
    for (int k = 0; k < thermo->column_count; k++)
        run.titles[k] = base_format("%s", io_thermo_column_title(&thermo->columns[k]));
    report->runs = base_reallocate(report->runs, (size_t)report->run_count + 1, sizeof run);
    report->runs[report->run_count++] = run;
}

void io_report_add_row(IoReport *report, const double *values) {
    if (!report) return;
    IoRunRecord *run = &report->runs[report->run_count - 1];
    const size_t row_bytes = (size_t)run->column_count * sizeof *values;
    if (run->row_count == run->row_room) {
        run->row_room = 2 * run->row_room + 2;
        run->values = base_reallocate(run->values, (size_t)run->row_room, row_bytes);
    }
    memcpy(run->values + run->row_count++ * run->column_count, values, row_bytes);
}

void io_report_end_run(IoReport *report, const IoSummary *summary) {
    if (!report) return;
    report->runs[report->run_count - 1].summary = *summary;
    report->runs[report->run_count - 1].ended = true;
}

static void write_thermo(const IoRunRecord *run, IoDocument *document) {
    io_document_open(document, "thermo", IO_DOCUMENT_MAP);
    io_document_flag(document, "per_atom", run->normalized);
    io_document_open(document, "columns", IO_DOCUMENT_ROW);
    for (int k = 0; k < run->column_count; k++) io_document_text(document, NULL, run->titles[k]);
    io_document_close(document);
    io_document_open(document, "rows", IO_DOCUMENT_LIST);
    for (int64_t row = 0; row < run->row_count; row++)
        io_document_numbers(document, NULL, run->values + row * run->column_count,
                            run->column_count);
    io_document_close(document);
    io_document_close(document);
}

static void write_spread(IoDocument *document, const char *key, const IoSpread *spread) {
    io_document_numbers(document, key, (const double[]){spread->least, spread->mean, spread->most},
                        3);
}

static void write_timers(const IoSummary *summary, IoDocument *document) {
    static const char *const names[MD_PHASE_COUNT] = {
        [MD_PHASE_FORCE] = "force",   [MD_PHASE_NEIGH] = "neigh",   [MD_PHASE_COMM] = "comm",
        [MD_PHASE_MODIFY] = "modify", [MD_PHASE_OUTPUT] = "output", [MD_PHASE_OTHER] = "other"};
    io_document_open(document, "seconds", IO_DOCUMENT_MAP);
    io_document_number(document, "total", summary->seconds);
    for (int phase = 0; phase < MD_PHASE_COUNT; phase++)
        io_document_number(document, names[phase], summary->phases[phase].mean);
    io_document_close(document);

    io_document_open(document, "per_rank", IO_DOCUMENT_MAP);
    for (int phase = 0; phase < MD_PHASE_COUNT; phase++)
        write_spread(document, names[phase], &summary->phases[phase]);
    write_spread(document, "owned", &summary->owned);
    write_spread(document, "ghosts", &summary->ghosts);
    write_spread(document, "peak_host_bytes", &summary->peak_bytes);
    write_spread(document, "peak_device_bytes", &summary->peak_device_bytes);
    io_document_close(document);
}

static void write_summary(const IoRunRecord *run, IoDocument *document) {
    const IoSummary *summary = &run->summary;
    char digest[17];
    snprintf(digest, sizeof digest, "%016" PRIx64, summary->digest);
    io_document_integer(document, "steps", summary->steps);
    io_document_number(document, "atom_steps_per_second", io_summary_rate(summary, run->atoms));
    write_timers(summary, document);
    io_document_integer(document, "pairs", summary->total_pairs);
    io_document_integer(document, "builds", summary->builds);
    io_document_integer(document, "dangerous_builds", summary->dangerous);
    io_document_text(document, "digest", summary->has_digest ? digest : NULL);
}

static void write_run(const IoRunRecord *run, IoDocument *document) {
    io_document_open(document, NULL, IO_DOCUMENT_MAP);
    io_document_text(document, "units", run->units);
    io_document_text(document, "pair_style", run->pair_style);
    io_document_text(document, "lists", run->lists);
    io_document_integer(document, "atoms", run->atoms);
    io_document_integer(document, "first_step", run->first_step);
    io_document_number(document, "timestep", run->timestep);
    io_document_integers(document, "grid", run->grid, 3);
    write_thermo(run, document);
    if (run->ended) write_summary(run, document);
    io_document_close(document);
}

void io_report_write_runs(const IoReport *report, IoDocument *document) {
    io_document_open(document, "runs", IO_DOCUMENT_LIST);
    for (int r = 0; report && r < report->run_count; r++) write_run(&report->runs[r], document);
    io_document_close(document);
}
