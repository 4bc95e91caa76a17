/* The table of the pair styles. */
#ifndef MD_PAIR_STYLES_H
#define MD_PAIR_STYLES_H

#include "md/force/pair.h"

/* It ends with NULL. */
extern const MdPairStyle *const md_pair_styles[];
extern const MdPairStyle md_pair_none;

/* The style that scripts call by this name, or NULL. */
const MdPairStyle *md_pair_find(const char *name);

#endif
