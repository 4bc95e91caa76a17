/* For a chunk of N atoms and the volume V, a value is one of
 *
 *     sum_i a_i / N,    density/number = N / V,    density/mass = sum_i m_i / V,
 *     temp = sum_i m_i v_i^2 / ((cdof + adof N) k)
 *
 * Under `norm all`, N and the sums are first averaged over the samples of a block. Otherwise the
 * values are found for each sample, and then averaged. */
#include "driver/chunk_average.h"

#include "base/memory.h"
#include "driver/atom_values.h"
#include "md/compute/chunk_atom.h"
#include "md/compute/chunk_sums.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef enum { NUMBER_DENSITY, MASS_DENSITY, TEMPERATURE, MEAN } Kind;

typedef struct {
    DriverSampler sampler;
    DriverSession *session;
    DriverChunkSettings settings; /* its pointers last only while the average is added */
    char *chunks_id, *bias_id;
    DriverNames names;
    MdAtomColumn *columns; /* for each name */
    PortDoubles *summed;   /* those of them that need a sum */
    int summed_count;
    MdChunkSums work;

    MdChunkGrid grid; /* it stays the same for as long as its results are averaged */
    /* Each has a row for each chunk, which starts with the count of its atoms. In `sums` there
     * follows each summed column, and in the others each value. */
    double *sums, *sample, *block;
    double *result; /* its rows start with the middle of a bin, before the count */
    DriverWindow window;
    DriverTable table;
} Average;

static Kind kind_of(const char *name) {
    static const char *const names[] = {"density/number", "density/mass", "temp"};
    int kind = 0;
    while (kind < MEAN && strcmp(name, names[kind]) != 0) kind++;
    return (Kind)kind;
}

/* What each atom adds to a value's sum if that is the same for all, and else 0. */
static double common_term(const Average *average, const char *name) {
    const MdSystem *system = average->session->system;
    if (kind_of(name) == MASS_DENSITY && md_system_has_one_mass(system)) return system->mass[0];
    return kind_of(name) == NUMBER_DENSITY;
}

static Status find_chunks(Average *average, MdCompute **chunks) {
    return md_computes_require_style(&average->session->simulation->computes, average->chunks_id,
                                     &md_compute_chunk_atom, chunks);
}

static void free_tables(Average *average) {
    free(average->sums);
    free(average->window.history);
    average->sums = average->window.history = NULL;
}

/* The grid follows the box from block to block, unless the result spans several. */
static Status lay_grid(Average *average) {
    if (average->settings.window != 1 && average->window.blocks > 0) return STATUS_OK;
    MdCompute *chunks = NULL;
    MdChunkGrid grid = {0};
    TRY(find_chunks(average, &chunks));
    TRY(md_chunks_lay(chunks, average->session->system, &grid));
    if (grid.count != average->grid.count || grid.dimensions != average->grid.dimensions) {
        const int64_t size = (int64_t)grid.count * (1 + average->names.count);
        DriverWindow window;
        TRY(driver_window_create(&window, average->settings.window, size));
        free_tables(average);
        average->window = window;
        average->sums = BASE_NEW(double, 4 * size + (int64_t)grid.count * grid.dimensions);
        average->sample = average->sums + size;
        average->block = average->sample + size;
        average->result = average->block + size;
    }
    average->grid = grid;
    return STATUS_OK;
}

static Status measure_column(Average *average, const char *name, MdAtomColumn *column) {
    DriverSession *session = average->session;
    MdSystem *system = session->system;
    if (column) column->group = average->sampler.fix.group;
    if (kind_of(name) != TEMPERATURE)
        return driver_atom_column(session, kind_of(name) == MASS_DENSITY ? "mass" : name, column);
    MdThermal thermal;
    TRY(md_computes_find_thermal(session->simulation->computes, system, average->bias_id,
                                 &thermal));
    if (!column) return STATUS_OK;
    PORT_RESERVE(system->exec, &column->own, "heat of each atom", system->atoms.count);
    column->values = column->own;
    return md_atom_heat_write(system, &thermal, column->own);
}

