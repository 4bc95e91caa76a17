/* compute reduce and reduce/region: one number from each of some values of the atoms. It is their
 * sum or their mean, that of their squares, or their least or greatest. */
#include "base/memory.h"
#include "md/compute/compute.h"
#include "portability/kernel.h"

#include <stdlib.h>

typedef struct {
    MdColumnsLean values;
    MdPositionsLean x;
    PortLongsLean id;
    MdSelector selector;
    int count; /* of atoms */
    bool squares, exact;
    double sign;     /* 1 to find the greatest value, and -1 for the least */
    int64_t only_id; /* if it is not 0, the search looks at this atom alone */
} MdReduceArgs;

typedef struct {
    MdSum values, atoms;
} MdReduceSums;

/* The greatest value times the sign, and the lowest id of the atoms that have it. */
typedef struct {
    double value;
    int64_t id;
} MdExtreme;

PORT_DECLARE_REDUCE(md_reduce_sum, MdReduceArgs, MdReduceSums);
PORT_DECLARE_REDUCE(md_reduce_find, MdReduceArgs, MdExtreme);

#ifdef PORT_TARGET

PORT_KERNEL_INLINE void add_block(const MdReduceArgs *a, MdReduceSums *sums, MdBlock block) {
    PortVd value[1];
    MD_BLOCK_LOAD(value, a->values, block);
    const PortVd selected = md_block_selected(&a->selector, a->x, block);
    const PortVd term = a->squares ? value[0] * value[0] : value[0];
    md_block_add(&sums->values, port_vd_below(port_vd_splat(0), selected, term), a->exact, block);
    md_block_add(&sums->atoms, selected, false, block);
}

PORT_SUM(md_reduce_sum, i, a, sums) {
    MD_AT_BLOCK(i, a->count, add_block, a, sums);
}

PORT_KERNEL_INLINE MdExtreme no_extreme(void) {
    const MdExtreme none = {-HUGE_VAL, INT64_MAX};
    return none;
}

PORT_KERNEL_INLINE void keep_extreme(MdExtreme *best, const MdExtreme *other) {
    if (other->value > best->value || (other->value == best->value && other->id < best->id))
        *best = *other;
}

PORT_REDUCE(md_reduce_find, no_extreme, keep_extreme, i, a, best) {
    const double value = a->sign * PORT_AT(a->values, i, 0);
    if (!(value >= best->value) || !md_is_selected(&a->selector, a->x, i)) return;
    const MdExtreme atom = {value, PORT_AT(a->id, i)};
    if (!a->only_id || atom.id == a->only_id) keep_extreme(best, &atom);
}

#else

enum { SUM, SUM_OF_SQUARES, MEAN, MEAN_SQUARE, LEAST, GREATEST };
enum { MOST_INPUTS = 256 };

typedef union {
    MdReduceSums sums;
    MdExtreme extreme;
} Result;

PORT_VIEW(Results, Result, 1, PORT_LAYOUT_RIGHT, 0);

typedef struct {
    MdCompute compute;
    MdRegion region;
    int mode;
    MdNames names;
    int leader[MOST_INPUTS]; /* from 1: the input whose extreme atom gives this one's value, or 0 */
    bool extensive[MOST_INPUTS];
    MdAtomColumn column;
    Results results; /* this rank's, for each input */
} Reduce;

/* compute reduce starts at the second row. */
static const MdArgument arguments[] = {{NULL, "region-ID", MD_REGION_ID, MD_INTO(Reduce, region)},
                                       {NULL, "mode", MD_CHOICE, MD_INTO(Reduce, mode),
                                        .words = "sum sumsq ave avesq min max",
                                        .lacking = "sumabs aveabs minabs maxabs"},
                                       {NULL, "input...", MD_NAMES, MD_INTO(Reduce, names)},
                                       {"replace", "vec1", MD_INDEX, .most = MOST_INPUTS},
                                       {"replace", "vec2", MD_INTEGER, MD_INTO(Reduce, leader[0]),
                                        .least = 1, .most = MOST_INPUTS, .stride = sizeof(int)},
                                       {0}};

static Status check_leader(const Reduce *reduce, int input) {
    const int leader = reduce->leader[input] - 1, count = reduce->names.count;
    if (leader < 0) return STATUS_OK;
    if (reduce->mode < LEAST) return BAD_INPUT("'replace' needs the mode min or max");
    if (input < count && leader < count && !reduce->leader[leader]) return STATUS_OK;
    return BAD_INPUT("'replace %d %d' needs two of the %d inputs, of which the second is not "
                     "replaced itself",
                     input + 1, leader + 1, count);
}

static Status setup(MdCompute *compute, MdSystem *system) {
    Reduce *reduce = (Reduce *)compute;
    const int count = reduce->names.count;
    if (count > MOST_INPUTS) return BAD_INPUT("there may be at most %d inputs", MOST_INPUTS);
    for (int k = 0; k < MOST_INPUTS; k++) {
        TRY(check_leader(reduce, k));
        reduce->extensive[k] = reduce->mode < MEAN;
    }
    compute->quantity = (MdQuantity){.has_scalar = count == 1,
                                     .scalar_is_extensive = reduce->extensive[0],
                                     .rows = count > 1 ? count : 0,
                                     .extensive = reduce->extensive};
    PORT_CREATE(system->exec, &reduce->results, "results of reduce", count);
    return STATUS_OK;
}

