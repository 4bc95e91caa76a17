/* The frame of the three-body styles, whose energy is a sum over sites. A site is an atom with its
 * bonds, which are its few neighbors within the cutoff. This is the frame's host side. A style is
 * written against three_body_term.h.
 *
 * A site's energy also depends on where its neighbors are, so it pushes them. Pushes are added up
 * as 64-bit integers in fixed point, and so their order leaves no trace. The ghosts' sums go back
 * to their owners, and a second kernel adds each atom's sum to its force. */
#ifndef MD_FORCE_THREE_BODY_H
#define MD_FORCE_THREE_BODY_H

#include "md/force/fault.h"
#include "md/force/traversal.h"

enum {
    MD_MAX_BONDS = 47,
    MD_MAX_TRIPLET_VALUES = 18, /* of an entry in a potential file */
    MD_TRIPLET_PARAMETERS = 20, /* that a style may derive from those */
    /* The pushes have three columns for the force. The rest are for the energy and the virial. */
    MD_SHARES = 7,
    MD_PUSH_COLUMNS = 3 + MD_SHARES
};

/* An entry is for three elements i, j and k, of which i is the site. Some of its values must be the
 * same in another entry, or the energy would depend on which atom is called i, j or k. */
enum {
    MD_MAY_BE_NEGATIVE = 1,
    MD_IS_ENERGY = 2,
    MD_SAME_FOR_PAIR = 4, /* in the entries i j j and j i i */
    MD_SAME_FOR_ANGLE = 8 /* in the entries i j k and i k j */
};

typedef struct {
    double value[MD_MAX_TRIPLET_VALUES];
} MdTriplet;

/* What a style makes of an entry. */
typedef struct {
    double parameter[MD_TRIPLET_PARAMETERS];
    double cutoff; /* of the bond from i to k */
    double energy; /* roughly that of a bond, if j and k are one element */
    int features;  /* bits of the style's own, for the parts of its kernel that this entry needs */
} MdDerivedTriplet;

typedef struct MdThreeBodyStyle {
    struct {
        const char *name;
        int flags;
    } values[MD_MAX_TRIPLET_VALUES + 1];
    /* Optional: refuses an entry, for some other reason than a negative value. */
    Status (*check)(const double *value);
    /* `mirror` is the entry i k j. */
    MdDerivedTriplet (*derive)(const double *value, const double *mirror, const MdUnits *units);
    MdTraversalKernel *force, *by_atom;
} MdThreeBodyStyle;

/* The traversal's table has the parameters as [i][j][k][parameter], and then the squares of the
 * bonds' cutoffs as [i][j]. */
typedef struct {
    MdTraversal traversal;
    int kinds, features;
    double only_row[MD_TRIPLET_PARAMETERS]; /* if there is one kind */
    float only_float_row[MD_TRIPLET_PARAMETERS];
    MdWholeColumnsLean pushes; /* for each atom and ghost */
    double per_unit;           /* turns a force or an energy into fixed point */
    MdFaultNote fault;
} MdThreeBodyArgs;

typedef struct {
    MdPair pair;
    int elements, element_of[MD_MAX_TYPES];
    MdTriplet *entries; /* [i][j][k], from base_allocate; NULL until pair_coeff */

    MdThreeBodyArgs args[2]; /* in double and in float */
    PortBytes table[2];
    MdWholeColumns pushes; /* all 0 between two force computations */
    PortLongs faults;
} MdThreeBody;

/* What the MdPairStyle of every such style is made of. */
MUST_USE Status md_three_body_prepare(MdPair *pair, MdSystem *system);
void md_three_body_compute(MdPair *pair, MdNeighbor *neighbor, const MdForceRequest *request);
MUST_USE Status md_three_body_find_fault(MdPair *pair, MdSystem *system);
void md_three_body_release(MdPair *pair);

#define MD_THREE_BODY_PAIR_STYLE(name, frame, lacking_keywords)                   \
    {                                                                             \
        .syntax = {name, sizeof(MdThreeBody), .unsupported = (lacking_keywords)}, \
        .family = (name), .input = MD_FROM_TRIPLETS, .three_body = (frame),       \
        .lacks_epilogue = true, .prepare = md_three_body_prepare,                 \
        .compute = md_three_body_compute, .find_fault = md_three_body_find_fault, \
        .release = md_three_body_release                                          \
    }

#endif
