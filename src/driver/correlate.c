/* The correlation of two values at a lag s is
 *
 *     C_ij(s) = prefactor < V_i(t) V_j(t + s) >
 *
 * where the mean is over every sample t that has a partner. */
#include "driver/correlate.h"

#include "base/memory.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* A row of the result has these columns, and then one for each pair. */
enum { LAG, COUNT, FIRST_PAIR };

typedef struct {
    int earlier, later; /* i and j */
} Pair;

typedef struct {
    DriverSampler sampler;
    DriverSession *session;
    DriverCorrelateSettings settings; /* its pointers last only while the fix is added */
    DriverNames names;
    Pair *pairs;
    int pair_count;

    double *sample;
    /* (value, 2 lags): a ring that is stored twice over, so that a value's samples lie side by side
     * from the newest to the oldest. */
    double *history;
    int64_t newest, held; /* where they start, and how many they are */
    double *sums;         /* (pair, lag) */
    double *counts;       /* of the terms, for each lag */
    double *result;       /* (lag, column) */
    DriverTable table;
} Correlate;

static void remember_sample(Correlate *correlate) {
    const int64_t lags = correlate->settings.lags;
    correlate->newest = (correlate->newest + lags - 1) % lags;
    correlate->held = port_least(correlate->held + 1, lags);
    for (int k = 0; k < correlate->names.count; k++) {
        double *place = correlate->history + 2 * lags * k + correlate->newest;
        place[0] = place[lags] = correlate->sample[k];
    }
}

static void add_products(Correlate *correlate) {
    const int64_t lags = correlate->settings.lags, held = correlate->held;
    for (int p = 0; p < correlate->pair_count; p++) {
        const Pair pair = correlate->pairs[p];
        const double *earlier = correlate->history + 2 * lags * pair.earlier + correlate->newest;
        const double later = correlate->sample[pair.later];
        double *sums = correlate->sums + p * lags;
        for (int64_t lag = 0; lag < held; lag++) sums[lag] += earlier[lag] * later;
    }
    for (int64_t lag = 0; lag < held; lag++) correlate->counts[lag]++;
}

static double *result_row(const Correlate *correlate, int64_t lag) {
    return correlate->result + lag * (FIRST_PAIR + correlate->pair_count);
}

static void update_result(Correlate *correlate) {
    const DriverCorrelateSettings *settings = &correlate->settings;
    for (int64_t lag = 0; lag < settings->lags; lag++) {
        double *row = result_row(correlate, lag);
        row[LAG] = (double)(lag * settings->every);
        row[COUNT] = correlate->counts[lag];
        for (int p = 0; p < correlate->pair_count; p++) {
            const double sum = correlate->sums[p * settings->lags + lag];
            row[FIRST_PAIR + p] = row[COUNT] > 0 ? settings->prefactor * sum / row[COUNT] : 0;
        }
    }
}

static Status write_result(Correlate *correlate, int64_t step) {
    FormatTextFile *file = &correlate->table.file;
    TRY(driver_table_begin_result(&correlate->table));
    format_text_file_printf(file, "%" PRId64 " %" PRId64 "\n", step, correlate->settings.lags);
    for (int64_t lag = 0; lag < correlate->settings.lags; lag++) {
        const double *row = result_row(correlate, lag);
        format_text_file_printf(file, "%" PRId64 " %.0f %.0f", lag + 1, row[LAG], row[COUNT]);
        driver_table_end_row(&correlate->table, row + FIRST_PAIR, correlate->pair_count);
    }
    return format_text_file_flush(file);
}

/* The last sample of one result is also the first of the next. */
static void start_again(Correlate *correlate) {
    const size_t bytes = (size_t)correlate->settings.lags * sizeof(double);
    memset(correlate->sums, 0, (size_t)correlate->pair_count * bytes);
    memset(correlate->counts, 0, bytes);
    correlate->held = 1;
    add_products(correlate);
}