/* Leaves this rank's result on the device, so that all inputs share one wait. */
static Status launch(Reduce *reduce, MdSystem *system, int input, int64_t only_id) {
    const MdLookup *lookup = &reduce->compute.lookup;
    reduce->column.group = reduce->compute.group;
    TRY(lookup->column(lookup->context, reduce->names.name[input], &reduce->column));
    const MdAtoms *atoms = &system->atoms;
    const MdReduceArgs args = {
        .values = md_table_of(reduce->column.values).lean,
        .x = atoms->x.lean,
        .id = atoms->id.lean,
        .selector = md_selector_of(atoms, reduce->compute.group, &reduce->region),
        .count = atoms->count,
        .squares = reduce->mode == SUM_OF_SQUARES || reduce->mode == MEAN_SQUARE,
        .exact = md_system_is_exact(system),
        .sign = reduce->mode == LEAST ? -1 : 1,
        .only_id = only_id};
    Result *result = PORT_ADDRESS(reduce->results, input);
    if (reduce->mode < LEAST)
        md_reduce_sum_into(system->exec, atoms->count, &args, &result->sums);
    else
        md_reduce_find_into(system->exec, atoms->count, &args, &result->extreme);
    return STATUS_OK;
}

/* Takes the inputs that have a leader, or else the others. */
static Status reduce_inputs(Reduce *reduce, MdSystem *system, bool followers, Result *results) {
    bool has_any = false;
    for (int k = 0; k < reduce->names.count; k++) {
        const int leader = reduce->leader[k] - 1;
        if ((leader >= 0) != followers) continue;
        TRY(launch(reduce, system, k, followers ? results[leader].extreme.id : 0));
        has_any = true;
    }
    if (has_any)
        port_copy_bytes(system->exec, results, reduce->results.data,
                        (size_t)reduce->names.count * sizeof *results);
    return STATUS_OK;
}

static Status find_sums(Reduce *reduce, MdSystem *system, Result *results, double *values) {
    const int count = reduce->names.count;
    TRY(reduce_inputs(reduce, system, false, results));
    double totals[2 * MOST_INPUTS];
    md_thermo_total(system, &results->sums.values, 2 * count, totals);
    for (int64_t k = 0; k < count; k++) {
        values[k] = totals[2 * k] / (reduce->mode < MEAN ? 1 : fmax(1, totals[2 * k + 1]));
        if (!isfinite(values[k]))
            return RUN_FAILED("step %lld: the sum of %s in compute %s is not finite%s",
                              (long long)system->step, reduce->names.name[k], reduce->compute.id,
                              md_system_is_exact(system) ? ", or too large to be exact" : "");
    }
    return STATUS_OK;
}

/* Gives every rank the extremes of all. */
static void share_extremes(MdSystem *system, Result *results, int count, double *values) {
    int64_t ids[MOST_INPUTS];
    for (int k = 0; k < count; k++) values[k] = results[k].extreme.value;
    comm_reduce_doubles(system->comm, COMM_MAX, values, count);
    for (int k = 0; k < count; k++)
        ids[k] = results[k].extreme.value == values[k] ? results[k].extreme.id : INT64_MAX;
    comm_reduce_longs(system->comm, COMM_MIN, ids, count);
    for (int k = 0; k < count; k++) results[k].extreme = (MdExtreme){values[k], ids[k]};
}

/* Without atoms the least is 1e20 and the greatest -1e20, as in LAMMPS. */
static Status find_extremes(Reduce *reduce, MdSystem *system, Result *results, double *values) {
    const int count = reduce->names.count;
    for (int round = 0; round < 2; round++) {
        TRY(reduce_inputs(reduce, system, round, results));
        share_extremes(system, results, count, values);
    }
    for (int k = 0; k < count; k++)
        values[k] = (reduce->mode == LEAST ? -1 : 1) *
                    (results[k].extreme.id == INT64_MAX ? -1e20 : values[k]);
    return STATUS_OK;
}

static Status measure(MdCompute *compute, MdSystem *system, MdWant want) {
    Reduce *reduce = (Reduce *)compute;
    MdQuantity *quantity = &compute->quantity;
    Result *results = BASE_NEW(Result, reduce->names.count);
    Status status = (reduce->mode < LEAST ? find_sums : find_extremes)(
        reduce, system, results, want == MD_WANT_SCALAR ? &quantity->scalar : quantity->values);
    free(results);
    return status;
}

static void release(MdCompute *compute, MdSystem *system) {
    (void)system;
    md_atom_column_destroy(&((Reduce *)compute)->column);
    PORT_DESTROY(&((Reduce *)compute)->results);
}

const MdComputeStyle md_compute_reduce = {
    .syntax = {"reduce", sizeof(Reduce), arguments + 1, "inputs", .takes_group = true},
    .setup = setup,
    .measure = measure,
    .release = release};

const MdComputeStyle md_compute_reduce_region = {
    .syntax = {"reduce/region", sizeof(Reduce), arguments, "inputs", .takes_group = true},
    .setup = setup,
    .measure = measure,
    .release = release};

#endif
