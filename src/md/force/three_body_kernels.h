/* Part of three_body_term.h: the kernels of a three-body style. They stage a tile as traverse.h
 * does. For each pack of sites they pick the bonds out of the lists, call the style's site_energy,
 * and store what it has reported. */
#ifndef MD_FORCE_THREE_BODY_KERNELS_H
#define MD_FORCE_THREE_BODY_KERNELS_H

enum { BOND_ROOM = MD_MAX_BONDS + 1 }; /* a short list of this length has overflowed */

/* The list entries of a pack's bonds. */
typedef struct {
    uint16_t (*entry)[PACK];
    int length[PACK];
} ShortList;

PORT_KERNEL_INLINE Pairs load_pairs(const Site *site, const MdSegment segment[PACK], int e) {
    Pairs pairs;
    pairs_load(&pairs, variant_of(site->slots->staging, true, false, false), site->slots,
               site->position, segment, e);
    return pairs;
}

/* Appends entry e of each site's segment if it is within the cutoff. */
PORT_KERNEL_INLINE void sift(const Site *site, const MdSegment segment[PACK], int e,
                             ShortList *list) {
    const Args *a = site->a;
    const Pairs pairs = load_pairs(site, segment, e);
    Pack cutoff_squared = pack_of(a->traversal.cutoff_squared);
    if (site->has_kinds) {
        const int first = a->kinds * a->kinds * a->kinds * MD_TRIPLET_PARAMETERS;
        Real squares[PACK];
        PORT_UNROLL
        for (int n = 0; n < PACK; n++)
            squares[n] = TABLE_AT(Real, a->traversal, a->traversal.table,
                                  first + site->kind[n] * a->kinds + pairs.type[n]);
        cutoff_squared = pack_load(squares);
    }
    const uint32_t within = pack_signs(pack_below(pairs.r2, cutoff_squared, pack_of(-1)));
    PORT_UNROLL
    for (int n = 0; n < PACK; n++) {
        const int keeps = within >> n & 1, place = (int)port_least(list->length[n], BOND_ROOM - 1);
        PORT_STORE_IF(keeps, list->entry[place][n], (uint16_t)MD_ENTRY(segment[n], e));
        list->length[n] += keeps;
    }
}

PORT_KERNEL_INLINE void sift_lists(const Site *site, int row, ShortList *list) {
    const MdTiles *tiles = &site->a->traversal.tiles;
#if PORT_WIDE_TEAMS
    const Reader reader = {md_tiles_list(tiles, row), narrow_words(tiles, row, 0),
                           is_narrow(tiles)};
    const int chunks = PORT_AT(tiles->length, row) / MD_CHUNK;
    for (int k = 0; k < chunks; k++) {
        MdChunk chunk = {{0}};
        read_chunk(&reader, k, &chunk);
        if (reader.is_narrow) chunk = narrow_widen(chunk);
        PORT_UNROLL
        for (int e = 0; e < MD_CHUNK; e++) sift(site, &chunk, e, list);
    }
#else
    const MdList all = md_tiles_list(tiles, row);
    const int segments = count_segments(tiles, row);
    for (int k = 0; k < segments; k++) {
        port_prefetch(md_list_address(all, md_tiles_segment_room(tiles) + k));
        PORT_NO_UNROLL
        for (int e = 0; e < 2; e++) sift(site, md_list_segments(all, k, PACK), e, list);
    }
#endif
}

/* Pads the short lists to one length with a dummy, and returns that. Lanes without a site of their
 * own get no bonds, nor do those with too many. */
PORT_KERNEL_INLINE int pad(Site *site, const Atoms *atoms, ShortList *list) {
    int longest = 0;
    PORT_UNROLL
    for (int n = 0; n < PACK; n++) {
        if (n < atoms->count && list->length[n] > MD_MAX_BONDS) {
            md_fault_raise(&site->a->fault, atoms->first + n, 0);
            site->push_squares = pack_of(NAN);
        }
        if (n >= atoms->count || list->length[n] > MD_MAX_BONDS) list->length[n] = 0;
        longest = list->length[n] > longest ? list->length[n] : longest;
    }
    for (int j = 0; PACK > 1 && j < longest; j++) {
        PORT_UNROLL
        for (int n = 0; n < PACK; n++) list->entry[j][n] &= (uint16_t) - (j < list->length[n]);
    }
    return longest;
}

PORT_KERNEL_INLINE Pairs load_bond(const Site *site, int j) {
    MdSegment segment[PACK];
    PORT_UNROLL
    for (int n = 0; n < PACK; n++) segment[n] = md_segment_of(site->entry[j][n]);
    return load_pairs(site, segment, 0);
}

