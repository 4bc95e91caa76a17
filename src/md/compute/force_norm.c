#include "md/compute/force_norm.h"

#include "md/compute/thermo.h"
#include "portability/kernel.h"

typedef struct {
    MdForces f;
    bool exact;
} MdForceNormArgs;

PORT_DECLARE_REDUCE(md_force_norm_sum_squares, MdForceNormArgs, MdSum);
PORT_DECLARE_REDUCE(md_force_norm_find_largest, MdForceNormArgs, double);

#ifdef PORT_TARGET

PORT_SUM(md_force_norm_sum_squares, i, a, sum) {
    for (int k = 0; k < 3; k++) {
        const double component = (double)PORT_AT(a->f, i, k);
        md_sum_add(sum, component * component, a->exact);
    }
}

PORT_MAX(md_force_norm_find_largest, i, a, largest) {
    for (int k = 0; k < 3; k++) *largest = fmax(*largest, fabs((double)PORT_AT(a->f, i, k)));
}

#else

double md_force_norm_length(MdSystem *system) {
    const MdForceNormArgs args = {system->atoms.f, md_system_is_exact(system)};
    MdSum own = md_force_norm_sum_squares(system->exec, system->atoms.count, &args);
    double squares = 0;
    md_thermo_total(system, &own, 1, &squares);
    return sqrt(squares);
}

double md_force_norm_largest(MdSystem *system) {
    const MdForceNormArgs args = {.f = system->atoms.f};
    double largest = md_force_norm_find_largest(system->exec, system->atoms.count, &args);
    comm_reduce_doubles(system->comm, COMM_MAX, &largest, 1);
    return fmax(largest, 0);
}

#endif
