/* Which atoms of its tile a team works on: all, none, or on a CPU one of the tile's two portions.
 *
 * While the halo's update is an errand, early teams take what needs no ghosts: the interior tiles,
 * and the inner portions of the boundary tiles that are split. The later teams take the rest. */
#ifndef MD_FORCE_PORTION_H
#define MD_FORCE_PORTION_H

#include "md/force/traversal.h"

PORT_KERNEL_INLINE bool has_early_teams(const MdTraversal *t) {
    return !PORT_WIDE_TEAMS && t->choice == MD_INNER_EARLY;
}

/* As an MdPortion, or with no groups for all of a tile or none of it. */
typedef struct {
    int atoms, first_slot, end_slot;
    const uint8_t *group;
} Portion;

/* What a team like this one takes of the tile with that index. */
PORT_KERNEL_INLINE Portion portion_of(PortTeam team, const MdTraversal *t, int64_t index,
                                      const MdTile *tile) {
    const bool is_early = port_team_is_early(team);
    if (has_early_teams(t) && tile->boundary && (index + 1) % t->split_every == 0) {
        const MdPortion *own = &PORT_AT(t->portions, index, is_early ? MD_INNER : MD_OUTER);
        const Portion some = {own->atoms, own->first_slot, own->end_slot, own->group};
        return some;
    }
    const bool wants_boundary = has_early_teams(t) ? !is_early : t->choice == MD_BOUNDARY_TILES;
    const Portion all = {tile->count, MD_BANKS, tile->slots, NULL}, none = {0, 0, 0, NULL};
    return t->choice == MD_ALL_TILES || tile->boundary == wants_boundary ? all : none;
}

/* Where in the tile the portion's k-th atom is. */
PORT_KERNEL_INLINE int portion_atom(const Portion *portion, unsigned k) {
    return (int)(portion->group ? portion->group[k / MD_GROUP] * MD_GROUP + k % MD_GROUP : k);
}

/* With each pack, a CPU prefetches a share of the positions that its next team will stage. */
typedef struct {
    MdStagedAtoms staged;
    int slot, end, step; /* the slots that are left, and how many of them go with a pack */
    int rows; /* of the positions that it may touch: the ghosts' are changing under an early team */
} NextTile;

PORT_KERNEL_INLINE NextTile next_tile_of(PortTeam team, const MdTraversal *t,
                                         PORT_UNUSED int packs) {
    NextTile next = {md_tiles_staged(&t->tiles, team.index), 0, 0, 0,
                     port_team_is_early(team) ? t->first_ghost : INT32_MAX};
#if !PORT_WIDE_TEAMS
    if (!t->tiles_ahead || packs == 0) return next;
    for (int64_t index = team.index + 1; index < t->tile_count && next.end == 0; index++) {
        const Portion portion = portion_of(team, t, index, &PORT_AT(t->tiles.tile, index));
        next.staged = md_tiles_staged(&t->tiles, index);
        next.slot = portion.first_slot;
        next.end = portion.end_slot;
        next.step = (next.end - next.slot) / packs + 1;
    }
#endif
    return next;
}

PORT_KERNEL_INLINE void next_tile_prefetch(PORT_UNUSED NextTile *next,
                                           PORT_UNUSED const MdTiles *tiles) {
#if !PORT_WIDE_TEAMS
    const int64_t end = port_least(next->slot + next->step, next->end);
    for (; next->slot < end; next->slot += 2) {
        const uint32_t staged = PORT_ITEM(next->staged, next->slot);
        if (md_staged_atom(staged) < next->rows)
            port_prefetch_for_later(md_tiles_source(tiles, staged));
    }
#endif
}

#endif
