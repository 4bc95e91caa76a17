/* The host's side of EAM: it fits and uploads the splines, and runs the two traversals. */
#include "md/pair/eam/eam.h"

#include "base/memory.h"
#include "md/force/cost.h"
#include "md/pair/eam/traversals.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_STAGED_PIECES = 768 }; /* which take 24 KiB of a GPU's shared memory */

enum { MOST_SYMMETRIC_ELEMENTS = 4 };

/* Symmetric elements are of the kinds 0, 1, 3 and 7, whose sums in pairs all differ. */
static int kind_of(const MdEamArgs *args, int element) {
    int kind = 0;
    for (int k = 0; k < element; k++) kind += args->symmetric ? kind + 1 : 1;
    return kind;
}

typedef struct {
    MdPair pair;
    MdEamTables tables;
    MdKinds kinds;
    double *zeros;     /* the samples of a function that a hybrid style has taken away */
    MdEamArgs args[2]; /* with splines of doubles and of floats */
    PortBytes splines[2], densities[2]; /* the tables of the second traversal and of the first */
    MdSplinePieces embedding;
    PortDoubles slopes; /* F'(rho) of each atom and ghost */
    PortDoubles shares; /* only for an MdBetween */
    PortInts exceeded;
} MdPairEam;

/* Below, an element is one of `kinds`. These are the samples of the density or of r phi, for an
 * atom and a neighbor of two elements. */
static const double *samples_of(const MdPairEam *eam, const double *function, int own, int other) {
    const MdEamTables *tables = &eam->tables;
    const int i = eam->kinds.first_type[own], j = eam->kinds.first_type[other];
    if (md_type_matrix_has(&eam->pair.skipped, i, j)) return eam->zeros;
    return function + ((size_t)tables->element_of[j] * tables->elements + tables->element_of[i]) *
                          tables->r_count;
}

static const double *embedding_of(const MdPairEam *eam, int element) {
    const MdEamTables *tables = &eam->tables;
    const int type = eam->kinds.first_type[element];
    for (int other = 0; other < eam->kinds.count; other++)
        if (!md_type_matrix_has(&eam->pair.skipped, type, eam->kinds.first_type[other]))
            return tables->embedding + (size_t)tables->element_of[type] * tables->rho_count;
    return eam->zeros;
}

static bool is_symmetric(const MdPairEam *eam) {
    for (int own = 0; own < eam->kinds.count; own++)
        for (int other = 0; other < own; other++)
            if (memcmp(samples_of(eam, eam->tables.density, own, other),
                       samples_of(eam, eam->tables.density, other, own),
                       (size_t)eam->tables.r_count * sizeof(double)) != 0)
                return false;
    return true;
}

/* Returns the splines of one function for all pairs of elements, in a new array. */
static MdSplinePiece *fit_pairs(const MdPairEam *eam, const double *function,
                                const MdEamArgs *args) {
    MdSplinePiece *splines = BASE_NEW(MdSplinePiece, args->function_pieces);
    for (int own = 0; own < args->elements; own++)
        for (int other = 0; other < args->elements; other++)
            md_spline_fit(samples_of(eam, function, own, other), eam->tables.r_count,
                          splines + md_eam_first_piece(args, args->symmetric, kind_of(args, own),
                                                       kind_of(args, other)));
    return splines;
}

/* Makes the two traversals' tables, as traversals.h describes them. */
static void upload_splines(MdPairEam *eam, PortExec *exec, MdSplinePiece *const splines[2],
                           bool mixed) {
    MdEamArgs *args = &eam->args[mixed];
    const int64_t pieces = args->function_pieces;
    const bool staged = exec->wide_teams && args->elements == 1 && pieces <= MOST_STAGED_PIECES;
    const int64_t kept = exec->wide_teams && args->elements == 1 && !mixed ? 2 : 4;
    args->staging = args->elements > 1 ? MD_STAGE_TYPE : staged ? MD_STAGE_TABLE : 0;

    double *values = BASE_NEW(double, 2 * pieces * kept);
    for (int functions = 1; functions <= 2; functions++) {
        for (int f = 0; f < functions; f++)
            for (int64_t k = 0; k < pieces; k++)
                memcpy(values + (staged ? f * pieces + k : k * functions + f) * kept,
                       splines[f][k].c + 4 - kept, (size_t)kept * sizeof *values);
        PortBytes *view = functions == 1 ? &eam->densities[mixed] : &eam->splines[mixed];
        md_traversal_upload(&args->traversal, exec, view, values, functions * pieces * kept, mixed);
    }
    free(values);
}

