/* A pair style is the potential between the atoms. Each style's struct starts with an MdPair, and
 * md/pair/styles.c lists them all. Most need none of the hooks below: they fill in the frame of
 * two_body_term.h or that of three_body_term.h. */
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

/* What a force computation is to do besides finding the forces. Other engines than the tuned one
 * read only `tally`. `advances` and `sums` make up the epilogue of its force kernel. */
typedef struct {
    MdTally tally;
    int unread; /* MD_UNREAD_ flags: nothing will read these parts of the tally, so they may be
                   wrong */
    /* Store no forces, but use them for velocity Verlet's two half kicks and the next drift. */
    bool advances;
    MdHalfStepSums *sums;     /* to be filled in, unless NULL */
    const MdBetween *between; /* or NULL; it needs a tally of the scalars */
    bool is_unobserved;       /* the tally is only for a barostat or a line search */
    /* Where the forces and the tally go. md_force_compute makes them the system's own. */
    MdForcesLean f;
    MdColumnsLean rows;
} MdForceRequest;

/* What `pair_coeff` gives a style. */
typedef enum {
    MD_FROM_COEFFICIENTS,
    MD_FROM_FUNCFL,
    MD_FROM_SETFL,
    MD_FROM_FINNIS_SINCLAIR,
    MD_FROM_TRIPLETS,
    MD_FROM_TABLE,
    MD_FROM_PARTS
} MdPairInput;

/* The energy of one pair, and its force, which is positive where the pair repels. */
typedef struct {
    double energy, force;
} MdPairValue;

/* Bit j of row i stands for the atom types i and j. */
typedef struct {
    uint64_t row[MD_MAX_TYPES];
} MdTypeMatrix;

static inline bool md_type_matrix_has(const MdTypeMatrix *matrix, int i, int j) {
    return matrix->row[i] >> j & 1;
}

static inline void md_type_matrix_add(MdTypeMatrix *matrix, int i, int j) {
    matrix->row[i] |= (uint64_t)1 << j;
    matrix->row[j] |= (uint64_t)1 << i;
}

typedef struct MdPair MdPair;

typedef struct {
    MdSyntax syntax;
    const char *family; /* its name in reports, which several styles may share */
    MdPairInput input;
    /* Each is NULL unless the style is made from that frame. */
    const struct MdTwoBodyStyle *two_body;
    const struct MdThreeBodyStyle *three_body;
    bool lacks_epilogue; /* its forces take several kernels to add up */

    /* Starts every run: checks the coefficients, fills in the MdPair and uploads any tables. */
    Status (*prepare)(MdPair *pair, MdSystem *system);
    /* Computes the forces from the tiled lists. */
    void (*compute)(MdPair *pair, MdNeighbor *neighbor, const MdForceRequest *request);
    /* Optional: something that the user should know of the runs so far, or NULL. Collective. */
    const char *(*warning)(MdPair *pair, MdSystem *system);
    /* Optional: fails if its kernels have noted a fault (fault.h). Collective. */
    Status (*find_fault)(MdPair *pair, MdSystem *system);
    /* After `prepare`: evaluates one pair of these types on the host. A style whose energy cannot
     * be divided among pairs has none, and is never asked for an MdBetween. */
    Status (*single)(const MdPair *pair, int i, int j, double r, MdPairValue *value);
    void (*release)(MdPair *pair);
} MdPairStyle;

struct MdPair {
    const MdPairStyle *style;
    bool is_part;         /* of a hybrid style, whose lists it shares */
    MdTypeMatrix skipped; /* the pairs that the hybrid style has not given to this part */
    MdListRequest lists;
    double energy_scale;             /* roughly the depth of the deepest well */
    double tail_energy, tail_virial; /* as in MdSystem */
};

MdPair *md_pair_create(const MdPairStyle *style);
/* `pair` may be NULL. */
void md_pair_destroy(MdPair *pair);

/* Calls the style's `single`, or fails if it has none. */
MUST_USE Status md_pair_single(const MdPair *pair, int i, int j, double r, MdPairValue *value);

/* Atom types that a style cannot tell apart are of one kind, and share their rows of its tables. */
typedef struct {
    int count;
    uint8_t of_type[MD_MAX_TYPES];
    int first_type[MD_MAX_TYPES]; /* of each kind */
} MdKinds;

enum { MD_NO_ELEMENT = -1 };

/* Finds the kinds for a style whose file describes elements. Fails if a type has no element, but
 * has pairs that are not skipped. */
MUST_USE Status md_pair_find_kinds(const MdPair *pair, int types, const int *element_of,
                                   MdKinds *kinds);

#endif
