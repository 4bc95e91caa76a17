#include "md/force/pair.h"

#include "base/memory.h"

#include <stdlib.h>

MdPair *md_pair_create(const MdPairStyle *style) {
    MdPair *pair = base_allocate(1, style->syntax.size);
    pair->style = style;
    return pair;
}

void md_pair_destroy(MdPair *pair) {
    if (pair) pair->style->release(pair);
    free(pair);
}

Status md_pair_single(const MdPair *pair, int i, int j, double r, MdPairValue *value) {
    if (pair->style->single) return pair->style->single(pair, i, j, r, value);
    return BAD_INPUT("the energy of pair style %s cannot be divided among pairs",
                     pair->style->family);
}

Status md_pair_find_kinds(const MdPair *pair, int types, const int *element_of, MdKinds *kinds) {
    const uint64_t *skipped = pair->skipped.row, all = UINT64_MAX >> (MD_MAX_TYPES - types);
    kinds->count = 0;
    for (int type = 0; type < types; type++) {
        if (element_of[type] == MD_NO_ELEMENT && skipped[type] != all)
            return BAD_INPUT("the pair coefficients of atom type %d are not set for pair style %s",
                             type + 1, pair->style->syntax.name);
        int twin = 0;
        while (element_of[twin] != element_of[type] || skipped[twin] != skipped[type]) twin++;
        if (twin == type) kinds->first_type[kinds->count++] = type;
        kinds->of_type[type] = twin == type ? (uint8_t)(kinds->count - 1) : kinds->of_type[twin];
    }
    return STATUS_OK;
}
