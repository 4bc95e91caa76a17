/* An engine is one way to list the neighbors and to sum the pair forces: it is what --kernels
 * chooses. The tuned engine does everything. Those in md/variants/ serve the timing tables. */
#ifndef MD_FORCE_ENGINE_H
#define MD_FORCE_ENGINE_H

#include "md/force/pair.h"

typedef struct MdEngine {
    const char *name;
    const MdListStyle *lists;
    bool can_fuse; /* it serves the fused steps, and all that an MdForceRequest asks */
    /* Optional: refuses a run that it cannot do. Collective, but the ranks need not agree. */
    Status (*check)(const MdPair *pair, MdNeighbor *neighbor);
    /* Fills atoms.f and the tally. It must call md_halo_finish before it reads a ghost. */
    void (*force)(MdPair *pair, MdNeighbor *neighbor, const MdForceRequest *request);
    /* Optional: its own loops for the two halves of a step of fix nve. */
    void (*kick_drift)(MdSystem *system);
    void (*kick)(MdSystem *system);
} MdEngine;

extern const MdEngine md_engine_tuned;

/* Makes the pair style and the lists ready for a run. Collective. */
MUST_USE Status md_force_prepare(MdPair *pair, MdNeighbor *neighbor, bool is_dynamics);

/* Computes the pair forces with the system's engine. Collective. */
void md_force_compute(MdPair *pair, MdNeighbor *neighbor, MdForceRequest request);

#endif
