#ifndef MD_NVE_KERNELS_H
#define MD_NVE_KERNELS_H

#include "md/types.h"
#include "portability/kernel.h"

typedef struct {
    MdPositionsLean x;
    MdVelocitiesLean v;
    MdForcesLean f;
    PortDoublesLean half_kick; /* for each type */
    double timestep;
} MdNveArgs;

PORT_DECLARE_FOR(md_nve_kick_drift_atoms, MdNveArgs);
PORT_DECLARE_FOR(md_nve_kick_atoms, MdNveArgs);
PORT_DECLARE_FOR(md_nve_kick_kick_drift_atoms, MdNveArgs);

#endif