/* The order of a list depends on the ranks and on the hardware. Exact arithmetic needs one that
 * does not, and so sorts the bonds by their vectors. */
PORT_KERNEL_INLINE void sort_bonds(const Site *site, ShortList *list) {
    Real key[BOND_ROOM][PACK];
    for (int j = 0; j < site->count; j++) {
        const Pairs pairs = load_bond(site, j);
        const Pack slant[3] = {pack_of(1), pack_of(MD_PI), pack_of(MD_LOG2_E)}; /* so no two tie */
        pack_store(key[j], dot(pairs.d, slant));
        for (int n = 0; n < PACK; n++) {
            const Real own_key = key[j][n];
            const uint16_t entry = list->entry[j][n];
            int k = j;
            for (; j < list->length[n] && k > 0 && key[k - 1][n] > own_key; k--) {
                key[k][n] = key[k - 1][n];
                list->entry[k][n] = list->entry[k - 1][n];
            }
            key[k][n] = own_key;
            list->entry[k][n] = entry;
        }
    }
}

PORT_KERNEL_INLINE void measure_bond(const Site *site, int j, Bond *bond) {
    const Pairs pairs = load_bond(site, j);
    const Pack far = pack_of(4 * site->a->traversal.cutoff_squared); /* where dummies are put */
    pack_root(PACK > 1 ? pack_min(pairs.r2, far) : pairs.r2, &bond->r, &bond->inverse_r);
    const Pack scale = PACK > 1 ? pack_below(pairs.r2, far, -bond->inverse_r) : -bond->inverse_r;
    (void)far; /* a pack of one has no dummies */
    PORT_UNROLL
    for (int d = 0; d < 3; d++) bond->u[d] = scale * pairs.d[d];
    if (site->has_kinds) __builtin_memcpy(bond->kind, pairs.type, sizeof pairs.type);
}

/* A CPU measures each bond once. A GPU does so whenever it is asked, since its lanes' arrays would
 * not stay in its caches. */
PORT_KERNEL_INLINE Bond site_bond(const Site *site, int j) {
    Bond bond;
    bond.index = j;
    if (PORT_WIDE_TEAMS) {
        measure_bond(site, j, &bond);
        return bond;
    }
    const Bond *kept = &site->bond[j]; /* copied by members, since GCC splits a struct's vectors */
    PORT_UNROLL
    for (int d = 0; d < 3; d++) bond.u[d] = kept->u[d];
    bond.r = kept->r;
    bond.inverse_r = kept->inverse_r;
    PORT_UNROLL
    for (int n = 0; n < PACK; n++) bond.kind[n] = site->has_kinds ? kept->kind[n] : 0;
    return bond;
}

/* Moves the neighbors' shares from the sites to them. */
PORT_KERNEL_INLINE void give_shares(Site *site, const ShortList *list) {
    for (int j = 0; j < site->count; j++) {
        PORT_UNROLL
        for (int c = 0; c < MD_SHARES; c++) {
            int64_t whole[PACK];
            to_fixed_point(site->a, site->share[j].at[c], whole);
            site->own.at[c] -= site->share[j].at[c];
            EACH_LANE (n)
                if (j < list->length[n])
                    push_slot(site->a, site->slots->staged, list->entry[j][n] / MD_ENTRY_STEP,
                              3 + c, whole[n]);
        }
    }
}

/* A site whose pushes may not have fitted into fixed point gets a force and an energy of NaN. */
PORT_KERNEL_INLINE void store_sites(const Site *site, const Atoms *atoms) {
    const MdTraversal *t = &site->a->traversal;
    const Pack fits =
        pack_below(site->push_squares, pack_of(t->force_range * t->force_range), pack_of(-1));
    const Pack spoiler = pack_pick(fits, pack_of(NAN), pack_of(0)), *own = site->own.at;
    Real lanes[PACK];
    PORT_UNROLL
    for (int d = 0; d < 3; d++) {
        pack_store(lanes, site->force[d] + spoiler);
        for (int n = 0; n < (PACK > 1 ? atoms->count : 1); n++)
            PORT_AT(t->f, atoms->first + n, d) = (MdForce)lanes[n];
    }
    PORT_UNROLL
    for (int c = 0; c < MD_TALLY_COLUMNS; c++) {
        if (c >= t->tally_columns) break;
        pack_store(lanes, c == MD_TALLY_ENERGY   ? own[0] + spoiler
                          : c == MD_TALLY_VIRIAL ? own[1] + own[2] + own[3]
                                                 : own[c - 1]);
        for (int n = 0; n < (PACK > 1 ? atoms->count : 1); n++)
            PORT_AT(t->tally, atoms->first + n, c) = (double)lanes[n];
    }
}

