#include "md/pair/styles.h"

#include <string.h>

/* Each row is a style md_pair_ID that a file in this folder defines. */
// clang-format off
#define STYLES(ROW) \
    ROW(lj) \
    ROW(lj_smooth_linear) \
    ROW(lj_sf) \
    ROW(morse) \
    ROW(soft) \
    ROW(zbl) \
    ROW(table) \
    ROW(eam) \
    ROW(eam_alloy) \
    ROW(eam_fs) \
    ROW(sw) \
    ROW(tersoff) \
    ROW(tersoff_zbl) \
    ROW(hybrid) \
    ROW(hybrid_overlay) \
    ROW(zero) \
    ROW(none)
// clang-format on

#define DECLARE(id) extern const MdPairStyle md_pair_##id;
#define LIST(id) &md_pair_##id,
STYLES(DECLARE) /* NOLINT(readability-redundant-declaration) */

const MdPairStyle *const md_pair_styles[] = {STYLES(LIST) NULL};

const MdPairStyle *md_pair_find(const char *name) {
    const MdPairStyle *const *style = md_pair_styles;
    while (*style && strcmp((*style)->syntax.name, name) != 0) style++;
    return *style;
}
