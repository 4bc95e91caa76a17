#include "driver/average.h"

#include "base/memory.h"
#include "driver/values.h"
#include "formats/text/text.h"
#include "formats/text_file.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    MdFix fix;
    DriverSession *session;
    DriverAverageSettings settings; /* its pointers last only while the average is added */
    DriverNames
        names; /* one for each column; looked up at each sample, so a compute may be redefined */
    bool *extensive; /* for each name */
    int rows;        /* 1 unless the names are of vectors */
    FormatTextFile file;
    long title_bytes; /* what `overwrite` keeps of the file */
    char *format;

    int64_t first_step; /* that this run samples */
    int64_t sampled_at; /* the step of the last sample, or -1 */
    int64_t samples;    /* in the block under way */
    int64_t blocks;     /* finished */
    int64_t size;       /* of each table below */
    double *sample, *block, *result;
    double *history; /* the window's blocks, in a ring, or the sum of all */
} Average;

/* Looks up a vector, or a column of an array. The first one sets the number of rows. */
static Status find_vector(Average *average, const char *name, DriverReference *reference,
                          MdQuantity *quantity) {
    if (driver_is_compute_or_fix(name))
        TRY(driver_quantity_find(average->session, name, reference, quantity));
    if (!quantity->rows || reference->index_count != (quantity->columns ? 1 : 0) ||
        reference->index[0] > quantity->columns)
        return BAD_INPUT(
            "'%.80s' is not a vector, nor an array's column such as c_ID[1] or c_ID[*]", name);
    if (average->rows && average->rows != quantity->rows)
        return BAD_INPUT("'%s' has %d rows, where %d are needed", name, quantity->rows,
                         average->rows);
    average->rows = quantity->rows;
    return STATUS_OK;
}

/* Expands the wildcards and checks the names. */
static Status find_columns(Average *average) {
    const DriverAverageSettings *settings = &average->settings;
    for (int k = 0; k < settings->name_count; k++)
        TRY(driver_names_expand(average->session, settings->names[k], &average->names));
    average->rows = settings->vectors ? 0 : 1;
    average->extensive = BASE_NEW(bool, average->names.count);
    for (int k = 0; k < average->names.count; k++) {
        const char *name = average->names.name[k];
        TRY(settings->vectors ? find_vector(average, name, &(DriverReference){0}, &(MdQuantity){0})
                              : driver_value(average->session, name, NULL, &average->extensive[k]));
    }
    return STATUS_OK;
}

static Status sample_vectors(Average *average) {
    const MdCompute *measured = NULL;
    for (int k = 0; k < average->names.count; k++) {
        DriverReference reference = {0};
        MdQuantity quantity = {0};
        TRY(find_vector(average, average->names.name[k], &reference, &quantity));
        /* The columns of c_ID[*] share one measurement. */
        if (reference.compute != measured)
            TRY(driver_quantity_measure(average->session, &reference, MD_WANT_VALUES, &quantity));
        measured = reference.compute;
        for (int row = 0; row < average->rows; row++) {
            const int at = quantity.columns ? row * quantity.columns + reference.index[0] - 1 : row;
            average->sample[(int64_t)row * average->names.count + k] = quantity.values[at];
        }
    }
    return STATUS_OK;
}

static Status sample_columns(Average *average) {
    if (average->settings.vectors) return sample_vectors(average);
    for (int k = 0; k < average->names.count; k++)
        TRY(driver_value(average->session, average->names.name[k], &average->sample[k], NULL));
    return STATUS_OK;
}

static bool continues_block(const Average *average, int64_t step) {
    const int64_t gap = step - average->sampled_at;
    return average->samples > 0 && gap > 0 && gap <= average->settings.every;
}

/* From the first sample of a block to its last. */
static int64_t block_span(const DriverAverageSettings *settings) {
    return (settings->repeat - 1) * settings->every;
}

static int64_t next_step(const MdFix *fix, int64_t step) {
    const Average *average = (const Average *)fix;
    const DriverAverageSettings *settings = &average->settings;
    if (step <= average->first_step) return average->first_step;
    const int64_t end = md_next_multiple(step, settings->frequency);
    if (end == INT64_MAX) return end;
    return end - port_least((end - step) / settings->every * settings->every, block_span(settings));
}

/* The run goes on with the block under way, or else waits for the start of one. */
static Status setup(MdFix *fix, MdSystem *system) {
    Average *average = (Average *)fix;
    const DriverAverageSettings *settings = &average->settings;
    /* A run starts on the step on which the last one ended. */
    const int64_t step = system->step + (system->step == average->sampled_at),
                  span = block_span(settings);
    const int64_t earliest = step + span > settings->start ? step + span : settings->start;
    const int64_t end = md_next_multiple(earliest, settings->frequency);
    average->first_step = end == INT64_MAX ? end : end - span;
    if (continues_block(average, step)) average->first_step = average->sampled_at + settings->every;
    return md_fix_sample_if_due(fix, system);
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
        const bool latest_only = settings->latest_only[k % average->names.count];
        average->result[k] = latest_only ? average->sample[k] : sum / (double)blocks;
    }
    average->samples = 0;
}

