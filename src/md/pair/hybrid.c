#include "md/pair/hybrid.h"

#include "portability/kernel.h"

typedef struct {
    MdForcesLean f, part_f;
    MdColumnsLean tally, part_tally;
    int columns;
} MdHybridArgs;

PORT_DECLARE_FOR(md_hybrid_add_part, MdHybridArgs);

#ifdef PORT_TARGET

PORT_FOR(md_hybrid_add_part, i, a) {
    PORT_UNROLL
    for (int d = 0; d < 3; d++) PORT_AT(a->f, i, d) += PORT_AT(a->part_f, i, d);
    for (int c = 0; c < a->columns; c++) PORT_AT(a->tally, i, c) += PORT_AT(a->part_tally, i, c);
}

#else

extern const MdPairStyle md_pair_hybrid_overlay;

void md_hybrid_assign(MdHybrid *hybrid, int index, const MdTypeMatrix *pairs) {
    const bool keeps_others = index >= 0 && hybrid->pair.style == &md_pair_hybrid_overlay;
    for (int i = 0; i < MD_MAX_TYPES; i++) {
        hybrid->named.row[i] |= pairs->row[i];
        for (int k = 0; k < hybrid->count && !keeps_others; k++)
            hybrid->assigned[k].row[i] &= ~pairs->row[i];
        if (index >= 0) hybrid->assigned[index].row[i] |= pairs->row[i];
    }
}

void md_hybrid_withdraw(MdHybrid *hybrid, int index) {
    for (int i = 0; i < MD_MAX_TYPES; i++) {
        hybrid->named.row[i] &= ~hybrid->assigned[index].row[i];
        hybrid->assigned[index].row[i] = 0;
        for (int k = 0; k < hybrid->count; k++) hybrid->named.row[i] |= hybrid->assigned[k].row[i];
    }
}

/* Tells the parts which of them skip this pair. One that was not named goes to the parts that both
 * its types have, if those are the same, and they mix it. */
static Status divide_pair(MdHybrid *self, int i, int j) {
    const bool is_named = md_type_matrix_has(&self->named, i, j);
    bool is_settled = is_named || i != j;
    for (int k = 0; k < self->count; k++) {
        const MdTypeMatrix *assigned = &self->assigned[k];
        const bool has = md_type_matrix_has(assigned, i, is_named ? j : i);
        is_settled &= is_named || has == md_type_matrix_has(assigned, j, j);
        if (!has) md_type_matrix_add(&self->part[k]->skipped, i, j);
    }
    if (is_settled) return STATUS_OK;
    return BAD_INPUT("the atom types %d and %d have no pair style: give them one, or 'none'", i + 1,
                     j + 1);
}

/* Takes what a part asks of the lists, and its scales, into those of the whole. */
static void include_part(MdPair *whole, const MdPair *part, int types) {
    for (int i = 0; i < types; i++)
        for (int j = 0; j < types; j++)
            whole->lists.cutoff[i][j] = fmax(whole->lists.cutoff[i][j], part->lists.cutoff[i][j]);
    whole->lists.length_scale = fmin(whole->lists.length_scale, part->lists.length_scale);
    whole->lists.is_costly |= part->lists.is_costly;
    whole->energy_scale = fmax(whole->energy_scale, part->energy_scale);
    whole->tail_energy += part->tail_energy;
    whole->tail_virial += part->tail_virial;
}

static Status prepare(MdPair *pair, MdSystem *system) {
    MdHybrid *self = (MdHybrid *)pair;
    const int types = system->type_count;
    for (int k = 0; k < self->count; k++) self->part[k]->skipped = (MdTypeMatrix){0};
    for (int i = 0; i < types; i++)
        for (int j = i; j < types; j++) TRY(divide_pair(self, i, j));
    *pair = (MdPair){pair->style, .lists.length_scale = (double)INFINITY};
    for (int k = 0; k < self->count; k++) {
        MdPair *part = self->part[k];
        if (!memcmp(&self->assigned[k], &(MdTypeMatrix){0}, sizeof(MdTypeMatrix)))
            return BAD_INPUT("no pair of atom types uses the hybrid's style %s",
                             part->style->syntax.name);
        part->is_part = true;
        TRY(part->style->prepare(part, system));
        include_part(pair, part, types);
    }
    return STATUS_OK;
}

static void compute(MdPair *pair, MdNeighbor *neighbor, const MdForceRequest *request) {
    MdHybrid *self = (MdHybrid *)pair;
    MdSystem *system = neighbor->system;
    self->part[0]->style->compute(self->part[0], neighbor, request);
    for (int k = 1; k < self->count; k++) {
        PORT_RESERVE(system->exec, &self->f, "forces of a part", system->atoms.count, 3);
        if (request->tally)
            PORT_RESERVE(system->exec, &self->tally, "tally of a part", system->atoms.count,
                         MD_TALLY_COLUMNS);
        MdForceRequest own = *request;
        own.f = self->f.lean;
        own.rows = self->tally.lean;
        self->part[k]->style->compute(self->part[k], neighbor, &own);
        const MdHybridArgs args = {request->f, own.f, request->rows, own.rows, (int)request->tally};
        md_hybrid_add_part(system->exec, system->atoms.count, &args);
    }
}

static const char *warning(MdPair *pair, MdSystem *system) {
    const MdHybrid *self = (MdHybrid *)pair;
    const char *text = NULL;
    for (int k = 0; k < self->count && !text; k++)
        if (self->part[k]->style->warning)
            text = self->part[k]->style->warning(self->part[k], system);
    return text;
}

static Status find_fault(MdPair *pair, MdSystem *system) {
    const MdHybrid *self = (MdHybrid *)pair;
    for (int k = 0; k < self->count; k++)
        if (self->part[k]->style->find_fault)
            TRY(self->part[k]->style->find_fault(self->part[k], system));
    return STATUS_OK;
}

static Status single(const MdPair *pair, int i, int j, double r, MdPairValue *value) {
    const MdHybrid *self = (const MdHybrid *)pair;
    *value = (MdPairValue){0};
    for (int k = 0; k < self->count; k++) {
        MdPairValue own;
        if (md_type_matrix_has(&self->part[k]->skipped, i, j)) continue;
        TRY(md_pair_single(self->part[k], i, j, r, &own));
        value->energy += own.energy;
        value->force += own.force;
    }
    return STATUS_OK;
}

static void release(MdPair *pair) {
    MdHybrid *self = (MdHybrid *)pair;
    for (int k = 0; k < self->count; k++) md_pair_destroy(self->part[k]);
    PORT_DESTROY(&self->f);
    PORT_DESTROY(&self->tally);
}

/* For the help alone: the command reads the parts itself. */
static const MdArgument arguments[] = {{NULL, "(STYLE ARGUMENT...)...", .kind = MD_FLAG}, {0}};

#define HYBRID_STYLE(name)                                                                      \
    {                                                                                           \
        .syntax = {name, sizeof(MdHybrid), .arguments = arguments}, .family = (name),           \
        .input = MD_FROM_PARTS, .lacks_epilogue = true, .prepare = prepare, .compute = compute, \
        .warning = warning, .find_fault = find_fault, .single = single, .release = release      \
    }

const MdPairStyle md_pair_hybrid = HYBRID_STYLE("hybrid");
const MdPairStyle md_pair_hybrid_overlay = HYBRID_STYLE("hybrid/overlay");

#endif
