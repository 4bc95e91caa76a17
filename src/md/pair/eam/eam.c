#include "md/pair/eam/eam.h"

#include "base/memory.h"
#include "md/pair/eam/traversals.h"

#include <stdlib.h>

enum { MOST_STAGED_TABLE_BYTES = 24 * 1024 };

typedef struct {
    MdPair pair;
    MdEamTables tables;
    MdEamArgs args[2]; /* with splines of doubles and of floats */
    PortBytes splines[2], embedding;
    PortDoubles slopes; /* F'(rho) of each atom and ghost */
    PortInts exceeded;
} MdPairEam;

/* Several splines, one after another. */
typedef struct {
    MdSplinePiece *pieces;
    int count;
} Splines;

/* The distinct elements that the atom types use. Fills in the types' places among them. */
static int list_elements(const MdEamTables *tables, int types, int used[MD_MAX_TYPES],
                         int8_t *place_of) {
    int count = 0;
    for (int type = 0; type < types; type++) {
        int place = 0;
        while (place < count && used[place] != tables->element_of[type]) place++;
        if (place == count) used[count++] = tables->element_of[type];
        place_of[type] = (int8_t)place;
    }
    return count;
}

/* From a table of [other][own] to splines of [own][other]. */
static Splines fit_pairs(const MdEamTables *tables, const double *samples, const int *used,
                         int elements) {
    const int pieces = tables->r_count + 1;
    const Splines splines = {BASE_NEW(MdSplinePiece, elements * elements * pieces),
                             elements * elements * pieces};
    for (int k = 0; k < elements * elements; k++) {
        const size_t table =
            (size_t)used[k % elements] * (size_t)tables->elements + (size_t)used[k / elements];
        md_spline_fit(samples + table * (size_t)tables->r_count, tables->r_count,
                      splines.pieces + (size_t)k * pieces);
    }
    return splines;
}

/* Fills in the traversal's table, as eam.h describes it. */
static void upload_splines(MdPairEam *eam, PortExec *exec, const Splines both[2], bool mixed) {
    MdEamArgs *args = &eam->args[mixed];
    const int kept = exec->wide_teams && !mixed ? 2 : 4;
    const int64_t count = (2 * (int64_t)both[0].count + 1) * kept; /* one more, to end the last */
    double *values = BASE_NEW(double, count), *next = values;
    const int pieces = both[0].count;
    for (int k = 0; k < 2 * pieces; k++) {
        const MdSplinePiece *piece =
            exec->wide_teams ? &both[k / pieces].pieces[k % pieces] : &both[k % 2].pieces[k / 2];
        for (int c = 4 - kept; c < 4; c++) *next++ = piece->c[c];
    }
    args->traversal.table = md_traversal_upload(exec, &eam->splines[mixed], values, count, mixed);
    free(values);

    const int64_t bytes = count * (int64_t)(mixed ? sizeof(float) : sizeof(double));
    const bool on_chip = exec->wide_teams && bytes <= MOST_STAGED_TABLE_BYTES;
    args->function_pieces = both[0].count;
    args->staging = args->elements > 1 || (exec->wide_teams && !on_chip) ? MD_STAGE_TYPE
                    : on_chip                                            ? MD_STAGE_TABLE
                                                                         : 0;
    args->traversal.table_bytes = on_chip ? (int)bytes : 0;
}

static void upload_embedding(MdPairEam *eam, PortExec *exec, const int *used, MdEamArgs *args) {
    const MdEamTables *tables = &eam->tables;
    const int pieces = args->rho_pieces = tables->rho_count + 1;
    const Splines splines = {BASE_NEW(MdSplinePiece, args->elements * pieces),
                             args->elements * pieces};
    for (int k = 0; k < args->elements; k++)
        md_spline_fit(tables->embedding + (size_t)used[k] * (size_t)tables->rho_count,
                      tables->rho_count, splines.pieces + (size_t)k * pieces);
    args->embedding = md_traversal_upload(exec, &eam->embedding, splines.pieces->c,
                                          4 * (int64_t)splines.count, false);
    free(splines.pieces);
}

/* A table's own values cannot size the exact sums: published ones are huge wherever no atom goes.
 * But all are in eV or kcal/mol and Angstroms, and the density is in a unit that rho_max shows. */
static void size_sums(MdEamArgs *args) {
    args->traversal.force_range = 0x1p13;
    args->traversal.energy_range = 0x1p14;
    args->density_range = ldexp(1, ilogb(args->rho_max) + 6);
}

