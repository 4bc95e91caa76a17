#include "md/setup/overlap.h"

#include "md/neighbor/range.h"
#include "md/setup/fill.h"
#include "portability/kernel.h"

/* Each atom has a strength, which its ghosts share. An atom that can give way is marked if a
 * stronger one is too near. */
typedef struct {
    MdRange range;
    PortLongs id;
    PortDoubles strength;
    PortInts marks;
    MdMembers first, second;
    int64_t first_new_id; /* unless it is 0, the atoms from here on give way to those before them */
} MdOverlapArgs;

PORT_DECLARE_FOR(md_overlap_find_strengths, MdOverlapArgs);
PORT_DECLARE_FOR(md_overlap_mark_weaker, MdOverlapArgs);

#ifdef PORT_TARGET

PORT_FOR(md_overlap_find_strengths, i, a) {
    const double id = (double)PORT_AT(a->id, i);
    PORT_AT(a->strength, i) = a->first_new_id                ? -id
                              : !md_is_member(&a->second, i) ? 0
                              : md_is_member(&a->first, i)   ? id
                                                             : HUGE_VAL;
}

PORT_FOR(md_overlap_mark_weaker, i, a) {
    if (!md_is_member(&a->first, i) || PORT_AT(a->id, i) < a->first_new_id) return;
    MD_EACH_IN_RANGE (pair, &a->range, (int)i) {
        if (PORT_AT(a->strength, pair.row) <= PORT_AT(a->strength, i)) continue;
        /* As in LAMMPS, exclusions hold when atoms are deleted, and not when they are created. */
        if (!a->first_new_id && md_range_is_excluded(&a->range, (int)i, pair.row)) continue;
        PORT_AT(a->marks, i) = 1;
        return;
    }
}

#else
#include "md/math/random.h"
#include "md/setup/edit.h"
#include "md/setup/ids.h"

static const char distance_name[] = "the distance of an overlap";

static Status mark_overlaps(MdSelection *selection, double distance, MdOverlapArgs args) {
    MdSystem *system = selection->system;
    MdRangeSearch search = {0};
    Status status = md_range_search_update(&search, system, distance);
    if (!status) {
        args.range = search.range;
        args.id = system->atoms.id;
        args.marks = selection->marks;
        PORT_CREATE(system->exec, &args.strength, "strength", PORT_EXTENT(search.range.x, 0));
        md_overlap_find_strengths(system->exec, system->atoms.count, &args);
        md_halo_start_values(search.halo, args.strength);
        md_halo_finish(search.halo);
        md_overlap_mark_weaker(system->exec, system->atoms.count, &args);
        PORT_DESTROY(&args.strength);
    }
    md_range_search_destroy(&search);
    return status;
}

Status md_overlap_select(MdSelection *selection, double distance, MdGroup first, MdGroup second) {
    const MdAtoms *atoms = &selection->system->atoms;
    TRY(md_range_check_distance(selection->system, distance, distance_name));
    return mark_overlaps(selection, distance,
                         (MdOverlapArgs){.first = md_members_of(atoms, first),
                                         .second = md_members_of(atoms, second)});
}

static Status delete_new_overlaps(MdSystem *system, double distance, int64_t first_new_id) {
    MdSelection selection = md_selection_create(system);
    Status status =
        mark_overlaps(&selection, distance, (MdOverlapArgs){.first_new_id = first_new_id});
    if (!status) status = md_edit_delete(&selection, false);
    md_selection_destroy(&selection);
    return status;
}

/* In each round, all atoms that are missing try a place at once. They thus meet a fuller box than
 * if each used up its tries in turn, and so get more. */
Status md_overlap_fill_random(MdSystem *system, const MdRegion *region, int type, int64_t count,
                              uint32_t seed, double distance, int tries) {
    enum { ROUNDS_FOR_A_TRY = 3 };
    TRY(md_range_check_distance(system, distance, distance_name));
    const int64_t wanted = system->atoms.total + count, old_highest = md_fill_highest_id(system);
    for (int64_t round = 0; round / ROUNDS_FOR_A_TRY < tries && system->atoms.total < wanted;
         round++) {
        const uint32_t stream =
            1 + md_random_bits(seed, 0, round).word[0] % (MD_PARK_MILLER_MODULUS - 1);
        const int64_t first_new_id = md_fill_highest_id(system) + 1;
        TRY(md_fill_random(system, region, type, wanted - system->atoms.total, stream));
        TRY(delete_new_overlaps(system, distance, first_new_id));
    }
    md_ids_close_gaps(system, old_highest);
    return STATUS_OK;
}

#endif
