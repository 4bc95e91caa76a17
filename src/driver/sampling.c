#include "driver/sampling.h"

#include "base/memory.h"
#include "formats/text/text.h"

#include <stdlib.h>
#include <string.h>

static bool continues_block(const DriverBlocks *blocks, int64_t step) {
    const int64_t skipped = step - blocks->after_sample;
    return blocks->samples > 0 && skipped >= 0 && skipped < blocks->every;
}

/* From the first sample of a block to its last. */
static int64_t block_span(const DriverBlocks *blocks) {
    return (blocks->repeat - 1) * blocks->every;
}

Status driver_sampler_setup(MdFix *fix, MdSystem *system) {
    DriverBlocks *blocks = &((DriverSampler *)fix)->blocks;
    /* A run starts on the step on which the last one ended. */
    const int64_t step = system->step + (system->step + 1 == blocks->after_sample);
    const int64_t span = block_span(blocks);
    const int64_t earliest = step + span > blocks->start ? step + span : blocks->start;
    const int64_t end = md_next_multiple(earliest, blocks->frequency);
    blocks->first_step = end == INT64_MAX ? end : end - span;
    if (continues_block(blocks, step))
        blocks->first_step = blocks->after_sample - 1 + blocks->every;
    return md_fix_sample_if_due(fix, system);
}

int64_t driver_sampler_next_step(const MdFix *fix, int64_t step) {
    const DriverBlocks *blocks = &((const DriverSampler *)fix)->blocks;
    if (step <= blocks->first_step) return blocks->first_step;
    const int64_t end = md_next_multiple(step, blocks->frequency);
    if (end == INT64_MAX) return end;
    return end - port_least((end - step) / blocks->every * blocks->every, block_span(blocks));
}

Status driver_sampler_add(DriverSession *session, DriverSampler *sampler, Status prepared) {
    if (!prepared) return md_simulation_add_fix(session->simulation, &sampler->fix);
    md_fix_destroy(&sampler->fix, session->system);
    return prepared;
}

DriverPlace driver_blocks_count(DriverBlocks *blocks, int64_t step) {
    const int64_t before = continues_block(blocks, step) ? blocks->samples : 0;
    blocks->samples = (before + 1) % blocks->repeat;
    blocks->after_sample = step + 1;
    return (DriverPlace){.is_first = before == 0, .is_last = blocks->samples == 0};
}

Status driver_expand_inputs(DriverSession *session, const DriverNames *given, DriverNames *names) {
    for (int k = 0; k < given->count; k++) {
        TRY(driver_names_expand(session, given->name[k], names));
        if (names->count > DRIVER_MAX_AVERAGE_INPUTS)
            return BAD_INPUT("a fix may take at most %d values", DRIVER_MAX_AVERAGE_INPUTS);
    }
    return STATUS_OK;
}

Status driver_find_values(DriverSession *session, const DriverNames *given, DriverNames *names,
                          bool extensive[DRIVER_MAX_AVERAGE_INPUTS]) {
    TRY(driver_expand_inputs(session, given, names));
    for (int k = 0; k < names->count; k++)
        TRY(driver_value(session, names->name[k], NULL, extensive ? &extensive[k] : NULL));
    return STATUS_OK;
}

Status driver_sample_values(DriverSession *session, MdFix *fix, const DriverNames *names,
                            double *values) {
    driver_session_clear_needs(session);
    for (int k = 0; k < names->count; k++)
        TRY(base_status_prefix(driver_value(session, names->name[k], &values[k], NULL),
                               "fix %s: ", fix->id));
    driver_session_note_needs(session, fix);
    return STATUS_OK;
}

Status driver_window_create(DriverWindow *window, int length, int64_t size) {
    const int64_t numbers = size * (length ? length : 1);
    if (numbers > DRIVER_MAX_AVERAGE_NUMBERS)
        return BAD_INPUT("an average may keep at most %d numbers in its window",
                         DRIVER_MAX_AVERAGE_NUMBERS);
    *window = (DriverWindow){length, size, .history = BASE_NEW(double, numbers)};
    return STATUS_OK;
}

void driver_window_add(DriverWindow *window, const double *block, double *mean) {
    const int64_t size = window->size, length = window->length;
    const int64_t slot = length ? window->blocks % length : 0;
    window->blocks++;
    const int64_t blocks = length && length < window->blocks ? length : window->blocks;
    for (int64_t k = 0; k < size; k++) {
        double *kept = &window->history[slot * size + k], sum = 0;
        *kept = (length ? 0 : *kept) + block[k];
        for (int64_t b = 0; b < (length ? blocks : 1); b++) sum += window->history[b * size + k];
        mean[k] = sum / (double)blocks;
    }
}

Status driver_table_open(DriverTable *table, FormatFiles *files,
                         const DriverTableSettings *settings,
                         const char *const usual[DRIVER_MAX_TITLES]) {
    table->overwrite = settings->overwrite;
    table->format = base_format("%s", settings->format ? settings->format : " %g");
    FormatTextFile *file = &table->file;
    TRY(format_text_file_open(file, files, settings->path, FORMAT_FILE_LOG, settings->append));
    for (int k = 0; k < DRIVER_MAX_TITLES && usual[k]; k++)
        format_text_file_printf(file, "%s\n", settings->titles[k] ? settings->titles[k] : usual[k]);
    TRY(format_text_file_flush(file));
    if (file->stream) table->title_bytes = ftell(file->stream);
    return STATUS_OK;
}

void driver_table_close(DriverTable *table) {
    format_text_file_close(&table->file);
    free(table->format);
}

Status driver_table_begin_result(DriverTable *table) {
    return table->overwrite ? format_text_file_cut(&table->file, table->title_bytes) : STATUS_OK;
}

void driver_table_end_row(DriverTable *table, const double *values, int count) {
    for (int k = 0; table->file.stream && k < count; k++) {
        char *text = format_printf_text(table->format, values[k]);
        /* A format without a blank of its own would run the columns together. */
        format_text_file_printf(&table->file, strchr(" \t,;", text[0]) ? "%s" : " %s", text);
        free(text);
    }
    format_text_file_printf(&table->file, "\n");
}
