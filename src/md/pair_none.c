#include "md/pair_none.h"

#include "md/pair_lj.h"

static Status prepare(MdPair *pair, MdSystem *system) {
    if (((MdPairLj *)pair)->coefficients[0][0].given) return md_pair_lj_style.prepare(pair, system);
    return base_fail(STATUS_BAD_INPUT, "the restart file does not keep its pair style: "
                                       "give pair_style and pair_coeff again");
}

static void compute(MdPair *pair, MdSystem *system, const MdForceRequest *request) {
    md_pair_lj_style.compute(pair, system, request);
}

static void destroy(MdPair *pair) {
    md_pair_lj_style.destroy(pair);
}

const MdPairStyle md_pair_none_style = {"none", prepare, compute, destroy};

MdPair *md_pair_none_create(bool is_missing) {
    MdPairLj *lj = md_pair_lj_create(0);
    lj->pair.style = &md_pair_none_style;
    for (int i = 0; i < MD_MAX_TYPES; i++) lj->coefficients[i][i].given = !is_missing;
    return &lj->pair;
}

bool md_pair_is_missing(const MdPair *pair) {
    return pair && !md_pair_is_given(pair) && !((const MdPairLj *)pair)->coefficients[0][0].given;
}
