/* Changes the types of selected atoms. */
#ifndef MD_SETUP_RETYPE_H
#define MD_SETUP_RETYPE_H

#include "md/setup/atom_views.h"
#include "md/setup/region.h"

/* The atoms that meet every condition. Ranges hold both their ends, and types count from 0. */
typedef struct {
    int64_t first_id, last_id;
    int first_type, last_type;
    MdRegion region;
    /* The probability that such an atom is taken. Its draw depends on the seed and its position. */
    double fraction;
    uint32_t seed;
} MdSelection;

MdSelection md_selection_all(void);

/* Returns how many atoms were chosen on all ranks. Collective. */
int64_t md_retype(MdSystem *system, const MdSelection *selection, int type);

#endif
