/* Tells a kernel which pairs `neigh_modify exclude` leaves out. Ghosts know their types but not
 * their groups, so rules for groups cost one more exchange of the halo whenever it is chosen. */
#ifndef MD_NEIGHBOR_EXCLUDER_H
#define MD_NEIGHBOR_EXCLUDER_H

#include "md/domain/halo.h"
#include "portability/kernel.h"

PORT_VIEW(MdExclusionsView, MdExclusions, 1, PORT_LAYOUT_RIGHT, 0);

/* What a kernel needs. It is valid until the atoms are next sorted or sent. */
typedef struct {
    MdExclusionsViewLean rules;
    PortDoublesLean groups; /* the bits of each atom and ghost, with that of `all` */
    bool by_type, by_group; /* whether there are such rules */
} MdExcluder;

/* The excluder and its memory. It starts zeroed. */
typedef struct {
    MdExcluder excluder;
    MdExclusions uploaded;
    MdExclusionsView rules;
    PortDoubles groups;
} MdExcluderStore;

/* Makes store->excluder ready for the atoms, and for the ghosts that this halo has chosen.
 * Collective. */
void md_excluder_update(MdExcluderStore *store, MdSystem *system, MdHalo *halo, int ghosts);
/* The part of that which fills in MdExcluder.groups, for those who need them without any rule. */
void md_excluder_share_groups(MdExcluderStore *store, MdSystem *system, MdHalo *halo, int ghosts);
void md_excluder_destroy(MdExcluderStore *store);

PORT_INLINE uint32_t md_excluder_groups_of(const MdExcluder *excluder, int64_t row) {
    return (uint32_t)PORT_AT(excluder->groups, row);
}

/* A bit for each group whose atoms this one ignores. */
PORT_INLINE uint32_t md_excluder_ignored_by(const MdExcluder *excluder, int64_t row) {
    if (!excluder->by_group) return 0;
    uint32_t ignored = 0;
    for (uint32_t left = md_excluder_groups_of(excluder, row), bit = 0; left; left >>= 1, bit++)
        if (left & 1) ignored |= PORT_AT(excluder->rules, 0).groups[bit];
    return ignored;
}

/* Whether the pair of these two rows of the positions is excluded. Either may be a ghost. */
PORT_INLINE bool md_is_excluded(const MdExcluder *excluder, MdPositionsLean x, int64_t i,
                                int64_t j) {
    if (excluder->by_type &&
        md_exclusions_have_types(&PORT_AT(excluder->rules, 0), MD_TYPE_OF(x, i), MD_TYPE_OF(x, j)))
        return true;
    const uint32_t ignored = md_excluder_ignored_by(excluder, i);
    return ignored && (ignored & md_excluder_groups_of(excluder, j));
}

#endif
