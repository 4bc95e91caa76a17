#include "md/neighbor/excluder.h"

#include <string.h>

typedef struct {
    MdColumnsLean own; /* without data if there are no groups */
    PortDoublesLean groups;
} MdExcluderArgs;

PORT_DECLARE_FOR(md_excluder_copy_groups, MdExcluderArgs);

#ifdef PORT_TARGET

PORT_FOR(md_excluder_copy_groups, i, a) {
    PORT_AT(a->groups, i) = (a->own.data ? PORT_AT(a->own, i, 0) : 0) + md_exclusion_bit(MD_ALL);
}

#else

void md_excluder_share_groups(MdExcluderStore *store, MdSystem *system, MdHalo *halo, int ghosts) {
    const MdAtoms *atoms = &system->atoms;
    PORT_RESERVE(system->exec, &store->groups, "groups of atoms and ghosts", atoms->count + ghosts);
    MdExcluderArgs args = {.groups = store->groups.lean};
    if (atoms->groups) args.own = atoms->groups->values.lean;
    md_excluder_copy_groups(system->exec, atoms->count, &args);
    md_halo_start_values(halo, store->groups);
    md_halo_finish(halo);
    store->excluder.groups = store->groups.lean;
}

void md_excluder_update(MdExcluderStore *store, MdSystem *system, MdHalo *halo, int ghosts) {
    const MdExclusions *rules = &system->exclusions;
    if (memcmp(rules, &store->uploaded, sizeof *rules) != 0) {
        PORT_RESERVE(system->exec, &store->rules, "exclusions", 1);
        port_copy_bytes(system->exec, store->rules.data, rules, sizeof *rules);
        store->uploaded = *rules;
        store->excluder =
            (MdExcluder){store->rules.lean, .by_type = md_exclusions_types_named(rules) != 0,
                         .by_group = md_exclusions_groups_named(rules) != 0};
    }
    if (store->excluder.by_group) md_excluder_share_groups(store, system, halo, ghosts);
}

void md_excluder_destroy(MdExcluderStore *store) {
    PORT_DESTROY(&store->rules);
    PORT_DESTROY(&store->groups);
}

#endif
