/* pair_style zero has neighbor lists but no forces. pair_style none, which is what a script starts
 * with, has no cutoff either. Both are Lennard-Jones with coefficients of 0, which every engine can
 * run. */
#include "md/force/portable.h"

MD_TWO_BODY_DECLARE(lj);

static const MdVerletKernels portable = MD_TWO_BODY_PORTABLE_KERNELS(lj);
static const MdTwoBodyStyle two_body = {MD_TWO_BODY_KERNELS(lj), .portable = &portable,
                                        .mixes = true};

static const MdArgument arguments[] = {
    {NULL, "cutoff", MD_POSITIVE, MD_INTO(MdTwoBody, default_cutoff)},
    {"nocoeff", .kind = MD_FLAG, MD_INTO(MdTwoBody, ignores_coefficients)},
    {"full", .kind = MD_FLAG},
    {0}};

const MdPairStyle md_pair_zero = MD_TWO_BODY_PAIR_STYLE("zero", &two_body, arguments);
const MdPairStyle md_pair_none = MD_TWO_BODY_PAIR_STYLE("none", &two_body, NULL);