PORT_KERNEL_INLINE void clear_share(Share *share) {
    PORT_UNROLL
    for (int c = 0; c < MD_SHARES; c++) share->at[c] = pack_of(0);
}

PORT_KERNEL_INLINE void visit_sites(const Args *a, const Slots *slots, int first, bool has_shares) {
    Pack position[4];
    Atoms atoms;
    atoms_load(&atoms, slots, first, position);

    /* These arrays are not members, or a GPU could keep none of the site in registers. */
    uint16_t entry[BOND_ROOM][PACK];
    Bond bond[PORT_WIDE_TEAMS ? 1 : MD_MAX_BONDS];
    Share share[MD_MAX_BONDS];
    ShortList list = {entry, {0}};
    Site site;
    site.force[0] = site.force[1] = site.force[2] = site.push_squares = pack_of(0);
    clear_share(&site.own);
    site.features = a->features;
    site.has_kinds = slots->staging & MD_STAGE_TYPE;
    site.is_pure = !site.has_kinds || (has_shares && a->kinds == 1);
    site.has_shares = has_shares;
    site.a = a;
    site.slots = slots;
    site.position = position;
    site.bond = bond;
    site.entry = (const uint16_t(*)[PACK])entry;
    site.share = share;
    PORT_UNROLL
    for (int n = 0; n < PACK; n++)
        site.kind[n] = site.has_kinds ? a->traversal.kind_of[atoms.type[n]] : 0;

    sift_lists(&site, slots->tile.row + first, &list);
    site.count = pad(&site, &atoms, &list);
    if (EXACT) sort_bonds(&site, &list);
    for (int j = 0; j < site.count; j++) {
        if (!PORT_WIDE_TEAMS) measure_bond(&site, j, &bond[j]);
        if (has_shares) clear_share(&share[j]);
    }
    site_energy(&site);
    if (has_shares) give_shares(&site, &list);
    store_sites(&site, &atoms);
}

/* Only a CPU adds up pushes in the slots, and it moves them to the atoms after the last site. */
PORT_KERNEL_INLINE void clear_pushes(const Slots *slots, int first, int end) {
    if (!PORT_WIDE_TEAMS)
        __builtin_memset(PORT_ITEMS(slots->pushes, first, end - first), 0,
                         (size_t)(end - first) * sizeof(Push));
}

PORT_KERNEL_INLINE void give_pushes(const Args *a, const Slots *slots, int first, int end) {
    for (int slot = first; slot < end && !PORT_WIDE_TEAMS; slot++) {
        const int64_t *push = PORT_ITEM(slots->pushes, slot).at;
        if (!(push[0] | push[1] | push[2])) continue;
        PORT_UNROLL
        for (int d = 0; d < 3; d++) push_slot(a, slots->staged, slot, d, push[d]);
    }
}

PORT_KERNEL_INLINE void visit_tile(PortTeam team, const Args *a, bool has_kinds, bool has_shares) {
    const MdTraversal *t = &a->traversal;
    const Slots slots = slots_in(team, t, MD_STAGE_PUSHES | (has_kinds ? MD_STAGE_TYPE : 0));
    const Portion portion = portion_of(team, t, team.index, &slots.tile);
    if (portion.atoms == 0) return;
    NextTile next = next_tile_of(team, t, portion.atoms / PACK);
    prefetch_lists(team, &slots);
    slots_fill(team, &slots, &portion);
    clear_pushes(&slots, 0, MD_BANKS); /* the dummies' */
    clear_pushes(&slots, portion.first_slot, portion.end_slot);
    PORT_TEAM_RANGE (team, k, (portion.atoms + PACK - 1) / PACK) {
        next_tile_prefetch(&next, &t->tiles);
        visit_sites(a, &slots, portion_atom(&portion, k * PACK), has_shares);
    }
    give_pushes(a, &slots, portion.first_slot, portion.end_slot);
}

/* `registers` is how many a GPU's lane may use. */
#define MD_THREE_BODY_KERNELS(id, registers)                              \
    MD_TILE_KERNEL(MD_PAIR_KERNEL(md_##id##_force), registers, team, a) { \
        if (a->kinds == 1)                                                \
            visit_tile(team, a, false, false);                            \
        else                                                              \
            visit_tile(team, a, true, false);                             \
    }                                                                     \
    MD_TILE_KERNEL(MD_PAIR_KERNEL(md_##id##_by_atom), 128, team, a) {     \
        visit_tile(team, a, true, true);                                  \
    }

#endif
