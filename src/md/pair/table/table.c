/* The host's side of pair_style table: it keeps the potentials, and lays them out for the kernels.
 */
#include "md/pair/table/table.h"

#include "base/memory.h"
#include "md/force/cost.h"
#include "md/pair/table/traversals.h"

#include <stdlib.h>

typedef struct {
    char *name;
    double inner, cutoff;
    MdTablePiece *pieces;
    int first; /* of those in the kernels' table, or -1 if no pair uses it */
} Potential;

typedef struct {
    MdPair pair;
    int kind, points;
    Potential *potentials;
    int count;
    int number[MD_MAX_TYPES][MD_MAX_TYPES]; /* of each pair's potential, from 1; else 0 */
    MdTableArgs args[2];                    /* in double and in float */
    PortBytes table[2];
    PortLongs faults;
} Table;

static const MdArgument arguments[] = {
    {NULL, "lookup|linear|spline", MD_CHOICE, MD_INTO(Table, kind), .words = "lookup linear spline",
     .lacking = "bitmap"},
    {NULL, "N", MD_INTEGER, MD_INTO(Table, points), .least = 2, .most = MD_MAX_TABLE_POINTS},
    {0}};

void md_pair_table_add(MdPair *pair, const MdTypeMatrix *pairs, const MdTableSamples *samples,
                       double cutoff, const char *name) {
    Table *self = (Table *)pair;
    self->potentials = base_reallocate(self->potentials, (size_t)++self->count, sizeof(Potential));
    self->potentials[self->count - 1] =
        (Potential){base_format("%s", name), samples->r[0], cutoff,
                    .pieces = md_table_fit(samples, (MdTableKind)self->kind, self->points, cutoff)};
    for (int i = 0; i < MD_MAX_TYPES; i++)
        for (int j = 0; j < MD_MAX_TYPES; j++)
            if (md_type_matrix_has(pairs, i, j)) self->number[i][j] = self->count;
}

/* NULL if the pair is skipped, or has none. */
static Potential *potential_of(const Table *self, int i, int j) {
    const int number = md_type_matrix_has(&self->pair.skipped, i, j) ? 0 : self->number[i][j];
    return number ? &self->potentials[number - 1] : NULL;
}

static double pieces_per_r2(const Table *self, const Potential *potential) {
    return (self->points - 1) /
           (potential->cutoff * potential->cutoff - potential->inner * potential->inner);
}

/* Asks for the lists, and gives each potential in use its place. Returns whether all pairs have the
 * same. */
static bool place_potentials(Table *self, int types, int64_t *pieces) {
    MdListRequest *lists = &self->pair.lists;
    bool is_uniform = true;
    double longest = 0;
    for (int k = 0; k < self->count; k++) self->potentials[k].first = -1;
    for (int i = 0; i < types; i++)
        for (int j = 0; j < types; j++) {
            Potential *potential = potential_of(self, i, j);
            is_uniform &= potential == potential_of(self, 0, 0);
            longest = fmax(longest, lists->cutoff[i][j] = potential ? potential->cutoff : 0);
            if (!potential || potential->first >= 0) continue;
            potential->first = (int)*pieces;
            *pieces += self->points - 1;
        }
    lists->is_costly = true;
    lists->length_scale = longest > 0 ? longest / 2.5 : 1;
    self->args[0].traversal.cutoff_squared = longest * longest;
    return is_uniform;
}

/* Returns the kernels' table, as traversals.h describes it, in a new array. */
static double *lay_out(const Table *self, const MdTableArgs *args, int64_t size) {
    const int64_t pairs = (int64_t)args->types * args->types;
    double(*quads)[4] = base_allocate((size_t)size, sizeof(double));
    for (int k = 0; k < pairs; k++) {
        const Potential *own = potential_of(self, k / args->types, k % args->types);
        if (!own) continue;
        quads[k][MD_TABLE_CUTOFF_SQUARED] = own->cutoff * own->cutoff;
        quads[k][MD_TABLE_INNER_SQUARED] = own->inner * own->inner;
        quads[k][MD_TABLE_PER_R2] = pieces_per_r2(self, own);
        quads[k][MD_TABLE_FIRST] = own->first;
    }
    for (const Potential *own = self->potentials; own < self->potentials + self->count; own++)
        for (int k = 0; own->first >= 0 && k + 1 < self->points; k++) {
            memcpy(quads[pairs + own->first + k], own->pieces[k].force_over_r, sizeof *quads);
            memcpy(quads[pairs + args->pieces + own->first + k], own->pieces[k].energy,
                   sizeof *quads);
        }
    return *quads;
}

