#ifndef MD_HALO_KERNELS_H
#define MD_HALO_KERNELS_H

#include "md/routes.h"
#include "portability/kernel.h"

typedef struct {
    PortIntsLean item_atom, item_route;
    MdPeriodsLean period;
    double length[4]; /* the box's, and 0 */
    MdPositionsLean x;
    MdPosition *message;
} MdHaloPositionArgs;

PORT_DECLARE_FOR(md_halo_pack_positions, MdHaloPositionArgs);

typedef struct {
    PortInts item_atom;
    PortDoubles values;
    double *message;
} MdHaloValueArgs;

PORT_DECLARE_FOR(md_halo_pack_values, MdHaloValueArgs);

typedef struct {
    PortInts item_atom;
    MdForces f;
    int64_t first; /* ghost to pack, or item to add */
    MdForce *message;
} MdHaloForceArgs;

PORT_DECLARE_FOR(md_halo_pack_forces, MdHaloForceArgs);
/* For the items of one route, whose atoms are distinct. */
PORT_DECLARE_FOR(md_halo_add_forces, MdHaloForceArgs);

#endif