static void upload_embedding(MdPairEam *eam, PortExec *exec, MdEamArgs *args) {
    const MdEamTables *tables = &eam->tables;
    const int pieces = args->rho_pieces = tables->rho_count + 1,
              count = (kind_of(args, args->elements - 1) + 1) * pieces;
    MdSplinePiece *splines = BASE_NEW(MdSplinePiece, count);
    for (int k = 0; k < args->elements; k++)
        md_spline_fit(embedding_of(eam, k), tables->rho_count,
                      splines + (size_t)kind_of(args, k) * pieces);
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
    args.elements = eam->kinds.count;
    eam->zeros = BASE_NEW(double, tables->r_count + tables->rho_count);
    args.symmetric = args.elements <= MOST_SYMMETRIC_ELEMENTS && is_symmetric(eam);
    for (int type = 0; type < system->type_count; type++)
        args.traversal.kind_of[type] = (uint8_t)kind_of(&args, eam->kinds.of_type[type]);
    const int last = kind_of(&args, args.elements - 1);
    while (args.traversal.kind_bits < (uint64_t)last)
        args.traversal.kind_bits = 2 * args.traversal.kind_bits + 1;
    /* A GPU reads one piece beyond the last. */
    args.function_pieces = md_eam_first_piece(&args, args.symmetric, last, last) + args.pieces + 1;
    upload_embedding(eam, system->exec, &args);

    /* The ranges of the exact sums cannot come from the tables, which are huge where no atom goes.
     * But energies are in eV or kcal/mol, lengths in Angstroms, and rho_max shows the scale of rho.
     */
    args.traversal.force_range = 0x1p13;
    args.traversal.energy_range = 0x1p14;
    args.density_range = ldexp(1, ilogb(args.rho_max) + 6);

    MdSplinePiece *const splines[2] = {fit_pairs(eam, tables->density, &args),
                                       fit_pairs(eam, tables->r_phi, &args)};
    for (int mixed = 0; mixed <= (system->options.arithmetic == MD_ARITHMETIC_MIXED); mixed++) {
        eam->args[mixed] = args;
        upload_splines(eam, system->exec, splines, mixed);
    }
    free(splines[0]);
    free(splines[1]);
    free(eam->zeros);
}

static Status prepare(MdPair *pair, MdSystem *system) {
    MdPairEam *eam = (MdPairEam *)pair;
    if (!eam->tables.embedding)
        return BAD_INPUT("the EAM potential's pair coefficients are not set");
    TRY(md_pair_find_kinds(pair, system->type_count, eam->tables.element_of, &eam->kinds));
    for (int i = 0; i < system->type_count; i++)
        for (int j = 0; j < system->type_count; j++)
            pair->lists.cutoff[i][j] =
                md_type_matrix_has(&pair->skipped, i, j) ? 0 : eam->tables.cutoff;
    pair->lists.is_costly = true;
    pair->lists.length_scale = eam->tables.cutoff / 2.5;
    pair->energy_scale = 1;
    if (!eam->exceeded.data) PORT_CREATE(system->exec, &eam->exceeded, "density beyond table", 1);
    upload_tables(eam, system);
    return STATUS_OK;
}

/* The flops of lookup.h and kernels.pair.c. For one element in double, a GPU makes each piece of a
 * spline from its two ends. */
static MdTermCost term_cost(const MdEamArgs *args, const PortExec *exec, bool mixed, bool forces) {
    enum { PLACE = 3, VALUE = 6, SLOPE = 8, BOTH = 10, FORCE = 9 };
    const int piece = exec->wide_teams && !mixed && args->staging != MD_STAGE_TYPE ? 5 : 0;
    const int flops = forces ? 2 * piece + SLOPE + BOTH + FORCE : piece + VALUE;
    return (MdTermCost){PLACE + flops, .takes_root = true, .directed = forces};
}

