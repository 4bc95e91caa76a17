#include "md/pair/styles.h"

#include <string.h>

/* Each row is a style md_pair_ID that a file in this folder defines. */
// clang-format off
#define STYLES(ROW) \
    ROW(lj) \
    ROW(morse) \
    ROW(eam) \
    ROW(eam_alloy) \
    ROW(eam_fs)
// clang-format on

#define DECLARE(id) extern const MdPairStyle md_pair_##id;
#define LIST(id) &md_pair_##id,
STYLES(DECLARE)

const MdPairStyle *const md_pair_styles[] = {STYLES(LIST) NULL};

const MdPairStyle *md_pair_find(const char *name) {
    const MdPairStyle *const *style = md_pair_styles;
    while (*style && strcmp((*style)->syntax.name, name) != 0) style++;
    return *style;
}
