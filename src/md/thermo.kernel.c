#include "md/thermo_kernels.h"

PORT_KERNEL_INLINE double mvv(const MdThermoArgs *a, int64_t i, int first, int second) {
    return PORT_AT(a->mass, MD_TYPE_OF(a->x, i)) * (double)PORT_AT(a->v, i, first) *
           (double)PORT_AT(a->v, i, second);
}

PORT_KERNEL_INLINE double mvv_trace(const MdThermoArgs *a, int64_t i) {
    return mvv(a, i, 0, 0) + mvv(a, i, 1, 1) + mvv(a, i, 2, 2);
}

PORT_KERNEL_INLINE void add_scalars(const MdThermoArgs *a, int64_t i, MdThermoScalars *scalars) {
    bool lost = false;
    for (int d = 0; d < 3; d++)
        lost |= md_box_has_lost(&a->box, d, (double)PORT_AT(a->x, i, d)) ||
                !isfinite((double)PORT_AT(a->f, i, d));
    md_sum_add(&scalars->sum[MD_THERMO_MVV], lost ? (double)NAN : mvv_trace(a, i), a->exact);
    md_sum_add(&scalars->sum[MD_THERMO_ENERGY], PORT_AT(a->tally, i, MD_TALLY_ENERGY), a->exact);
    md_sum_add(&scalars->sum[MD_THERMO_VIRIAL], PORT_AT(a->tally, i, MD_TALLY_VIRIAL), a->exact);
}

PORT_SUM(md_thermo_sum_mvv, i, a, sum) {
    md_sum_add(sum, mvv_trace(a, i), a->exact);
}

PORT_SUM(md_thermo_sum_scalars, i, a, scalars) {
    add_scalars(a, i, scalars);
}

PORT_SUM(md_thermo_sum_tensor, i, a, tensor) {
    const int first[6] = {0, 1, 2, 0, 0, 1}, second[6] = {0, 1, 2, 1, 2, 2};
    PORT_UNROLL
    for (int k = 0; k < 6; k++) {
        const double kinetic = a->mvv2e * mvv(a, i, first[k], second[k]);
        const double virial = a->tally.data ? PORT_AT(a->tally, i, MD_TALLY_XX + k) : 0;
        md_sum_add(&tensor->sum[k], kinetic + virial, a->exact);
    }
}

PORT_INLINE MdThermoCulprit no_culprit(void) {
    const MdThermoCulprit none = {INT64_MAX};
    return none;
}

PORT_INLINE void keep_lower_id(MdThermoCulprit *culprit, const MdThermoCulprit *other) {
    if (other->id < culprit->id) *culprit = *other;
}

PORT_REDUCE(md_thermo_find_culprit, no_culprit, keep_lower_id, i, a, culprit) {
    const MdThermoCulprit atom = {PORT_AT(a->id, i)};
    MdThermoScalars own = {{{{0}}}};
    add_scalars(a, i, &own);
    for (int k = 0; k < MD_THERMO_SCALARS; k++)
        if (!isfinite(md_sum_value(&own.sum[k]))) keep_lower_id(culprit, &atom);
}
