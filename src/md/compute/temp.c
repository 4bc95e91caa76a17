/* compute temp, temp/partial and temp/region, each of which is a thermometer (thermometer.h), and
 * compute ke. */
#include "md/compute/compute.h"

typedef struct {
    MdCompute compute;
    MdThermometer thermometer;
    bool axes[3];
} Temp;

static Status setup(MdCompute *compute, MdSystem *system) {
    Temp *temp = (Temp *)compute;
    (void)system;
    const MdRegion region = temp->thermometer.subset.region; /* from the arguments */
    temp->thermometer = md_thermometer_of(compute->group);
    temp->thermometer.subset.region = region;
    compute->thermometer = &temp->thermometer;
    return STATUS_OK;
}

static Status setup_partial(MdCompute *compute, MdSystem *system) {
    const Temp *temp = (Temp *)compute;
    if (temp->axes[2] && system->domain.space.is_flat)
        return BAD_INPUT("zflag must be 0 in two dimensions");
    TRY(setup(compute, system));
    for (int d = 0; d < 3; d++) compute->thermometer->axes[d] = temp->axes[d];
    return STATUS_OK;
}

static Status measure(MdCompute *compute, MdSystem *system, MdWant want) {
    MdQuantity *quantity = &compute->quantity;
    TRY(md_system_upload_masses(system));
    if (want == MD_WANT_VALUES)
        md_thermometer_tensor(compute->thermometer, system, quantity->values);
    else
        quantity->scalar = md_thermometer_read(compute->thermometer, system).temperature;
    return STATUS_OK;
}

static const MdArgument partial_arguments[] = {{NULL, "xflag", MD_YES_NO, MD_INTO(Temp, axes[0])},
                                               {NULL, "yflag", MD_YES_NO, MD_INTO(Temp, axes[1])},
                                               {NULL, "zflag", MD_YES_NO, MD_INTO(Temp, axes[2])},
                                               {0}};
static const MdArgument region_arguments[] = {
    {NULL, "region-ID", MD_REGION_ID, MD_INTO(Temp, thermometer.subset.region)}, {0}};

static const bool all_extensive[6] = {true, true, true, true, true, true};
#define SHAPE \
    { .has_scalar = true, .rows = 6, .extensive = all_extensive }

const MdComputeStyle md_compute_temp = {.syntax = {"temp", sizeof(Temp), .takes_group = true},
                                        .shape = SHAPE,
                                        .is_recorded = {true, false},
                                        .setup = setup,
                                        .measure = measure};

const MdComputeStyle md_compute_temp_partial = {
    .syntax = {"temp/partial", sizeof(Temp), partial_arguments, .takes_group = true},
    .shape = SHAPE,
    .setup = setup_partial,
    .measure = measure};

const MdComputeStyle md_compute_temp_region = {
    .syntax = {"temp/region", sizeof(Temp), region_arguments, .takes_group = true},
    .shape = SHAPE,
    .setup = setup,
    .measure = measure};

static Status measure_energy(MdCompute *compute, MdSystem *system, MdWant want) {
    const MdThermometer thermometer = md_thermometer_of(compute->group);
    (void)want;
    TRY(md_system_upload_masses(system));
    compute->quantity.scalar = md_thermometer_read(&thermometer, system).kinetic_energy;
    return STATUS_OK;
}

const MdComputeStyle md_compute_ke = {
    .syntax = {"ke", .size = sizeof(MdCompute), .takes_group = true},
    .shape = {.has_scalar = true, .scalar_is_extensive = true},
    .is_recorded = {true},
    .measure = measure_energy};