static void compute(MdPair *pair, MdNeighbor *neighbor, const MdForceRequest *request) {
    MdSystem *system = neighbor->system;
    MdPairEam *eam = (MdPairEam *)pair;
    const bool mixed = md_traversal_arithmetic(neighbor) == MD_ARITHMETIC_MIXED;
    MdEamArgs args = eam->args[mixed];
    PORT_RESERVE(system->exec, &eam->slopes, "embedding slope",
                 (int64_t)system->atoms.count + system->atoms.ghosts);
    args.traversal.values = eam->slopes.lean;
    md_traversal_prepare(&args.traversal, neighbor, request);

    if (request->between) {
        PORT_RESERVE(system->exec, &eam->shares, "embedding share", system->atoms.count);
        args.slopes = eam->slopes.lean;
        args.shares = eam->shares.lean;
        args.stores_shares = true;
    }

    MdEamArgs first = args;
    first.traversal.values = eam->slopes.lean;
    first.traversal.table = eam->densities[mixed].data;
    first.traversal.table_bytes /= 2;
    md_traversal_run(neighbor, md_eam_density, args.staging, &first.traversal);
    md_traversal_count(neighbor, &first.traversal, term_cost(&args, system->exec, mixed, false));
    if (request->between) {
        md_traversal_run(neighbor, md_eam_between, MD_STAGE_BETWEEN | args.staging,
                         &args.traversal);
        return;
    }
    md_halo_start_values(neighbor->halo, eam->slopes);
    md_traversal_run(neighbor, request->tally ? md_eam_force_tally : md_eam_force,
                     MD_STAGE_VALUE | args.staging, &args.traversal);
    md_traversal_count(neighbor, &args.traversal, term_cost(&args, system->exec, mixed, true));
}

/* Only phi: the embedding energy has no value for a lone pair. */
static Status single(const MdPair *pair, int i, int j, double r, MdPairValue *value) {
    const MdPairEam *eam = (const MdPairEam *)pair;
    const MdEamTables *tables = &eam->tables;
    *value = (MdPairValue){0};
    if (r >= pair->lists.cutoff[i][j]) return STATUS_OK;
    const double *samples =
        samples_of(eam, tables->r_phi, eam->kinds.of_type[i], eam->kinds.of_type[j]);
    const double place = fmin(r / tables->r_step, tables->r_count - 1), t = place - floor(place);
    const MdSplinePiece piece = md_spline_piece_at(samples, tables->r_count, (int)place);
    const double *c = piece.c;
    value->energy = (((c[0] * t + c[1]) * t + c[2]) * t + c[3]) / r;
    value->force = (value->energy - ((3 * c[0] * t + 2 * c[1]) * t + c[2]) / tables->r_step) / r;
    return STATUS_OK;
}

static void free_tables(MdEamTables *tables) {
    free(tables->embedding);
    free(tables->density);
    free(tables->r_phi);
}

static void release(MdPair *pair) {
    MdPairEam *eam = (MdPairEam *)pair;
    free_tables(&eam->tables);
    for (int mixed = 0; mixed < 2; mixed++) {
        PORT_DESTROY(&eam->splines[mixed]);
        PORT_DESTROY(&eam->densities[mixed]);
    }
    PORT_DESTROY(&eam->embedding);
    PORT_DESTROY(&eam->slopes);
    PORT_DESTROY(&eam->shares);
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
        .prepare = prepare, .compute = compute, .warning = warning, .single = single,         \
        .release = release                                                                    \
    }

const MdPairStyle md_pair_eam = EAM_STYLE("eam", MD_FROM_FUNCFL);
const MdPairStyle md_pair_eam_alloy = EAM_STYLE("eam/alloy", MD_FROM_SETFL);
const MdPairStyle md_pair_eam_fs = EAM_STYLE("eam/fs", MD_FROM_FINNIS_SINCLAIR);
