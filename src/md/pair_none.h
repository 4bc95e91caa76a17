/* What a run uses if no pair style has been given: U(r) = 0, so the atoms fly freely. */
#ifndef MD_PAIR_NONE_H
#define MD_PAIR_NONE_H

#include "md/pair.h"

/* Its struct is an MdPairLj whose coefficients are all 0, so every engine can run it. */
extern const MdPairStyle md_pair_none_style;

/* `is_missing` says that the atoms had a pair style, which a restart file could not keep. A run
 * then fails, so that the potential is not dropped by mistake. */
MdPair *md_pair_none_create(bool is_missing);

/* Whether it stands for such a missing style. `pair` may be NULL. */
bool md_pair_is_missing(const MdPair *pair);

/* Whether there is a pair style other than this one. `pair` may be NULL. */
static inline bool md_pair_is_given(const MdPair *pair) {
    return pair && pair->style != &md_pair_none_style;
}

#endif
