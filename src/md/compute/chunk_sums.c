/* The atoms add to several copies of the table of sums, which a second kernel adds up in order.
 *
 * Each thread of a CPU has a copy to itself. A GPU has too many lanes for that, so they share the
 * copies, through atomic additions. The sums are then exact (md/math/sum.h), as they are under
 * --reproducible, and so their order leaves no trace. Atoms that are close in memory mostly share a
 * chunk, so a lane first adds up a run of them by itself. */
#include "md/compute/chunk_sums.h"

#include "base/memory.h"
#include "md/math/sum.h"
#include "portability/kernel.h"

#include <stdlib.h>

enum { MD_CHUNK_COLUMNS = 8, MD_CHUNK_RUN = 8 };

typedef struct {
    PortDoublesLean chunks, columns[MD_CHUNK_COLUMNS]; /* of one launch */
    MdMembers members;
    PortDoublesLean tables; /* (copy, chunk, place in the row, slice) */
    PortDoublesLean totals; /* the same for one copy */
    int64_t size;           /* the numbers in a copy */
    int atoms, copies;
    int width;        /* of a row, whose first place has the count */
    int first, count; /* the columns of this launch; the first launch also counts the atoms */
} MdChunkSumsArgs;

PORT_DECLARE_TEAM(md_chunk_sums_add, MdChunkSumsArgs);
PORT_DECLARE_FOR(md_chunk_sums_add_exactly, MdChunkSumsArgs);
PORT_DECLARE_FOR(md_chunk_sums_join, MdChunkSumsArgs);

#ifdef PORT_TARGET

/* From 0, or -1 for none. */
PORT_KERNEL_INLINE int chunk_of(const MdChunkSumsArgs *a, int64_t i) {
    return md_is_member(&a->members, i) ? (int)PORT_AT(a->chunks, i) - 1 : -1;
}

/* A team has one lane. */
PORT_TEAM(md_chunk_sums_add, team, a) {
    const int64_t end = (int64_t)a->atoms * (team.index + 1) / a->copies;
    for (int64_t i = (int64_t)a->atoms * team.index / a->copies; i < end; i++) {
        const int64_t chunk = chunk_of(a, i), row = team.index * a->size + chunk * a->width;
        if (chunk < 0) continue;
        if (a->first == 0) PORT_AT(a->tables, row) += 1;
        for (int c = 0; c < a->count; c++)
            PORT_AT(a->tables, row + 1 + a->first + c) += PORT_AT(a->columns[c], i);
    }
}

/* Column -1 counts the atoms. */
PORT_KERNEL_INLINE void add_run(const MdChunkSumsArgs *a, int64_t run, const int *chunk,
                                int column) {
    double value[MD_CHUNK_RUN];
    PORT_UNROLL
    for (int k = 0; k < MD_CHUNK_RUN; k++)
        value[k] = chunk[k] < 0 ? 0
                   : column < 0 ? 1
                                : PORT_AT(a->columns[column], run * MD_CHUNK_RUN + k);
    const int64_t start =
        (int)run % a->copies * a->size + (int64_t)(1 + a->first + column) * MD_SUM_SLICES;
    MdSum sum = {{0}};
    PORT_UNROLL
    for (int k = 0; k < MD_CHUNK_RUN; k++) {
        md_sum_add(&sum, value[k], true);
        if (chunk[k] < 0 || chunk[k] == chunk[k + 1]) continue;
        const int64_t at = start + (int64_t)chunk[k] * a->width * MD_SUM_SLICES;
        PORT_UNROLL
        for (int s = 0; s < MD_SUM_SLICES; s++) {
            if (sum.slice[s] != 0)
                port_atomic_add_double(&PORT_AT(a->tables, at + s), sum.slice[s]);
            sum.slice[s] = 0;
        }
    }
}

PORT_FOR(md_chunk_sums_add_exactly, run, a) {
    int chunk[MD_CHUNK_RUN + 1];
    PORT_UNROLL
    for (int k = 0; k <= MD_CHUNK_RUN; k++) {
        const int64_t i = run * MD_CHUNK_RUN + k;
        chunk[k] = k < MD_CHUNK_RUN && i < a->atoms ? chunk_of(a, i) : -1;
    }
    PORT_NO_UNROLL
    for (int c = a->first ? 0 : -1; c < a->count; c++) add_run(a, run, chunk, c);
}

PORT_FOR(md_chunk_sums_join, k, a) {
    double total = 0;
    for (int copy = 0; copy < a->copies; copy++) total += PORT_AT(a->tables, copy * a->size + k);
    PORT_AT(a->totals, k) = total;
}

#else

enum { SHARED_COPIES = 64, NUMBERS_IN_COPIES = 1 << 21 };

static void add_columns(MdChunkSumsArgs *args, PortExec *exec, const PortDoubles *columns,
                        bool exact) {
    const int column_count = args->width - 1;
    do {
        args->count = (int)port_least(column_count - args->first, MD_CHUNK_COLUMNS);
        for (int c = 0; c < args->count; c++) args->columns[c] = columns[args->first + c].lean;
        if (exact)
            md_chunk_sums_add_exactly(exec, (args->atoms + MD_CHUNK_RUN - 1) / MD_CHUNK_RUN, args);
        else
            md_chunk_sums_add(exec, (PortTeams){args->copies, 1, 0}, args);
        args->first += args->count;
    } while (args->first < column_count);
}

void md_chunk_sums_take(MdChunkSums *sums, MdSystem *system, MdGroup group, PortDoubles chunks,
                        int chunk_count, const PortDoubles *columns, int column_count,
                        double *totals) {
    PortExec *exec = system->exec;
    const bool exact = md_system_is_exact(system) || exec->wide_teams;
    const int64_t entries = (int64_t)chunk_count * (1 + column_count);
    const int64_t size = entries * (exact ? MD_SUM_SLICES : 1);
    const int copies =
        (int)port_least(exact ? SHARED_COPIES : exec->threads, 1 + NUMBERS_IN_COPIES / size);
    PORT_RESERVE(exec, &sums->tables, "copies of the sums of chunks", copies * size);
    PORT_RESERVE(exec, &sums->totals, "sums of chunks", size);
    port_view_zero(exec, port_view_rows(sums->tables.any, 0, copies * size));
    MdChunkSumsArgs args = {.chunks = chunks.lean,
                            .members = md_members_of(&system->atoms, group),
                            .tables = sums->tables.lean,
                            .totals = sums->totals.lean,
                            .size = size,
                            .atoms = system->atoms.count,
                            .copies = copies,
                            .width = 1 + column_count};
    add_columns(&args, exec, columns, exact);
    md_chunk_sums_join(exec, size, &args);

    MdSum *sliced = exact ? BASE_NEW(MdSum, entries) : NULL;
    port_copy_bytes(exec, exact ? (void *)sliced : totals, sums->totals.data,
                    (size_t)size * sizeof(double));
    if (md_system_is_exact(system))
        comm_reduce_doubles(system->comm, COMM_SUM, (double *)sliced, (int)size);
    for (int64_t k = 0; exact && k < entries; k++) totals[k] = md_sum_value(&sliced[k]);
    /* Otherwise ranks on CPUs and on GPUs may share a job, so all send plain sums. */
    if (!md_system_is_exact(system))
        comm_reduce_doubles(system->comm, COMM_SUM, totals, (int)entries);
    free(sliced);
}

void md_chunk_sums_destroy(MdChunkSums *sums) {
    PORT_DESTROY(&sums->tables);
    PORT_DESTROY(&sums->totals);
}

#endif
