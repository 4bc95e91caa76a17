#include "md/force/three_body.h"

#include "base/memory.h"

#include <stdlib.h>

typedef struct {
    MdWholeColumnsLean pushes;
    MdForcesLean f;
    MdColumnsLean tally;
    double unit;
    bool has_shares, has_tensor;
} MdPushArgs;

PORT_DECLARE_FOR(md_three_body_add_pushes, MdPushArgs);

#ifdef PORT_TARGET

PORT_KERNEL_INLINE double take_push(const MdPushArgs *a, int64_t i, int column) {
    const double push = (double)PORT_AT(a->pushes, i, column) * a->unit;
    PORT_AT(a->pushes, i, column) = 0;
    return push;
}

PORT_FOR(md_three_body_add_pushes, i, a) {
    MdForce f[3]; /* all loads come first, so that a GPU waits only once */
    PORT_UNROLL
    for (int d = 0; d < 3; d++)
        f[d] = PORT_AT(a->f, i, d) + (MdForce)((double)PORT_AT(a->pushes, i, d) * a->unit);
    PORT_UNROLL
    for (int d = 0; d < 3; d++) {
        PORT_AT(a->f, i, d) = f[d];
        PORT_AT(a->pushes, i, d) = 0;
    }
    if (!a->has_shares) return;
    PORT_AT(a->tally, i, MD_TALLY_ENERGY) += take_push(a, i, 3);
    for (int c = 0; c < 6; c++) {
        const double virial = take_push(a, i, 4 + c);
        if (a->has_tensor) PORT_AT(a->tally, i, MD_TALLY_XX + c) += virial;
        if (c < 3) PORT_AT(a->tally, i, MD_TALLY_VIRIAL) += virial;
    }
}

#else

static const double *entry_of(const MdThreeBody *self, int i, int j, int k) {
    const int *element = self->element_of, count = self->elements;
    return self->entries[(element[i] * count + element[j]) * count + element[k]].value;
}

/* The parameters of three atom types. They are 0 if a hybrid style has taken either bond away. */
static MdDerivedTriplet derive(const MdThreeBody *self, const MdUnits *units, int i, int j, int k) {
    const MdTypeMatrix *skipped = &self->pair.skipped;
    if (md_type_matrix_has(skipped, i, j) || md_type_matrix_has(skipped, i, k))
        return (MdDerivedTriplet){0};
    return self->pair.style->three_body->derive(entry_of(self, i, j, k), entry_of(self, i, k, j),
                                                units);
}

/* Fills the kernels' table, and notes the cutoffs, the features and the scale of the energies. */
static void fill_table(MdThreeBody *self, const MdUnits *units, const MdKinds *kinds, double *table,
                       double *cutoff_squared) {
    const int count = kinds->count, *type = kinds->first_type;
    self->pair.energy_scale = 0;
    for (int64_t row = 0; row < (int64_t)count * count * count; row++) {
        const int64_t i = row / count / count, j = row / count % count, k = row % count;
        const MdDerivedTriplet triplet = derive(self, units, type[i], type[j], type[k]);
        memcpy(table + row * MD_TRIPLET_PARAMETERS, triplet.parameter, sizeof triplet.parameter);
        double *square = &cutoff_squared[i * count + k];
        *square = fmax(*square, triplet.cutoff * triplet.cutoff);
        self->args[0].traversal.cutoff_squared =
            fmax(self->args[0].traversal.cutoff_squared, *square);
        self->args[0].features |= triplet.features;
        if (j == k) self->pair.energy_scale = fmax(self->pair.energy_scale, triplet.energy);
    }
    if (self->pair.energy_scale == 0) self->pair.energy_scale = 1;
}

static void request_lists(MdThreeBody *self, const MdKinds *kinds, const double *cutoff_squared,
                          int types) {
    MdListRequest *lists = &self->pair.lists;
    for (int i = 0; i < types; i++)
        for (int j = 0; j < types; j++) {
            const int a = kinds->of_type[i], b = kinds->of_type[j];
            lists->cutoff[i][j] = sqrt(
                fmax(cutoff_squared[a * kinds->count + b], cutoff_squared[b * kinds->count + a]));
        }
    const double longest = sqrt(self->args[0].traversal.cutoff_squared);
    lists->length_scale = longest > 0 ? longest / 2 : 1;
}

