/* The host's side of EAM: it fits and uploads the splines, and runs the two traversals. */
#include "md/pair/eam/eam.h"

#include "base/memory.h"
#include "md/pair/eam/traversals.h"

#include <stdlib.h>

enum { MOST_STAGED_TABLE_BYTES = 24 * 1024 };

typedef struct {
    MdPair pair;
    MdEamTables tables;
    MdEamArgs args[2]; /* with splines of doubles and of floats */
    PortBytes splines[2];
    MdSplinePieces embedding;
    PortDoubles slopes; /* F'(rho) of each atom and ghost */
    PortInts exceeded;
} MdPairEam;

/* Lists the distinct elements that the atom types use, and each type's place in that list. */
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

/* Fits the density and r phi, from tables of [other][own] to splines of [function][own][other]. */
static MdSplinePiece *fit_pairs(const MdEamTables *tables, const int *used, const MdEamArgs *args) {
    const int elements = args->elements, pairs = elements * elements;
    MdSplinePiece *splines = BASE_NEW(MdSplinePiece, 2 * (size_t)args->function_pieces);
    for (int k = 0; k < 2 * pairs; k++) {
        const size_t table =
            (size_t)used[k % elements] * tables->elements + used[k % pairs / elements];
        md_spline_fit((k < pairs ? tables->density : tables->r_phi) + table * tables->r_count,
                      tables->r_count, splines + (size_t)k * args->pieces);
    }
    return splines;
}

/* Fills in the traversal's table, as traversals.h describes it. */
static void upload_splines(MdPairEam *eam, PortExec *exec, const MdSplinePiece *splines,
                           bool mixed) {
    MdEamArgs *args = &eam->args[mixed];
    const int kept = exec->wide_teams && !mixed ? 2 : 4;
    const int64_t pieces = args->function_pieces,
                  count = (2 * pieces + 1) * kept; /* one more ends the last */
    double *values = BASE_NEW(double, count), *next = values;
    for (int64_t k = 0; k < 2 * pieces; k++)
        for (int c = 4 - kept; c < 4; c++)
            *next++ = splines[exec->wide_teams ? k : k % 2 * pieces + k / 2].c[c];
    md_traversal_upload(&args->traversal, exec, &eam->splines[mixed], values, count, mixed);
    free(values);

    if (args->elements > 1)
        args->staging = MD_STAGE_TYPE;
    else if (exec->wide_teams)
        args->staging =
            args->traversal.table_bytes <= MOST_STAGED_TABLE_BYTES ? MD_STAGE_TABLE : MD_STAGE_TYPE;
}

static void upload_embedding(MdPairEam *eam, PortExec *exec, const int *used, MdEamArgs *args) {
    const MdEamTables *tables = &eam->tables;
    const int pieces = args->rho_pieces = tables->rho_count + 1, count = args->elements * pieces;
    MdSplinePiece *splines = BASE_NEW(MdSplinePiece, count);
    for (int k = 0; k < args->elements; k++)
        md_spline_fit(tables->embedding + (size_t)used[k] * (size_t)tables->rho_count,
                      tables->rho_count, splines + (size_t)k * pieces);
    PORT_RESERVE(exec, &eam->embedding, "embedding energy", count);
    port_copy_bytes(exec, eam->embedding.data, splines, (size_t)count * sizeof *splines);
    args->embedding = eam->embedding.lean;
    free(splines);
}

static void upload_tables(MdPairEam *eam, MdSystem *system) {
    const MdEamTables *tables = &eam->tables;
    MdEamArgs args = {
        .traversal = {.scale = {1, 1, 1, 1}, .cutoff_squared = tables->cutoff * tables->cutoff},
        .pieces = tables->r_count + 1,
        .last_piece = tables->r_count,
        .inverse_r_step = 1 / tables->r_step,
        .inverse_rho_step = 1 / tables->rho_step,
        .rho_max = tables->rho_max,
        .exceeded = eam->exceeded.data};
    int used[MD_MAX_TYPES];
    args.elements = list_elements(tables, system->type_count, used, args.element_of);
    args.function_pieces = args.elements * args.elements * args.pieces;
    upload_embedding(eam, system->exec, used, &args);

    /* The ranges of the exact sums cannot come from the tables, which are huge where no atom goes.
     * But energies are in eV or kcal/mol, lengths in Angstroms, and rho_max shows the scale of rho.
     */
    args.traversal.force_range = 0x1p13;
    args.traversal.energy_range = 0x1p14;
    args.density_range = ldexp(1, ilogb(args.rho_max) + 6);

    MdSplinePiece *splines = fit_pairs(tables, used, &args);
    for (int mixed = 0; mixed <= (system->options.arithmetic == MD_ARITHMETIC_MIXED); mixed++) {
        eam->args[mixed] = args;
        upload_splines(eam, system->exec, splines, mixed);
    }
    free(splines);
}

static Status prepare(MdPair *pair, MdSystem *system) {
    MdPairEam *eam = (MdPairEam *)pair;
    if (!eam->tables.embedding)
        return BAD_INPUT("the EAM potential's pair coefficients are not set");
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
        first.traversal.table_bytes = ((int64_t)args.function_pieces + 1) * 16;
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
