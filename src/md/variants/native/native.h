/* The kernels of the native engine: those of the portable engine, written by hand for each kind of
 * machine. They take the same arguments but use only the pointers and strides in them, and know
 * the layouts: rows for the positions and for a CPU's lists, and otherwise columns. The layer only
 * picks the target. */
#ifndef MD_VARIANTS_NATIVE_NATIVE_H
#define MD_VARIANTS_NATIVE_NATIVE_H

#include "md/variants/verlet.h"

typedef struct {
    MdPosition *x;
    MdVelocity *v;
    const MdForce *f;
    int64_t v_stride, f_stride; /* between columns */
    const double *half_kick;    /* for each type */
    double timestep;
} MdNativeStep;

PORT_DECLARE_FOR(md_native_build, MdVerletBuild);
PORT_DECLARE_FOR(md_native_full, MdVerletForce);
PORT_DECLARE_FOR(md_native_full_tally, MdVerletForce);
PORT_DECLARE_FOR(md_native_half, MdVerletForce);
PORT_DECLARE_FOR(md_native_half_tally, MdVerletForce);
PORT_DECLARE_FOR(md_native_kick_drift, MdNativeStep);
PORT_DECLARE_FOR(md_native_kick, MdNativeStep);

#endif