Status md_three_body_prepare(MdPair *pair, MdSystem *system) {
    MdThreeBody *self = (MdThreeBody *)pair;
    if (!self->entries)
        return BAD_INPUT("the pair coefficients of pair style %s are not set", pair->style->family);
    MdKinds kinds;
    TRY(md_pair_find_kinds(pair, system->type_count, self->element_of, &kinds));
    MdThreeBodyArgs *args = &self->args[0];
    *args = (MdThreeBodyArgs){.traversal.scale = {1, 1, 1, 1}, .kinds = kinds.count};
    memcpy(args->traversal.kind_of, kinds.of_type, (size_t)system->type_count);

    const int64_t pairs = (int64_t)kinds.count * kinds.count,
                  parameters = pairs * kinds.count * MD_TRIPLET_PARAMETERS,
                  size = port_round_up(parameters + pairs, 4);
    double *table = BASE_NEW(double, size);
    fill_table(self, &system->units, &kinds, table, table + parameters);
    request_lists(self, &kinds, table + parameters, system->type_count);
    for (int c = 0; c < MD_TRIPLET_PARAMETERS; c++)
        args->only_float_row[c] = (float)(args->only_row[c] = table[c]);
    /* 64 of the largest pushes still fit into 63 bits. */
    args->traversal.force_range = md_traversal_range(pair->energy_scale / pair->lists.length_scale);
    args->per_unit = 0x1p57 / args->traversal.force_range;

    self->args[1] = *args;
    for (int mixed = 0; mixed <= (system->options.arithmetic == MD_ARITHMETIC_MIXED); mixed++)
        md_traversal_upload(&self->args[mixed].traversal, system->exec, &self->table[mixed], table,
                            size, mixed);
    free(table);
    md_fault_clear(&self->faults, system->exec);
    return STATUS_OK;
}

static void reserve_pushes(MdThreeBody *self, const MdSystem *system, int64_t columns) {
    const int64_t rows = (int64_t)system->atoms.count + system->atoms.ghosts;
    if (PORT_EXTENT(self->pushes, 0) >= rows && PORT_EXTENT(self->pushes, 1) >= columns) return;
    if (PORT_EXTENT(self->pushes, 1) > columns) columns = PORT_EXTENT(self->pushes, 1);
    PORT_RESERVE(system->exec, &self->pushes, "pushes", rows + rows / 16, columns);
    port_view_zero(system->exec, self->pushes.any);
}

void md_three_body_compute(MdPair *pair, MdNeighbor *neighbor, const MdForceRequest *request) {
    MdThreeBody *self = (MdThreeBody *)pair;
    MdSystem *system = neighbor->system;
    const bool has_shares = request->tally && system->reads_atom_tally && !request->is_unobserved;
    const int columns = has_shares ? MD_PUSH_COLUMNS : 3;
    reserve_pushes(self, system, columns);

    MdThreeBodyArgs args = self->args[md_traversal_arithmetic(neighbor) == MD_ARITHMETIC_MIXED];
    md_traversal_prepare(&args.traversal, neighbor, request);
    args.pushes = self->pushes.lean;
    args.fault = md_fault_note_of(self->faults, system);
    const MdThreeBodyStyle *style = pair->style->three_body;
    md_traversal_run(neighbor, has_shares ? style->by_atom : style->force,
                     MD_STAGE_PUSHES | (has_shares || args.kinds > 1 ? MD_STAGE_TYPE : 0),
                     &args.traversal);

    md_halo_return_integers(neighbor->halo, self->pushes, columns);
    const MdPushArgs sums = {args.pushes,          args.traversal.f,
                             args.traversal.tally, 1 / args.per_unit,
                             has_shares,           request->tally == MD_TALLY_TENSOR};
    md_three_body_add_pushes(system->exec, system->atoms.count, &sums);
}

Status md_three_body_find_fault(MdPair *pair, MdSystem *system) {
    int64_t fault[MD_FAULT_ITEMS];
    if (!md_fault_find(((MdThreeBody *)pair)->faults, system, fault)) return STATUS_OK;
    return RUN_FAILED("step %lld: atom %lld has more than %d neighbors within the cutoff of pair "
                      "style %s, which is the limit",
                      (long long)fault[MD_FAULT_STEP], (long long)fault[MD_FAULT_ATOM],
                      MD_MAX_BONDS, pair->style->family);
}

void md_three_body_release(MdPair *pair) {
    MdThreeBody *self = (MdThreeBody *)pair;
    free(self->entries);
    PORT_DESTROY(&self->table[0]);
    PORT_DESTROY(&self->table[1]);
    PORT_DESTROY(&self->pushes);
    PORT_DESTROY(&self->faults);
}

#endif
