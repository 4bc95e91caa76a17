#ifndef MD_THERMO_KERNELS_H
#define MD_THERMO_KERNELS_H

#include "md/domain.h"
#include "md/engine.h"
#include "md/sum.h"
#include "portability/kernel.h"

typedef struct {
    MdBox box;
    MdPositions x;
    MdVelocities v;
    MdForces f;
    PortLongs id;
    PortDoubles mass; /* for each type */
    MdColumns tally;
    double mvv2e;
    bool exact;
} MdThermoArgs;

enum { MD_THERMO_MVV, MD_THERMO_ENERGY, MD_THERMO_VIRIAL, MD_THERMO_SCALARS };

/* A lost atom makes the first of these NaN. */
typedef struct {
    MdSum sum[MD_THERMO_SCALARS];
} MdThermoScalars;

/* xx, yy, zz, xy, xz and yz. */
typedef struct {
    MdSum sum[6];
} MdThermoTensor;

typedef struct {
    int64_t id;
} MdThermoCulprit;

PORT_DECLARE_REDUCE(md_thermo_sum_mvv, MdThermoArgs, MdSum);
PORT_DECLARE_REDUCE(md_thermo_sum_scalars, MdThermoArgs, MdThermoScalars);
/* The sums of m v v, plus those of the virial if `tally` is not empty. */
PORT_DECLARE_REDUCE(md_thermo_sum_tensor, MdThermoArgs, MdThermoTensor);
/* The lowest id of an atom that is lost or that spoils a sum, or INT64_MAX. */
PORT_DECLARE_REDUCE(md_thermo_find_culprit, MdThermoArgs, MdThermoCulprit);

#endif
