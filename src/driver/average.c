#include "driver/average.h"

#include "base/memory.h"
#include "driver/inputs.h"
#include "formats/text/text.h"
#include "formats/text_file.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    MdFix fix;
    DriverSession *session;
    DriverAverageSettings settings; /* its pointers last only while the average is added */
    DriverInputs inputs;
    FormatTextFile file;
    char *format;

    int64_t sampled_at; /* the step of the last sample, or -1 */
    int64_t samples;    /* in the block under way */
    int64_t blocks;     /* finished */
    int64_t size;       /* of each table below */
    double *sample, *block, *result;
    double *history; /* the window's blocks, in a ring, or the sum of all */
} Average;

static bool continues_block(const Average *average, int64_t step) {
    const int64_t gap = step - average->sampled_at;
    return average->samples > 0 && gap > 0 && gap <= average->settings.every;
}

static int64_t next_step(const MdFix *fix, int64_t step) {
    const Average *average = (const Average *)fix;
    const DriverAverageSettings *settings = &average->settings;
    if (step == average->sampled_at) step++; /* a run starts on the step that the last one ended */
    if (continues_block(average, step)) return average->sampled_at + settings->every;
    const int64_t span = (settings->repeat - 1) * settings->every;
    const int64_t earliest = step + span > settings->start ? step + span : settings->start;
    const int64_t end = md_next_multiple(earliest, settings->frequency);
    return end == INT64_MAX ? end : end - span;
}

static void finish_block(Average *average) {
    const DriverAverageSettings *settings = &average->settings;
    const int64_t size = average->size, window = settings->window;
    const int64_t slot = window ? average->blocks % window : 0;
    average->blocks++;
    const int64_t blocks = window && window < average->blocks ? window : average->blocks;
    for (int64_t k = 0; k < size; k++) {
        double *kept = &average->history[slot * size + k], sum = 0;
        *kept = (window ? 0 : *kept) + average->block[k] / (double)settings->repeat;
        for (int64_t b = 0; b < (window ? blocks : 1); b++) sum += average->history[b * size + k];
        const bool latest_only = settings->latest_only[k % average->inputs.names.count];
        average->result[k] = latest_only ? average->sample[k] : sum / (double)blocks;
    }
    average->samples = 0;
}

static void write_row(Average *average, int64_t label, const double *values) {
    format_text_file_printf(&average->file, "%" PRId64, label);
    for (int k = 0; average->file.stream && k < average->inputs.names.count; k++) {
        char text[DRIVER_MAX_AVERAGE_FORMAT + 512]; /* %.99f of the largest double fits */
        format_printf_double(text, sizeof text, average->format, values[k]);
        /* A format without a blank of its own would run the columns together. */
        format_text_file_printf(&average->file, strchr(" \t,;", text[0]) ? "%s" : " %s", text);
    }
    format_text_file_printf(&average->file, "\n");
}

static Status write_result(Average *average, int64_t step) {
    const DriverInputs *inputs = &average->inputs;
    if (average->settings.overwrite) TRY(format_text_file_rewind(&average->file));
    if (inputs->vectors)
        format_text_file_printf(&average->file, "%" PRId64 " %d\n", step, inputs->rows);
    for (int64_t row = 0; row < inputs->rows; row++)
        write_row(average, inputs->vectors ? row + 1 : step,
                  average->result + row * inputs->names.count);
    return format_text_file_flush(&average->file);
}

static Status take_sample(MdFix *fix, MdSystem *system) {
    Average *average = (Average *)fix;
    const int64_t step = system->step;
    TRY(base_status_prefix(
        driver_inputs_sample(&average->inputs, average->session, average->sample),
        "fix %s: ", fix->id));
    if (!continues_block(average, step)) average->samples = 0;
    for (int64_t k = 0; k < average->size; k++)
        average->block[k] = (average->samples ? average->block[k] : 0) + average->sample[k];
    average->sampled_at = step;
    if (++average->samples < average->settings.repeat) return STATUS_OK;
    finish_block(average);
    return write_result(average, step);
}