static Status take_sample(MdFix *fix, MdSystem *system) {
    Correlate *correlate = (Correlate *)fix;
    const int64_t step = system->step;
    TRY(driver_sample_values(correlate->session, fix, &correlate->names, correlate->sample));
    /* After reset_timestep or a minimization, the older samples are at unknown lags. */
    if (step - correlate->sampler.blocks.after_sample != correlate->settings.every - 1)
        correlate->held = 0;
    driver_blocks_count(&correlate->sampler.blocks, step);
    remember_sample(correlate);
    add_products(correlate);
    if (step % correlate->settings.frequency) return STATUS_OK;
    update_result(correlate);
    if (!correlate->settings.is_running) start_again(correlate);
    return write_result(correlate, step);
}

static void output(MdFix *fix, MdSystem *system, MdQuantity *quantity) {
    (void)system;
    const Correlate *correlate = (const Correlate *)fix;
    *quantity = (MdQuantity){.rows = (int)correlate->settings.lags,
                             .columns = FIRST_PAIR + correlate->pair_count,
                             .values = correlate->result};
}

static void release(MdFix *fix, MdSystem *system) {
    (void)system;
    Correlate *correlate = (Correlate *)fix;
    driver_table_close(&correlate->table);
    driver_names_destroy(&correlate->names);
    free(correlate->pairs);
    free(correlate->sample);
    free(correlate->history);
    free(correlate->sums);
    free(correlate->counts);
    free(correlate->result);
}

static const MdFixStyle correlate_style = {.syntax = {"ave/correlate", .size = sizeof(Correlate)},
                                           .samples = true,
                                           .setup = driver_sampler_setup,
                                           .end_of_step = take_sample,
                                           .next_step = driver_sampler_next_step,
                                           .output = output,
                                           .release = release};

static void list_pairs(Correlate *correlate) {
    const int count = correlate->names.count;
    correlate->pairs = BASE_NEW(Pair, count * count);
    for (int i = 0; i < count; i++)
        for (int j = 0; j < count; j++) {
            const int kind = i == j  ? DRIVER_PAIRS_AUTO
                             : i < j ? DRIVER_PAIRS_UPPER
                                     : DRIVER_PAIRS_LOWER;
            if (correlate->settings.pairs & kind)
                correlate->pairs[correlate->pair_count++] = (Pair){i, j};
        }
}

static Status allocate_tables(Correlate *correlate) {
    list_pairs(correlate);
    const int64_t lags = correlate->settings.lags, pairs = correlate->pair_count;
    if (!pairs) return BAD_INPUT("the types 'upper' and 'lower' need at least two values");
    if (lags * pairs > DRIVER_MAX_AVERAGE_NUMBERS)
        return BAD_INPUT("Nrepeat times the number of pairs may be at most %d",
                         DRIVER_MAX_AVERAGE_NUMBERS);
    correlate->sample = BASE_NEW(double, correlate->names.count);
    correlate->history = BASE_NEW(double, 2 * lags * correlate->names.count);
    correlate->sums = BASE_NEW(double, (lags * pairs));
    correlate->counts = BASE_NEW(double, lags);
    correlate->result = BASE_NEW(double, (FIRST_PAIR + pairs) * lags);
    update_result(correlate);
    return STATUS_OK;
}

static Status open_table(Correlate *correlate) {
    char *const *names = correlate->names.name;
    char *title = base_format("# Time-correlated data for fix %s", correlate->sampler.fix.id);
    char *columns = base_format("# Index TimeDelta Ncount");
    for (int p = 0; correlate->settings.table.path && p < correlate->pair_count; p++)
        base_append(&columns, " %s*%s", names[correlate->pairs[p].earlier],
                    names[correlate->pairs[p].later]);
    const char *const usual[] = {title, "# Timestep Number-of-time-windows", columns};
    Status status = driver_table_open(&correlate->table, correlate->session->files,
                                      &correlate->settings.table, usual);
    free(columns);
    free(title);
    return status;
}

Status driver_correlate_add(DriverSession *session, const char *id,
                            const DriverCorrelateSettings *settings) {
    Correlate *correlate = (Correlate *)md_fix_create(&correlate_style, id);
    correlate->session = session;
    correlate->settings = *settings;
    correlate->sampler.blocks = driver_blocks_of_one(settings->every, settings->start);
    Status status = driver_find_values(session, &settings->names, &correlate->names, NULL);
    if (!status) status = allocate_tables(correlate);
    TRY(driver_sampler_add(session, &correlate->sampler, status));
    return open_table(correlate);
}
