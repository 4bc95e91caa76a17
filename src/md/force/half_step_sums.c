#include "md/force/half_step_sums.h"

#include "comm/exchange.h"

PORT_DECLARE_REDUCE(md_half_step_add_rows, MdPartialSums, MdHalfStepTotals);

#ifdef PORT_TARGET

PORT_SUM(md_half_step_add_rows, row, a, totals) {
    PORT_UNROLL
    for (int k = 0; k < MD_MAX_SUM_COLUMNS; k++) {
        const int which = k / MD_SUM_SLICES, slice = k % MD_SUM_SLICES;
        if (which < a->count && slice < a->slices)
            totals->sum[which].slice[slice] +=
                PORT_AT(a->partial, (row * a->count + which) * a->slices + slice);
    }
}

#else

void md_half_step_sums_total(MdHalfStepSums *sums, MdSystem *system) {
    const MdPartialSums *table = &sums->table;
    /* A reduction writes its result last, and so may put it in the place of the first row. */
    md_half_step_add_rows_into(system->exec, table->rows, table, sums->memory.any.data);
    comm_channel_reduce_doubles(system->comm, system->exec, COMM_SUM, sums->memory.data,
                                table->count * MD_SUM_SLICES);
    sums->are_total = true;
}

bool md_half_step_sums_total_with_alarm(MdHalfStepSums *sums, MdDisplacement *check) {
    MdSystem *system = check->system;
    struct {
        MdHalfStepTotals totals;
        double alarms;
    } all = {md_half_step_add_rows(system->exec, sums->table.rows, &sums->table),
             md_displacement_alarm(check) != INT64_MAX};
    comm_reduce_doubles(system->comm, COMM_SUM, (double *)&all, MD_MAX_SUM_COLUMNS + 1);
    port_copy_bytes(system->exec, sums->memory.data, &all.totals, sizeof all.totals);
    sums->are_total = true;
    return all.alarms > 0;
}

#endif