static Status take_sums(Average *average) {
    MdSystem *system = average->session->system;
    int count = 0;
    for (int k = 0; k < average->names.count; k++) {
        if (common_term(average, average->names.name[k]) != 0) continue;
        TRY(measure_column(average, average->names.name[k], &average->columns[k]));
        average->summed[count++] = average->columns[k].values;
    }
    average->summed_count = count;
    MdCompute *compute = NULL;
    PortDoubles chunks;
    TRY(find_chunks(average, &compute));
    TRY(md_chunks_assign(compute, system, &average->grid, &chunks));
    md_chunk_sums_take(&average->work, system, average->sampler.fix.group, chunks,
                       average->grid.count, average->summed, count, average->sums);
    return STATUS_OK;
}

/* Gives each value its sum, which for a common term follows from the count. */
static Status spread_sums(Average *average) {
    const int64_t width = 1 + average->names.count, from_width = 1 + average->summed_count;
    for (int k = 0, summed = 0; k < width; k++) {
        const double term = k == 0 ? 1 : common_term(average, average->names.name[k - 1]);
        const int from = term != 0 ? 0 : ++summed;
        for (int64_t chunk = 0; chunk < average->grid.count; chunk++) {
            const double sum = average->sums[chunk * from_width + from] * (from ? 1 : term);
            if (!isfinite(sum))
                return RUN_FAILED(
                    "step %" PRId64 ": %s is too large or not finite in chunk %" PRId64,
                    average->session->system->step, average->names.name[k - 1], chunk + 1);
            average->sample[chunk * width + k] = sum;
        }
    }
    return STATUS_OK;
}

/* Turns a table of sums into one of values. */
static void normalize(const Average *average, double *table) {
    const DriverChunkSettings *settings = &average->settings;
    const MdSystem *system = average->session->system;
    const double volume = md_chunks_volume(&average->grid, system);
    const int64_t width = 1 + average->names.count;
    for (int k = 1; k < width; k++) {
        const Kind kind = kind_of(average->names.name[k - 1]);
        for (double *row = table; row < table + average->grid.count * width; row += width) {
            const double freedom = settings->chunk_freedom + settings->atom_freedom * row[0];
            if (row[0] == 0) continue;
            if (kind == NUMBER_DENSITY) row[k] /= volume;
            if (kind == MASS_DENSITY) row[k] *= system->units.mv2d / volume;
            if (kind == TEMPERATURE) row[k] /= freedom * system->units.boltzmann;
            if (kind == MEAN && settings->norm != DRIVER_NORM_NONE) row[k] /= row[0];
        }
    }
}

static void finish_block(Average *average) {
    const int width = 1 + average->names.count, dimensions = average->grid.dimensions;
    for (int64_t k = 0; k < average->window.size; k++)
        average->block[k] /= (double)average->settings.blocks.repeat;
    if (average->settings.norm == DRIVER_NORM_ALL) normalize(average, average->block);
    driver_window_add(&average->window, average->block, average->block);
    for (int chunk = 0; chunk < average->grid.count; chunk++) {
        double *row = average->result + (int64_t)chunk * (dimensions + width);
        md_chunks_locate(&average->grid, chunk, row);
        memcpy(row + dimensions, average->block + (int64_t)chunk * width,
               (size_t)width * sizeof *row);
    }
}

/* As in LAMMPS, the heading has the sum of the counts over the blocks of the window. */
static Status write_result(Average *average, int64_t step) {
    DriverTable *table = &average->table;
    const DriverWindow *window = &average->window;
    const int count = average->names.count, labels = average->grid.dimensions + 1;
    const int64_t chunks = average->grid.count;
    const int64_t blocks =
        window->length ? port_least(window->length, window->blocks) : window->blocks;
    double atoms = 0;
    for (int64_t chunk = 0; chunk < chunks; chunk++) atoms += average->block[chunk * (1 + count)];
    TRY(driver_table_begin_result(table));
    format_text_file_printf(&table->file, "%" PRId64 " %" PRId64 " %g\n", step, chunks,
                            atoms * (double)blocks);
    for (int64_t chunk = 0; table->file.stream && chunk < chunks; chunk++) {
        const double *row = average->result + chunk * (labels + count);
        format_text_file_printf(&table->file, "  %" PRId64, chunk + 1);
        for (int k = 0; k < labels; k++) format_text_file_printf(&table->file, " %g", row[k]);
        driver_table_end_row(table, row + labels, count);
    }
    return format_text_file_flush(&table->file);
}