static void upload_tables(MdPairEam *eam, MdSystem *system) {
    const MdEamTables *tables = &eam->tables;
    MdEamArgs args = {
        .traversal = {.scale = {1, 1, 1, 1}, .trims_from = tables->cutoff * tables->cutoff},
        .pieces = tables->r_count + 1,
        .last_piece = tables->r_count,
        .cutoff_squared = tables->cutoff * tables->cutoff,
        .inverse_r_step = 1 / tables->r_step,
        .inverse_rho_step = 1 / tables->rho_step,
        .rho_max = tables->rho_max,
        .exceeded = eam->exceeded.data};
    int used[MD_MAX_TYPES];
    args.elements = list_elements(tables, system->type_count, used, args.element_of);
    upload_embedding(eam, system->exec, used, &args);
    size_sums(&args);

    const Splines density = fit_pairs(tables, tables->density, used, args.elements);
    const Splines r_phi = fit_pairs(tables, tables->r_phi, used, args.elements);
    for (int mixed = 0; mixed <= (system->options.arithmetic == MD_ARITHMETIC_MIXED); mixed++) {
        eam->args[mixed] = args;
        upload_splines(eam, system->exec, (const Splines[]){density, r_phi}, mixed);
    }
    free(density.pieces);
    free(r_phi.pieces);
}

static Status prepare(MdPair *pair, MdSystem *system) {
    MdPairEam *eam = (MdPairEam *)pair;
    if (!eam->tables.embedding)
        return base_fail(STATUS_BAD_INPUT, "the EAM potential's pair coefficients are not set");
    for (int i = 0; i < system->type_count; i++)
        for (int j = 0; j < system->type_count; j++) pair->lists.cutoff[i][j] = eam->tables.cutoff;
    pair->lists.is_costly = true;
    pair->lists.length_scale = eam->tables.cutoff / 2.5;
    pair->energy_scale = 1;
    if (!eam->exceeded.data) PORT_CREATE(system->exec, &eam->exceeded, "density beyond table", 1);
    upload_tables(eam, system);
    return STATUS_OK;
}

static void compute(MdPair *pair, MdNeighbor *neighbor, const MdForceRequest *request) {
    MdSystem *system = neighbor->system;
    MdPairEam *eam = (MdPairEam *)pair;
    MdEamArgs args = eam->args[md_traversal_arithmetic(neighbor) == MD_ARITHMETIC_MIXED];
    PORT_RESERVE(system->exec, &eam->slopes, "embedding slope",
                 (int64_t)system->atoms.count + system->atoms.ghosts);
    args.traversal.values = eam->slopes;
    md_traversal_prepare(&args.traversal, neighbor, request);

    MdEamArgs first = args; /* the densities need only the first half of the table */
    if (args.staging == MD_STAGE_TABLE)
        first.traversal.table_bytes = (args.function_pieces + 1) * 16;
    md_traversal_run(neighbor, md_eam_density, args.staging, &first.traversal);
    md_halo_start_values(neighbor->halo, eam->slopes);
    md_traversal_run(neighbor, request->tally ? md_eam_force_tally : md_eam_force,
                     MD_STAGE_VALUE | args.staging, &args.traversal);
}

static void free_tables(MdEamTables *tables) {
    free(tables->embedding);
    free(tables->density);
    free(tables->r_phi);
}

static void release(MdPair *pair) {
    MdPairEam *eam = (MdPairEam *)pair;
    free_tables(&eam->tables);
    PORT_DESTROY(&eam->splines[0]);
    PORT_DESTROY(&eam->splines[1]);
    PORT_DESTROY(&eam->embedding);
    PORT_DESTROY(&eam->slopes);
    PORT_DESTROY(&eam->exceeded);
}

void md_pair_eam_set_tables(MdPair *pair, const MdEamTables *tables) {
    MdPairEam *eam = (MdPairEam *)pair;
    free_tables(&eam->tables);
    eam->tables = *tables;
}

static const char *warning(MdPair *pair, MdSystem *system) {
    const MdPairEam *eam = (const MdPairEam *)pair;
    int32_t flag = 0;
    if (eam->exceeded.data) port_copy_bytes(system->exec, &flag, eam->exceeded.data, sizeof flag);
    int64_t exceeded = flag;
    comm_reduce_longs(system->comm, COMM_MAX, &exceeded, 1);
    if (!exceeded) return NULL;
    return "an atom's density went beyond the EAM table, where the embedding energy goes on as a "
           "straight line";
}

#define EAM_STYLE(name, file_format)                                                          \
    {                                                                                         \
        .syntax = {name, .size = sizeof(MdPairEam)}, .family = "eam", .input = (file_format), \
        .prepare = prepare, .compute = compute, .warning = warning, .release = release        \
    }

const MdPairStyle md_pair_eam = EAM_STYLE("eam", MD_FROM_FUNCFL);
const MdPairStyle md_pair_eam_alloy = EAM_STYLE("eam/alloy", MD_FROM_SETFL);
const MdPairStyle md_pair_eam_fs = EAM_STYLE("eam/fs", MD_FROM_FINNIS_SINCLAIR);