static void write_row(Average *average, int64_t label, const double *values) {
    format_text_file_printf(&average->file, "%" PRId64, label);
    for (int k = 0; average->file.stream && k < average->names.count; k++) {
        char *text = format_printf_text(average->format, values[k]);
        /* A format without a blank of its own would run the columns together. */
        format_text_file_printf(&average->file, strchr(" \t,;", text[0]) ? "%s" : " %s", text);
        free(text);
    }
    format_text_file_printf(&average->file, "\n");
}

static Status write_result(Average *average, int64_t step) {
    if (average->settings.overwrite)
        TRY(format_text_file_cut(&average->file, average->title_bytes));
    if (average->settings.vectors)
        format_text_file_printf(&average->file, "%" PRId64 " %d\n", step, average->rows);
    for (int64_t row = 0; row < average->rows; row++)
        write_row(average, average->settings.vectors ? row + 1 : step,
                  average->result + row * average->names.count);
    return format_text_file_flush(&average->file);
}

static Status take_sample(MdFix *fix, MdSystem *system) {
    Average *average = (Average *)fix;
    const int64_t step = system->step;
    driver_session_clear_needs(average->session);
    TRY(base_status_prefix(sample_columns(average), "fix %s: ", fix->id));
    driver_session_note_needs(average->session, fix);
    if (!continues_block(average, step)) average->samples = 0;
    for (int64_t k = 0; k < average->size; k++)
        average->block[k] = (average->samples ? average->block[k] : 0) + average->sample[k];
    average->sampled_at = step;
    if (++average->samples < average->settings.repeat) return STATUS_OK;
    finish_block(average);
    return write_result(average, step);
}

/* The latest result, which is zero before the first. */
static void output(MdFix *fix, MdSystem *system, MdQuantity *quantity) {
    (void)system;
    const Average *average = (const Average *)fix;
    const int count = average->names.count;
    *quantity = (MdQuantity){.scalar = average->result[0], .values = average->result};
    if (average->settings.vectors) {
        quantity->rows = average->rows;
        quantity->columns = count > 1 ? count : 0;
    } else {
        quantity->has_scalar = count == 1;
        quantity->rows = count > 1 ? count : 0;
        quantity->scalar_is_extensive = average->extensive[0];
        quantity->extensive = average->extensive;
    }
}

static void release(MdFix *fix, MdSystem *system) {
    (void)system;
    Average *average = (Average *)fix;
    format_text_file_close(&average->file);
    driver_names_destroy(&average->names);
    free(average->extensive);
    free(average->format);
    free(average->sample);
}

static const MdFixStyle average_style = {.syntax = {"ave/time", .size = sizeof(Average)},
                                         .samples = true,
                                         .setup = setup,
                                         .end_of_step = take_sample,
                                         .next_step = next_step,
                                         .output = output,
                                         .release = release};

static Status allocate_tables(Average *average) {
    const int window = average->settings.window ? average->settings.window : 1;
    const int64_t size = (int64_t)average->rows * average->names.count;
    if (average->names.count > DRIVER_MAX_AVERAGE_INPUTS ||
        size * window > DRIVER_MAX_AVERAGE_NUMBERS)
        return BAD_INPUT("an average may take at most %d values, and its window %d numbers",
                         DRIVER_MAX_AVERAGE_INPUTS, DRIVER_MAX_AVERAGE_NUMBERS);
    for (int k = average->names.count; k < DRIVER_MAX_AVERAGE_INPUTS; k++)
        if (average->settings.latest_only[k]) return BAD_INPUT("'off %d' names no value", k + 1);
    average->size = size;
    average->sample = BASE_NEW(double, size *(3 + window));
    average->block = average->sample + size;
    average->result = average->block + size;
    average->history = average->result + size;
    return STATUS_OK;
}

static void write_titles(Average *average, const char *id) {
    FormatTextFile *file = &average->file;
    const char *const *titles = average->settings.titles;
    const char *last = titles[average->settings.vectors ? 2 : 1];
    format_text_file_printf(file, "%s%s\n", titles[0] ? titles[0] : "# Time-averaged data for fix ",
                            titles[0] ? "" : id);
    if (average->settings.vectors)
        format_text_file_printf(file, "%s\n", titles[1] ? titles[1] : "# TimeStep Number-of-rows");
    format_text_file_printf(file, "%s",
                            last                        ? last
                            : average->settings.vectors ? "# Row"
                                                        : "# TimeStep");
    for (int k = 0; !last && k < average->names.count; k++)
        format_text_file_printf(file, " %s", average->names.name[k]);
    format_text_file_printf(file, "\n");
}

Status driver_average_add(DriverSession *session, const char *id,
                          const DriverAverageSettings *settings) {
    Average *average = (Average *)md_fix_create(&average_style, id);
    average->session = session;
    average->settings = *settings;
    average->format = base_format("%s", settings->format);
    average->sampled_at = -1;
    Status status = find_columns(average);
    if (!status) status = allocate_tables(average);
    if (status) {
        md_fix_destroy(&average->fix, session->system);
        return status;
    }
    /* This closes the file of any fix that it replaces. */
    TRY(md_simulation_add_fix(session->simulation, &average->fix));
    TRY(format_text_file_open(&average->file, session->files, settings->path, FORMAT_FILE_LOG,
                              settings->append));
    write_titles(average, id);
    TRY(format_text_file_flush(&average->file));
    if (average->file.stream) average->title_bytes = ftell(average->file.stream);
    return STATUS_OK;
}
