/* A pair style: the potential between atoms. Each style's struct starts with an MdPair. */
#ifndef MD_PAIR_H
#define MD_PAIR_H

#include "md/engine.h"

typedef struct MdPair MdPair;

typedef struct {
    const char *name;
    /* Checks the coefficients, fills in the MdPair and uploads tables. Starts every run. */
    Status (*prepare)(MdPair *pair, MdSystem *system);
    /* The tuned force computation. */
    void (*compute)(MdPair *pair, MdSystem *system, const MdForceRequest *request);
    void (*destroy)(MdPair *pair);
} MdPairStyle;

struct MdPair {
    const MdPairStyle *style;
    /* Set by prepare: */
    double cutoff[MD_MAX_TYPES][MD_MAX_TYPES];
    double length_scale; /* roughly the size of the smallest atom */
    double energy_scale; /* roughly the depth of the deepest well */
    bool tags_types;     /* it wants a GPU's list entries to carry the type, which is 0 or 1 */
    /* For a costly term, the square of the cutoff, and else 0. A CPU then lists the likely pairs
     * first, and skips the rest while they are beyond it. */
    double trims_from;
    /* What lies beyond the cutoff: tail_energy / V of energy and tail_virial / V of P V. */
    double tail_energy, tail_virial;
};

#endif
