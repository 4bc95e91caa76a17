#include "md/pair/styles.h"

#include <string.h>

/* `make FEW_STYLES=1` leaves out the files of the rows that this marks. */
#ifdef MD_FEW_STYLES
#define EXTRA(row)
#else
#define EXTRA(row) row
#endif

/* Each row is a style md_pair_ID that a file in this folder defines. */
// clang-format off
#define STYLES(ROW) \
    ROW(lj) \
    EXTRA(ROW(lj_smooth_linear)) \
    EXTRA(ROW(lj_sf)) \
    EXTRA(ROW(morse)) \
    EXTRA(ROW(soft)) \
    EXTRA(ROW(zbl)) \
    ROW(table) \
    ROW(eam) \
    ROW(eam_alloy) \
    ROW(eam_fs) \
    EXTRA(ROW(sw)) \
    EXTRA(ROW(tersoff)) \
    EXTRA(ROW(tersoff_zbl)) \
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
