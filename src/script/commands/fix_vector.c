/* fix vector: keeps a sample of some values every so many steps, for formulas to work on. */
#include "script/commands/sampling.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    DriverSampler sampler;
    DriverSession *session;
    DriverNames names;
    bool is_extensive;
    int most_rows; /* beyond that, the oldest is dropped; 0 for no limit */

    double *values; /* (row, name), with room for `capacity` rows */
    int64_t first, rows, capacity;
} Series;

static double *row_at(const Series *series, int64_t row) {
    return series->values + row * series->names.count;
}

/* Moves the rows to the start of an array of twice their size. */
static void make_room(Series *series) {
    const size_t row_bytes = (size_t)series->names.count * sizeof(double);
    if (series->first)
        memmove(series->values, row_at(series, series->first), (size_t)series->rows * row_bytes);
    series->first = 0;
    series->capacity = 2 * series->rows + 1;
    series->values = base_reallocate(series->values, (size_t)series->capacity, row_bytes);
}

static Status take_sample(MdFix *fix, MdSystem *system) {
    Series *series = (Series *)fix;
    if ((series->rows + 1) * series->names.count > INT32_MAX)
        return BAD_INPUT("fix %s: it may keep at most %d numbers", fix->id, INT32_MAX);
    if (series->first + series->rows == series->capacity) make_room(series);
    TRY(driver_sample_values(series->session, fix, &series->names,
                             row_at(series, series->first + series->rows)));
    driver_blocks_count(&series->sampler.blocks, system->step);
    if (series->most_rows && series->rows == series->most_rows)
        series->first++;
    else
        series->rows++;
    return STATUS_OK;
}

static void output(MdFix *fix, MdSystem *system, MdQuantity *quantity) {
    (void)system;
    const Series *series = (const Series *)fix;
    *quantity = (MdQuantity){.rows = (int)series->rows,
                             .columns = series->names.count > 1 ? series->names.count : 0,
                             .grows = true,
                             .all_are_extensive = series->is_extensive,
                             .values = row_at(series, series->first)};
}

static void release(MdFix *fix, MdSystem *system) {
    (void)system;
    driver_names_destroy(&((Series *)fix)->names);
    free(((Series *)fix)->values);
}

static const MdFixStyle series_style = {.syntax = {"vector", .size = sizeof(Series)},
                                        .samples = true,
                                        .setup = driver_sampler_setup,
                                        .end_of_step = take_sample,
                                        .next_step = driver_sampler_next_step,
                                        .output = output,
                                        .release = release};

static Status find_columns(Series *series, const DriverNames *given) {
    bool extensive[DRIVER_MAX_AVERAGE_INPUTS] = {false};
    TRY(driver_find_values(series->session, given, &series->names, extensive));
    for (int k = 1; k < series->names.count; k++)
        if (extensive[k] != extensive[0])
            return BAD_INPUT("of '%s' and '%s', only one is extensive: give each a fix of its own",
                             series->names.name[0], series->names.name[k]);
    series->is_extensive = extensive[0];
    make_room(series);
    return STATUS_OK;
}

Status script_command_fix_vector(DriverSession *session, ScriptWords *words) {
    const int64_t every = script_take_long(words, "Nevery", 1, INT32_MAX);
    const DriverNames names = script_take_value_names(words);
    int most_rows = 0;
    while (script_words_left(words)) {
        script_take_keyword(words, "keyword", "nmax", NULL);
        most_rows = script_take_int(words, "the greatest length", 1, INT32_MAX);
    }
    TRY(script_words_end(words));
    TRY(script_require_box(session));

    Series *series = (Series *)md_fix_create(&series_style, words->id);
    series->session = session;
    series->sampler.blocks = driver_blocks_of_one(every, 0);
    series->most_rows = most_rows;
    return driver_sampler_add(session, &series->sampler, find_columns(series, &names));
}
