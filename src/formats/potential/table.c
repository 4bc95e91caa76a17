#include "formats/potential/table.h"

#include "base/memory.h"
#include "formats/text/text.h"

#include <stdlib.h>
#include <string.h>

static double distance_at(const FormatTableRange *range, int k) {
    const double inner = range->inner, outer = range->outer;
    if (k == range->count - 1) return outer;
    if (!range->is_squared) return inner + (outer - inner) * k / (range->count - 1);
    return sqrt(inner * inner + (outer * outer - inner * inner) * k / (range->count - 1));
}

/* Moves to the next line that holds more than a comment, and cuts the comment off. */
static Status advance(FormatLines *lines) {
    TRY(format_lines_next_nonblank(lines));
    if (lines->cursor) format_text_cut_comment(lines->cursor);
    return STATUS_OK;
}

static Status read_two(FormatLines *lines, const char *what, double *first, double *second) {
    TRY(format_text_double(format_lines_word(lines), what, first));
    return format_text_double(format_lines_word(lines), what, second);
}

/* The line after the keyword. The range keeps an outer distance of 0 unless the line gives one. */
static Status read_settings(FormatLines *lines, FormatTableRange *range, MdTableSamples *samples) {
    static const char *const names[] = {"N", "R", "RSQ", "FPRIME", NULL};
    for (const char *word = NULL; (word = format_lines_word(lines));) {
        if (!strcmp(word, "N")) {
            TRY(format_text_int(format_lines_word(lines), "N", 2, MD_MAX_TABLE_POINTS,
                                &range->count));
        } else if (format_is_among(word, "R RSQ")) {
            range->is_squared = word[1];
            TRY(read_two(lines, "an end of the range", &range->inner, &range->outer));
            if (!(range->inner < range->outer)) return BAD_INPUT("the range must rise");
        } else if (format_is_among(word, "FP FPRIME")) {
            samples->has_force_slopes = true;
            TRY(read_two(lines, "a slope of the force", &samples->force_slope[0],
                         &samples->force_slope[1]));
        } else {
            return strcmp(word, "BITMAP") ? format_text_unknown("setting", word, names)
                                          : BAD_INPUT("BITMAP tables are not supported");
        }
    }
    return range->count ? STATUS_OK : BAD_INPUT("the line after the keyword must give N");
}

/* Each row is an index, which is ignored, a distance, an energy and a force. */
static Status read_rows(FormatLines *lines, const FormatTableRange *range, double energy_factor,
                        MdTableSamples *samples) {
    samples->count = range->count;
    samples->r = BASE_NEW(double, 3 * range->count);
    samples->energy = samples->r + range->count;
    samples->force = samples->energy + range->count;
    for (int k = 0; k < range->count; k++) {
        TRY(advance(lines));
        if (!format_lines_word(lines))
            return BAD_INPUT("the file ends after %d of the table's %d rows", k, range->count);
        TRY(format_text_double(format_lines_word(lines), "the distance", &samples->r[k]));
        TRY(format_text_double(format_lines_word(lines), "the energy", &samples->energy[k]));
        TRY(format_text_double(format_lines_word(lines), "the force", &samples->force[k]));
        if (range->outer != 0) samples->r[k] = distance_at(range, k);
        if (!(samples->r[k] > (k ? samples->r[k - 1] : 0)))
            return BAD_INPUT("the distances must be positive, and rise from row to row");
        samples->energy[k] *= energy_factor;
        samples->force[k] *= energy_factor;
    }
    for (int end = 0; end < 2; end++) samples->force_slope[end] *= energy_factor;
    return STATUS_OK;
}

static Status skip_rows(FormatLines *lines, int count) {
    for (int k = 0; k < count && lines->cursor; k++) TRY(advance(lines));
    return STATUS_OK;
}

/* Leaves the samples empty if no section has this keyword. */
static Status read_section(FormatLines *lines, const char *keyword, double energy_factor,
                           MdTableSamples *samples) {
    for (;;) {
        TRY(advance(lines));
        if (!lines->cursor) return STATUS_OK;
        const bool is_wanted = !strcmp(format_lines_word(lines), keyword);
        FormatTableRange range = {0};
        *samples = (MdTableSamples){0};
        TRY(advance(lines));
        TRY(read_settings(lines, &range, samples));
        if (is_wanted) return read_rows(lines, &range, energy_factor, samples);
        TRY(skip_rows(lines, range.count));
    }
}

Status format_table_read(MdSystem *system, const char *name, const char *keyword, const char *input,
                         MdTableSamples *samples) {
    char *text = NULL;
    double energy_factor = 1;
    Status status = format_potential_load(system, name, input, &text, &energy_factor);
    FormatLines *lines = format_lines_create(name, text ? text : "");
    if (!status)
        status = format_lines_locate(lines, read_section(lines, keyword, energy_factor, samples));
    format_lines_destroy(lines);
    free(text);
    if (status || samples->count) return status;
    return BAD_INPUT("%s has no table with the keyword '%.80s'", name, keyword);
}

void format_table_destroy(MdTableSamples *samples) {
    free(samples->r);
}

/* Starts an empty file with its units, and checks those of any other. */
static Status agree_on_units(FormatTextFile *file, MdSystem *system) {
    long size = file->stream && fseek(file->stream, 0, SEEK_END) == 0 ? ftell(file->stream) : 0;
    comm_broadcast(system->comm, &size, sizeof size, 0);
    if (size <= 0) {
        format_text_file_printf(file, "# UNITS: %s Created by pair_write\n", system->units.name);
        return STATUS_OK;
    }
    char *text = NULL;
    double energy_factor = 1;
    Status status = format_potential_load(system, file->path, NULL, &text, &energy_factor);
    free(text);
    if (status || energy_factor == 1) return status;
    return BAD_INPUT("%s is not in %s units", file->path, system->units.name);
}

Status format_table_write(FormatTextFile *file, MdSystem *system, const MdPair *pair,
                          const int type[2], FormatTableRange range, const char *keyword) {
    MdPairValue value;
    TRY(md_pair_single(pair, type[0], type[1], range.inner,
                       &value)); /* before anything is written */
    TRY(agree_on_units(file, system));
    format_text_file_printf(file, "# Pair potential %s for atom types %d %d: i,r,energy,force\n",
                            pair->style->syntax.name, type[0] + 1, type[1] + 1);
    format_text_file_printf(file, "\n%s\nN %d %s %.15g %.15g\n\n", keyword, range.count,
                            range.is_squared ? "RSQ" : "R", range.inner, range.outer);
    for (int k = 0; k < range.count; k++) {
        const double r = distance_at(&range, k);
        TRY(md_pair_single(pair, type[0], type[1], r, &value));
        format_text_file_printf(file, "%d %.15g %.15g %.15g\n", k + 1, r, value.energy,
                                value.force);
    }
    return format_text_file_flush(file);
}
