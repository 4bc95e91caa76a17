/* The frame of the pair styles whose energy depends on the distance alone, such as Lennard-Jones
 * and Morse. This is its host side: it keeps the coefficients of each pair of types, mixes and
 * shifts them, and makes the kernels' table. A style is written against two_body_term.h. */
#ifndef MD_FORCE_TWO_BODY_H
#define MD_FORCE_TWO_BODY_H

#include "md/force/traversal.h"

enum { MD_MAX_COEFFICIENTS = 6 };

/* A coefficient's dimension decides how it mixes. A length may not be negative. The first two
 * coefficients may be the atomic numbers of the two atoms, which are then not averaged. */
typedef enum { MD_ENERGY, MD_LENGTH, MD_ATOMIC_NUMBER, MD_OTHER } MdDimension;

/* What a pair's parameters may depend on besides its coefficients. */
typedef struct {
    double cutoff, inner_cutoff;
    const MdUnits *units;
} MdPairSetting;

/* What a style says of itself. */
typedef struct MdTwoBodyStyle {
    struct {
        const char *name;
        MdDimension dimension;
    } coefficients[MD_MAX_COEFFICIENTS + 1]; /* in the order of pair_coeff, without the cutoff */
    bool mixes; /* unlike types need no coefficients of their own; MD_OTHER cannot mix */
    /* Optional: turns the coefficients into parameters that are quicker to compute with. */
    void (*derive)(const double *coefficient, const MdPairSetting *setting, double *parameter);
    double energy_multiple; /* optional: pair_term gives so many times U, to save a division */
    int flops;              /* optional, for --profile: those that pair_term takes for the force */
    /* Optional: the corrections for a uniform fluid beyond the cutoff, for one ordered pair of
     * atoms: V times its energy, and V^2 times its pressure. */
    void (*tail)(const double *coefficient, double cutoff, double *energy, double *virial);

    /* MD_TWO_BODY_STYLE fills in the rest. */
    bool is_costly;
    bool has_inner_cutoff; /* pair_style gives both cutoffs, and pair_coeff neither */
    MdPairValue (*evaluate)(const double *parameter, double r2);
    MdTraversalKernel *force, *force_tally, *between;
    const struct MdVerletKernels *portable;
} MdTwoBodyStyle;

/* The columns of the traversal's table, which has a row for each pair of types. It is stored twice:
 * as [column][unordered pair] for pack_select, and then as [half][type][type][4] for loading rows,
 * of which most steps need only the first half. */
enum { MD_COLUMN_CUTOFF_SQUARED, MD_COLUMN_PARAMETERS, MD_COLUMN_SHIFT = 7, MD_TWO_BODY_COLUMNS };

typedef struct {
    MdTraversal traversal;
    /* 0 if all types are alike, MD_STAGE_SIGN for two under a cheap term, and else MD_STAGE_TYPE.
     */
    int staging;
    int types;
    int column_length; /* the unordered pairs of types, padded to whole cache lines */
    bool cutoffs_differ;
    /* For a polynomial term, the largest first parameter. The table's are divided by it, which
     * saves a multiplication for each pair where there is one type. For any other term it is 1. */
    double factor;
    double energy_factor; /* that, over the style's energy_multiple */
    double unscale; /* turns a length of mixed precision's scaled positions into the script's */
    double first_rows[2][2][MD_TWO_BODY_COLUMNS]; /* those of the first two types */
} MdTwoBodyArgs;

typedef enum { MD_MIX_GEOMETRIC, MD_MIX_ARITHMETIC, MD_MIX_SIXTHPOWER } MdMixRule;

typedef struct {
    bool given; /* by pair_coeff, and not mixed */
    double value[MD_MAX_COEFFICIENTS];
    double cutoff;
} MdCoefficients;

typedef struct {
    MdPair pair;
    double default_cutoff, inner_cutoff;
    bool ignores_coefficients; /* only for pair_style zero */
    MdMixRule mix;
    bool shift; /* make the energy zero at the cutoff */
    bool tail;  /* add the corrections, if the style has them */
    MdCoefficients coefficients[MD_MAX_TYPES][MD_MAX_TYPES]; /* [i][j] with i <= j */

    const MdUnits *units;
    MdTwoBodyArgs args[2]; /* in double, and in float for lengths that are multiplied by `scale` */
    PortBytes table[2];
    double scale;
} MdTwoBody;

/* NULL unless the pair style is made from this frame. `pair` may be NULL. */
static inline MdTwoBody *md_two_body_of(const MdPair *pair) {
    return pair && pair->style->two_body ? (MdTwoBody *)pair : NULL;
}

/* How many coefficients the style has. */
int md_two_body_count(const MdTwoBody *self);

/* The coefficients of two types in either order, mixed if need be. Skipped pairs get zeros. */
MdCoefficients md_two_body_coefficients(const MdTwoBody *self, int i, int j);

/* Their row for pair_term, in the script's units. */
void md_two_body_row(const MdTwoBody *self, int i, int j, double row[MD_TWO_BODY_COLUMNS]);

/* Fails if some pair of the first `types` types has no coefficients, and cannot mix them. */
MUST_USE Status md_two_body_check(const MdTwoBody *self, int types);

/* Whether all of those types interact alike. */
bool md_two_body_is_uniform(const MdTwoBody *self, int types);

/* What the MdPairStyle of every such style is made of. */
extern const MdArgument md_two_body_arguments[], md_two_body_arguments_with_inner[];
MUST_USE Status md_two_body_prepare(MdPair *pair, MdSystem *system);
void md_two_body_compute(MdPair *pair, MdNeighbor *neighbor, const MdForceRequest *request);
MUST_USE Status md_two_body_single(const MdPair *pair, int i, int j, double r, MdPairValue *value);
void md_two_body_release(MdPair *pair);

#define MD_TWO_BODY_PAIR_STYLE(name, frame, argument_table)                                   \
    {                                                                                         \
        .syntax = {name, sizeof(MdTwoBody), .arguments = (argument_table)}, .family = (name), \
        .input = MD_FROM_COEFFICIENTS, .two_body = (frame), .prepare = md_two_body_prepare,   \
        .compute = md_two_body_compute, .single = md_two_body_single,                         \
        .release = md_two_body_release                                                        \
    }

#endif
