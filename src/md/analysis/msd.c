#include "md/analysis/msd.h"

#include "base/memory.h"
#include "md/thermo.h"

#include <stdlib.h>

struct MdMsd {
    MdProperty *origin;
    bool comoving;
};

static MdMsdArgs arguments(const MdMsd *msd, const MdSystem *system) {
    MdMsdArgs args = {.x = system->atoms.x,
                      .image = system->atoms.image,
                      .origin = msd->origin->values,
                      .box = system->domain.box,
                      .exact = md_system_is_exact(system)};
    if (msd->comoving) args.mass = system->type_mass;
    return args;
}

Status md_msd_create(MdSystem *system, const char *name, bool comoving, MdMsd **result) {
    MdMsd msd = {md_atoms_claim_property(&system->atoms, name, 3), comoving};
    if (!msd.origin) {
        TRY(md_atoms_add_property(&system->atoms, system->exec, name, 3, &msd.origin));
        const MdMsdArgs args = arguments(&msd, system);
        md_msd_mark(system->exec, system->atoms.count, &args);
    }
    *result = BASE_NEW(MdMsd, 1);
    **result = msd;
    return STATUS_OK;
}

void md_msd_destroy(MdMsd *msd, MdSystem *system) {
    md_atoms_remove_property(&system->atoms, msd->origin);
    free(msd);
}

/* With c the shift of the centre of mass, the sum of (d - c)^2 is that of d^2 - 2 c d + c^2. */
static double measure_axis(const MdMsd *msd, MdSystem *system, int axis) {
    MdMsdArgs args = arguments(msd, system);
    args.axis = axis;
    MdMsdSums sums = md_msd_sum(system->exec, system->atoms.count, &args);
    double total[MD_MSD_SUMS];
    md_thermo_total(system, sums.sum, MD_MSD_SUMS, total);
    const double shift = msd->comoving ? total[MD_MSD_WEIGHTED] / total[MD_MSD_MASS] : 0;
    const double square = total[MD_MSD_SQUARE] - 2 * shift * total[MD_MSD_PLAIN];
    const double mean = square / (double)system->atoms.total + shift * shift;
    return mean < 0 ? 0 : mean;
}

Status md_msd_measure(MdMsd *msd, MdSystem *system, double values[4]) {
    if (system->atoms.total != msd->origin->atoms)
        return base_fail(STATUS_BAD_INPUT,
                         "the number of atoms has changed; define compute msd after creating them");
    if (msd->comoving) TRY(md_system_upload_masses(system));
    for (int k = 0; k < 3; k++) values[k] = system->atoms.total ? measure_axis(msd, system, k) : 0;
    values[3] = values[0] + values[1] + values[2];
    return STATUS_OK;
}
