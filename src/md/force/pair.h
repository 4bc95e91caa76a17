/* A pair style is the potential between the atoms. Each style's struct starts with an MdPair, and
 * md/pair/styles.c lists them all. A potential of the distance alone needs none of the hooks below:
 * it fills in the frame of two_body_term.h. */
#ifndef MD_FORCE_PAIR_H
#define MD_FORCE_PAIR_H

#include "md/force/half_step_sums.h"
#include "md/neighbor/neighbor.h"
#include "md/syntax.h"

/* Asks for the pairs between two groups alone. Each atom then gets, in place of its force and its
 * energy, its share of the force on the first group and of the energy between the two. */
enum { MD_IN_FIRST = 1, MD_IN_SECOND = 2 };
typedef struct {
    PortDoubles roles; /* for each atom and ghost: the sum of those flags */
    MdForces f;        /* twice the share */
    MdColumns tally;   /* only its energy has a meaning */
} MdBetween;

/* What a force computation is to do besides finding the forces. Only the tuned engine has the last
 * three. `advances` and `sums` make up the epilogue of its force kernel. */
typedef struct {
    MdTally tally;
    int unread; /* MD_UNREAD_ flags: nothing will read these parts of the tally, so they may be
                   wrong */
    /* Store no forces, but use them for velocity Verlet's two half kicks and the next drift. */
    bool advances;
    MdHalfStepSums *sums;     /* to be filled in, unless NULL */
    const MdBetween *between; /* or NULL; it needs a tally of the scalars */
} MdForceRequest;

/* What `pair_coeff` gives a style. */
typedef enum {
    MD_FROM_COEFFICIENTS,
    MD_FROM_FUNCFL,
    MD_FROM_SETFL,
    MD_FROM_FINNIS_SINCLAIR
} MdPairInput;

typedef struct MdPair MdPair;

typedef struct {
    MdSyntax syntax;
    const char *family; /* its name in reports, which several styles may share */
    MdPairInput input;
    const struct MdTwoBodyStyle *two_body; /* NULL unless it is made from that frame */

    /* Starts every run: checks the coefficients, fills in the MdPair and uploads any tables. */
    Status (*prepare)(MdPair *pair, MdSystem *system);
    /* Computes the forces from the tiled lists. */
    void (*compute)(MdPair *pair, MdNeighbor *neighbor, const MdForceRequest *request);
    /* Optional: something that the user should know of the runs so far, or NULL. Collective. */
    const char *(*warning)(MdPair *pair, MdSystem *system);
    void (*release)(MdPair *pair);
} MdPairStyle;

struct MdPair {
    const MdPairStyle *style;
    MdListRequest lists;
    double energy_scale;             /* roughly the depth of the deepest well */
    double tail_energy, tail_virial; /* as in MdSystem */
};

MdPair *md_pair_create(const MdPairStyle *style);
/* `pair` may be NULL. */
void md_pair_destroy(MdPair *pair);

#endif