static Status measure(Average *average, bool starts_block) {
    driver_session_clear_needs(average->session);
    if (starts_block) TRY(lay_grid(average));
    TRY(take_sums(average));
    average->sampler.fix.skips_tally = !average->session->needs.tally;
    return spread_sums(average);
}

static Status take_sample(MdFix *fix, MdSystem *system) {
    Average *average = (Average *)fix;
    const DriverPlace place = driver_blocks_count(&average->sampler.blocks, system->step);
    TRY(base_status_prefix(measure(average, place.is_first), "fix %s: ", fix->id));
    if (average->settings.norm != DRIVER_NORM_ALL) normalize(average, average->sample);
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
    *quantity = (MdQuantity){.rows = average->grid.count,
                             .columns = average->grid.dimensions + 1 + average->names.count,
                             .values = average->result};
}

static void release(MdFix *fix, MdSystem *system) {
    (void)system;
    Average *average = (Average *)fix;
    driver_table_close(&average->table);
    for (int k = 0; average->columns && k < average->names.count; k++)
        md_atom_column_destroy(&average->columns[k]);
    driver_names_destroy(&average->names);
    md_chunk_sums_destroy(&average->work);
    free_tables(average);
    free(average->columns);
    free(average->summed);
    free(average->chunks_id);
    free(average->bias_id);
}

static const MdFixStyle average_style = {.syntax = {"ave/chunk", .size = sizeof(Average)},
                                         .samples = true,
                                         .setup = driver_sampler_setup,
                                         .end_of_step = take_sample,
                                         .next_step = driver_sampler_next_step,
                                         .output = output,
                                         .release = release};

/* Expands the wildcards and checks the names. */
static Status find_columns(Average *average) {
    const DriverNames *given = &average->settings.names;
    DriverNames *names = &average->names;
    for (int k = 0; k < given->count; k++)
        TRY(driver_names_expand(average->session, given->name[k], names));
    average->columns = BASE_NEW(MdAtomColumn, names->count);
    average->summed = BASE_NEW(PortDoubles, names->count);
    for (int k = 0; k < names->count; k++)
        if (kind_of(names->name[k]) != NUMBER_DENSITY)
            TRY(measure_column(average, names->name[k], NULL));
    return STATUS_OK;
}

static Status open_table(Average *average) {
    char *title = base_format("# Chunk-averaged data for fix %s and group %s",
                              average->sampler.fix.id, average->settings.group_name);
    char *columns = base_format("# Chunk");
    for (int k = 0; k < average->grid.dimensions; k++) base_append(&columns, " Coord%d", k + 1);
    base_append(&columns, " Ncount");
    for (int k = 0; k < average->names.count; k++)
        base_append(&columns, " %s", average->names.name[k]);
    const char *const usual[] = {title, "# Timestep Number-of-chunks Total-count", columns};
    Status status = driver_table_open(&average->table, average->session->files,
                                      &average->settings.table, usual);
    free(columns);
    free(title);
    return status;
}

Status driver_chunk_average_add(DriverSession *session, const char *id,
                                const DriverChunkSettings *settings) {
    Average *average = (Average *)md_fix_create(&average_style, id);
    average->sampler.fix.group = settings->group;
    average->session = session;
    average->settings = *settings;
    average->sampler.blocks = settings->blocks;
    average->chunks_id = base_format("%s", settings->chunks_id);
    if (settings->bias_id) average->bias_id = base_format("%s", settings->bias_id);
    Status status = find_columns(average);
    if (!status) status = lay_grid(average);
    TRY(driver_sampler_add(session, &average->sampler, status));
    return open_table(average);
}
