/* A subset is the atoms of a group that lie in a region. */
#ifndef MD_DOMAIN_SUBSET_H
#define MD_DOMAIN_SUBSET_H

#include "md/atoms/block.h"
#include "md/domain/groups.h"
#include "md/domain/region.h"

/* A zeroed region is all of space. */
typedef struct {
    MdGroup group;
    MdRegion region;
} MdSubset;

static inline MdSubset md_subset_of(MdGroup group) {
    MdSubset subset;
    __builtin_memset(&subset, 0, sizeof subset);
    subset.group = group;
    return subset;
}

static inline bool md_subset_is_all(const MdSubset *subset) {
    return subset->group == MD_ALL && subset->region.count == 0;
}

/* What a kernel needs to tell a subset's atoms. It is valid until the atoms are next sorted or
 * sent.
 */
typedef struct {
    MdMembers members;
    const MdRegionPart *parts;
    int part_count;
} MdSelector;

static inline MdSelector md_selector_of(const MdAtoms *atoms, MdGroup group,
                                        const MdRegion *region) {
    const MdSelector selector = {md_members_of(atoms, group), region->parts.data, region->count};
    return selector;
}

#ifdef PORT_TARGET
PORT_KERNEL_INLINE bool md_is_selected(const MdSelector *selector, MdPositionsLean x, int64_t i) {
    if (!md_is_member(&selector->members, i)) return false;
    if (selector->part_count == 0) return true;
    const double at[3] = {(double)PORT_AT(x, i, 0), (double)PORT_AT(x, i, 1),
                          (double)PORT_AT(x, i, 2)};
    return md_region_parts_hold(selector->parts, selector->part_count, at);
}

/* 1 for each atom of a block that is in the group, and 0 for the others. */
PORT_KERNEL_INLINE PortVd md_block_members(const MdMembers *members, MdBlock block) {
    if (members->group == MD_ALL) return port_vd_splat(1);
    PortVd bits[1];
    MD_BLOCK_LOAD(bits, members->bits, block);
    /* Adding 2^52 puts a whole number into the lowest bits of a double. */
    const PortVd whole = port_vd_splat(0x1p52);
    const PortVu masked = port_vd_bits(bits[0] + whole) & (port_vd_bits(whole) | members->group);
    __builtin_memcpy(bits, &masked, sizeof masked);
    return port_vd_below(whole, bits[0], port_vd_splat(1));
}

/* The same for a subset. */
PORT_KERNEL_INLINE PortVd md_block_selected(const MdSelector *selector, MdPositionsLean x,
                                            MdBlock block) {
    if (selector->part_count == 0) return md_block_members(&selector->members, block);
    double lanes[MD_BLOCK];
    MD_EACH_OF_BLOCK (k, MD_BLOCK) lanes[k] = md_is_selected(selector, x, md_block_atom(block, k));
    return port_vd_load(lanes);
}
#endif

#endif
