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
    ROW(stress_atom) \
    ROW(displace_atom) \
    ROW(property_atom) \
    ROW(coord_atom) \
    ROW(centro_atom) \
    ROW(cna_atom) \
    ROW(chunk_atom) \
    ROW(reduce) \
    ROW(reduce_region) \
    ROW(heat_flux) \
    ROW(vacf)
// clang-format on

#define DECLARE(id) extern const MdComputeStyle md_compute_##id;
#define LIST(id) &md_compute_##id,
STYLES(DECLARE)

const MdComputeStyle *const md_compute_styles[] = {STYLES(LIST) NULL};
