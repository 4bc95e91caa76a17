#include "md/compute/compute.h"

/* Each row is a style md_compute_ID that a file in this folder defines. */
// clang-format off
#define STYLES(ROW) \
    ROW(temp) \
    ROW(temp_partial) \
    ROW(temp_region) \
    ROW(ke) \
    ROW(pe) \
    ROW(pressure) \
    ROW(rdf) \
    ROW(msd) \
    ROW(com) \
    ROW(group_group) \
    ROW(ke_atom) \
    ROW(pe_atom) \
    ROW(stress_atom)
// clang-format on

#define DECLARE(id) extern const MdComputeStyle md_compute_##id;
#define LIST(id) &md_compute_##id,
STYLES(DECLARE)

const MdComputeStyle *const md_compute_styles[] = {STYLES(LIST) NULL};
