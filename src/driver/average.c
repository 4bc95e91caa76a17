#include "driver/average.h"

#include "base/memory.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct {
    DriverSampler sampler;
    DriverSession *session;
    DriverAverageSettings settings; /* its pointers last only while the average is added */
    /* One for each column. They are looked up at each sample, so a compute may be redefined. */
    DriverNames names;
    bool extensive[DRIVER_MAX_AVERAGE_INPUTS]; /* for each name */
    int rows;                                  /* 1 unless the names are of vectors */
    double *sample, *block, *result;
    DriverWindow window;
    DriverTable table;
} Average;

/* The first vector sets the number of rows. */
static Status find_vector(Average *average, const char *name, bool measures, DriverVector *vector) {
    TRY(driver_vector(average->session, name, measures, vector));
    if (!vector->count) return BAD_INPUT("'%s' has no rows yet", name);
    if (average->rows && average->rows != vector->count)
        return BAD_INPUT("'%s' has %d rows, where %d are needed", name, vector->count,
                         average->rows);
    average->rows = vector->count;
    return STATUS_OK;
}

static Status find_columns(Average *average) {
    const DriverNames *given = &average->settings.names;
    if (!average->settings.vectors) {
        average->rows = 1;
        return driver_find_values(average->session, given, &average->names, average->extensive);
    }
    TRY(driver_expand_inputs(average->session, given, &average->names));
    for (int k = 0; k < average->names.count; k++)
        TRY(find_vector(average, average->names.name[k], false, &(DriverVector){0}));
    return STATUS_OK;
}

static Status sample_vectors(Average *average) {
    for (int k = 0; k < average->names.count; k++) {
        DriverVector vector = {0};
        TRY(find_vector(average, average->names.name[k], true, &vector));
        for (int row = 0; row < average->rows; row++)
            average->sample[(int64_t)row * average->names.count + k] =
                driver_vector_at(vector, row);
    }
    return STATUS_OK;
}

static Status sample_columns(Average *average) {
    DriverSession *session = average->session;
    MdFix *fix = &average->sampler.fix;
    if (!average->settings.vectors)
        return driver_sample_values(session, fix, &average->names, average->sample);
    driver_session_clear_needs(session);
    TRY(base_status_prefix(sample_vectors(average), "fix %s: ", fix->id));
    driver_session_note_needs(session, fix);
    return STATUS_OK;
}

static void finish_block(Average *average) {
    const DriverAverageSettings *settings = &average->settings;
    const int64_t size = average->window.size;
    for (int64_t k = 0; k < size; k++) average->block[k] /= (double)settings->blocks.repeat;
    driver_window_add(&average->window, average->block, average->result);
    for (int64_t k = 0; k < size; k++)
        if (settings->latest_only[k % average->names.count])
            average->result[k] = average->sample[k];
}

static Status write_result(Average *average, int64_t step) {
    DriverTable *table = &average->table;
    const bool vectors = average->settings.vectors;
    const int count = average->names.count;
    TRY(driver_table_begin_result(table));
    if (vectors) format_text_file_printf(&table->file, "%" PRId64 " %d\n", step, average->rows);
    for (int64_t row = 0; row < average->rows; row++) {
        format_text_file_printf(&table->file, "%" PRId64, vectors ? row + 1 : step);
        driver_table_end_row(table, average->result + row * count, count);
    }
    return format_text_file_flush(&table->file);
}

static Status take_sample(MdFix *fix, MdSystem *system) {
    Average *average = (Average *)fix;
    TRY(sample_columns(average));
    const DriverPlace place = driver_blocks_count(&average->sampler.blocks, system->step);
    for (int64_t k = 0; k < average->window.size; k++)
        average->block[k] = (place.is_first ? 0 : average->block[k]) + average->sample[k];
    if (!place.is_last) return STATUS_OK;
    finish_block(average);
    return write_result(average, system->step);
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
    driver_table_close(&average->table);
    driver_names_destroy(&average->names);
    free(average->window.history);
    free(average->sample);
}

static const MdFixStyle average_style = {.syntax = {"ave/time", .size = sizeof(Average)},
                                         .samples = true,
                                         .setup = driver_sampler_setup,
                                         .end_of_step = take_sample,
                                         .next_step = driver_sampler_next_step,
                                         .output = output,
                                         .release = release};

static Status allocate_tables(Average *average) {
    const int64_t size = (int64_t)average->rows * average->names.count;
    for (int k = average->names.count; k < DRIVER_MAX_AVERAGE_INPUTS; k++)
        if (average->settings.latest_only[k]) return BAD_INPUT("'off %d' names no value", k + 1);
    TRY(driver_window_create(&average->window, average->settings.window, size));
    average->sample = BASE_NEW(double, 3 * size);
    average->block = average->sample + size;
    average->result = average->block + size;
    return STATUS_OK;
}

static Status open_table(Average *average) {
    const bool vectors = average->settings.vectors;
    char *title = base_format("# Time-averaged data for fix %s", average->sampler.fix.id);
    char *columns = base_format(vectors ? "# Row" : "# TimeStep");
    for (int k = 0; k < average->names.count; k++)
        base_append(&columns, " %s", average->names.name[k]);
    const char *const usual[] = {title, vectors ? "# TimeStep Number-of-rows" : columns,
                                 vectors ? columns : NULL};
    Status status = driver_table_open(&average->table, average->session->files,
                                      &average->settings.table, usual);
    free(columns);
    free(title);
    return status;
}

Status driver_average_add(DriverSession *session, const char *id,
                          const DriverAverageSettings *settings) {
    Average *average = (Average *)md_fix_create(&average_style, id);
    average->session = session;
    average->settings = *settings;
    average->sampler.blocks = settings->blocks;
    Status status = find_columns(average);
    if (!status) status = allocate_tables(average);
    TRY(driver_sampler_add(session, &average->sampler, status));
    return open_table(average);
}
