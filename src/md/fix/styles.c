#include "md/fix/fix.h"

/* Each row is a style md_fix_ID that a file in this folder defines. */
// clang-format off
#define STYLES(ROW) \
    ROW(nve) \
    ROW(nvt) \
    ROW(npt) \
    ROW(nph) \
    ROW(deform) \
    ROW(box_relax) \
    ROW(langevin) \
    ROW(temp_rescale) \
    ROW(temp_berendsen) \
    ROW(momentum) \
    ROW(recenter) \
    ROW(enforce2d) \
    ROW(move) \
    ROW(setforce) \
    ROW(addforce) \
    ROW(aveforce) \
    ROW(spring_self) \
    ROW(indent) \
    ROW(wall_reflect) \
    ROW(wall_lj93) \
    ROW(wall_lj126) \
    ROW(wall_harmonic)
// clang-format on

#define DECLARE(id) extern const MdFixStyle md_fix_##id;
#define LIST(id) &md_fix_##id,
STYLES(DECLARE)

const MdFixStyle *const md_fix_styles[] = {STYLES(LIST) NULL};