/* The latest result, which is zero before the first. */
static void output(MdFix *fix, const MdSystem *system, MdQuantity *quantity) {
    (void)system;
    const Average *average = (const Average *)fix;
    const DriverInputs *inputs = &average->inputs;
    const int count = inputs->names.count;
    *quantity = (MdQuantity){.scalar = average->result[0], .values = average->result};
    if (inputs->vectors) {
        quantity->rows = inputs->rows;
        quantity->columns = count > 1 ? count : 0;
    } else {
        quantity->has_scalar = count == 1;
        quantity->rows = count > 1 ? count : 0;
        quantity->scalar_is_extensive = inputs->extensive[0];
        quantity->extensive = inputs->extensive;
    }
}

static void release(MdFix *fix) {
    Average *average = (Average *)fix;
    format_text_file_close(&average->file);
    driver_inputs_destroy(&average->inputs);
    free(average->format);
    free(average->sample);
}

static const MdFixStyle average_style = {.syntax = {"ave/time", .size = sizeof(Average)},
                                         .samples = true,
                                         .setup = md_fix_sample_if_due,
                                         .end_of_step = take_sample,
                                         .next_step = next_step,
                                         .output = output,
                                         .release = release};

static Status allocate_tables(Average *average) {
    const DriverInputs *inputs = &average->inputs;
    const int window = average->settings.window ? average->settings.window : 1;
    const int64_t size = (int64_t)inputs->rows * inputs->names.count;
    if (inputs->names.count > DRIVER_MAX_AVERAGE_INPUTS ||
        size * window > DRIVER_MAX_AVERAGE_NUMBERS)
        return base_fail(STATUS_BAD_INPUT,
                         "an average may take at most %d values, and its window %d numbers",
                         DRIVER_MAX_AVERAGE_INPUTS, DRIVER_MAX_AVERAGE_NUMBERS);
    for (int k = inputs->names.count; k < DRIVER_MAX_AVERAGE_INPUTS; k++)
        if (average->settings.latest_only[k])
            return base_fail(STATUS_BAD_INPUT, "'off %d' names no value", k + 1);
    average->size = size;
    average->sample = BASE_NEW(double, size *(3 + window));
    average->block = average->sample + size;
    average->result = average->block + size;
    average->history = average->result + size;
    return STATUS_OK;
}

static void write_titles(Average *average, const char *id) {
    FormatTextFile *file = &average->file;
    const DriverInputs *inputs = &average->inputs;
    const char *const *titles = average->settings.titles;
    const char *last = titles[inputs->vectors ? 2 : 1];
    format_text_file_printf(file, "%s%s\n", titles[0] ? titles[0] : "# Time-averaged data for fix ",
                            titles[0] ? "" : id);
    if (inputs->vectors)
        format_text_file_printf(file, "%s\n", titles[1] ? titles[1] : "# TimeStep Number-of-rows");
    format_text_file_printf(file, "%s", last ? last : inputs->vectors ? "# Row" : "# TimeStep");
    for (int k = 0; !last && k < inputs->names.count; k++)
        format_text_file_printf(file, " %s", inputs->names.name[k]);
    format_text_file_printf(file, "\n");
}

static Status open_file(Average *average) {
    const DriverAverageSettings *settings = &average->settings;
    TRY(format_text_file_open(&average->file, average->session->files, settings->path,
                              FORMAT_FILE_LOG, settings->append));
    write_titles(average, average->fix.id);
    TRY(format_text_file_flush(&average->file));
    format_text_file_mark(&average->file);
    return STATUS_OK;
}

Status driver_average_add(DriverSession *session, const char *id,
                          const DriverAverageSettings *settings) {
    Average *average = (Average *)md_fix_create(&average_style, id);
    average->session = session;
    average->settings = *settings;
    average->format = base_format("%s", settings->format);
    average->sampled_at = -1;
    Status status = driver_inputs_create(&average->inputs, session, settings->names,
                                         settings->name_count, settings->vectors);
    if (!status) status = allocate_tables(average);
    if (status) {
        md_fix_destroy(&average->fix);
        return status;
    }
    /* This closes the file of any fix that it replaces. */
    TRY(md_fixes_add(&session->simulation->fixes, &average->fix));
    return open_file(average);
}