static Status prepare(MdPair *pair, MdSystem *system) {
    enum { MOST_PIECES = 1 << 24 }; /* which a float can still count */
    Table *self = (Table *)pair;
    const int types = system->type_count;
    for (int i = 0; i < types; i++)
        for (int j = i; j < types; j++)
            if (!self->number[i][j] && !md_type_matrix_has(&pair->skipped, i, j))
                return BAD_INPUT(
                    "the atom types %d and %d have no table, and pair style table does "
                    "not mix",
                    i + 1, j + 1);
    /* The ranges of the exact sums are those of EAM, for the same reason. */
    MdTableArgs *args = &self->args[0];
    *args = (MdTableArgs){
        .traversal = {.scale = {1, 1, 1, 1}, .force_range = 0x1p13, .energy_range = 0x1p14}};
    int64_t pieces = 0;
    args->types = place_potentials(self, types, &pieces) ? 1 : types;
    if (pieces > MOST_PIECES)
        return BAD_INPUT("the tables have more than the limit of %d points in all", MOST_PIECES);
    args->pieces = (int)pieces;
    args->is_linear = self->kind != MD_TABLE_SPLINE;
    for (int type = 0; type < args->types; type++) args->traversal.kind_of[type] = (uint8_t)type;
    pair->energy_scale = 1;

    const int64_t size = 4 * ((int64_t)args->types * args->types + 2 * pieces);
    double *table = lay_out(self, args, size);
    memcpy(args->only_row, table, sizeof args->only_row);
    self->args[1] = *args;
    args->last_place = nextafter(self->points - 1, 0);
    self->args[1].last_place = (double)nextafterf((float)(self->points - 1), 0);
    for (int mixed = 0; mixed <= (system->options.arithmetic == MD_ARITHMETIC_MIXED); mixed++)
        md_traversal_upload(&self->args[mixed].traversal, system->exec, &self->table[mixed], table,
                            size, mixed);
    free(table);
    md_fault_clear(&self->faults, system->exec);
    return STATUS_OK;
}

static void compute(MdPair *pair, MdNeighbor *neighbor, const MdForceRequest *request) {
    const Table *self = (Table *)pair;
    MdTableArgs args = self->args[md_traversal_arithmetic(neighbor) == MD_ARITHMETIC_MIXED];
    md_traversal_prepare(&args.traversal, neighbor, request);
    args.fault = md_fault_note_of(self->faults, neighbor->system);
    if (request->between) {
        args.traversal.kind_bits = MD_MAX_TYPES - 1;
        md_traversal_run(neighbor, md_table_between, MD_STAGE_BETWEEN | MD_STAGE_TYPE,
                         &args.traversal);
        return;
    }
    md_traversal_run(neighbor, request->tally ? md_table_force_tally : md_table_force,
                     request->tally || args.types > 1 ? MD_STAGE_TYPE : 0, &args.traversal);
    md_traversal_count(neighbor, &args.traversal, (MdTermCost){.flops = 10, .directed = true});
}

static Status find_fault(MdPair *pair, MdSystem *system) {
    const Table *self = (Table *)pair;
    int64_t fault[MD_FAULT_ITEMS];
    if (!md_fault_find(self->faults, system, fault)) return STATUS_OK;
    const int types = self->args[0].types, detail = (int)fault[MD_FAULT_DETAIL];
    const Potential *potential = potential_of(self, detail / types, detail % types);
    return RUN_FAILED(
        "step %lld: atom %lld is nearer to another than %g, where the table %s starts",
        (long long)fault[MD_FAULT_STEP], (long long)fault[MD_FAULT_ATOM], potential->inner,
        potential->name);
}

static Status single(const MdPair *pair, int i, int j, double r, MdPairValue *value) {
    const Table *self = (const Table *)pair;
    const Potential *potential = potential_of(self, i, j);
    *value = (MdPairValue){0};
    if (!potential || r >= potential->cutoff) return STATUS_OK;
    if (r < potential->inner)
        return BAD_INPUT("%g is less than %g, where the table %s starts", r, potential->inner,
                         potential->name);
    const double place =
        fmin((r * r - potential->inner * potential->inner) * pieces_per_r2(self, potential),
             self->args[0].last_place);
    const MdTablePiece *piece = &potential->pieces[(int)place];
    for (int k = 0; k < 4; k++) {
        value->energy = value->energy * (place - floor(place)) + piece->energy[k];
        value->force = value->force * (place - floor(place)) + r * piece->force_over_r[k];
    }
    return STATUS_OK;
}

static void release(MdPair *pair) {
    Table *self = (Table *)pair;
    for (int k = 0; k < self->count; k++) {
        free(self->potentials[k].name);
        free(self->potentials[k].pieces);
    }
    free(self->potentials);
    PORT_DESTROY(&self->table[0]);
    PORT_DESTROY(&self->table[1]);
    PORT_DESTROY(&self->faults);
}

const MdPairStyle md_pair_table = {
    .syntax = {"table", sizeof(Table), arguments, .unsupported = "ewald pppm msm dispersion tip4p"},
    .family = "table",
    .input = MD_FROM_TABLE,
    .prepare = prepare,
    .compute = compute,
    .find_fault = find_fault,
    .single = single,
    .release = release};
