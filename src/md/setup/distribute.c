#include "md/setup/distribute.h"

#include "md/domain/faces.h"
#include "md/neighbor/sort.h"

static void drop_departed(MdSystem *system) {
    const MdBox own = md_domain_own(&system->domain);
    const double edge = cbrt(md_box_volume(&own) / system->atoms.count);
    MdSort sort = {0};
    MdCells cells = {0};
    md_cells_lay(&cells, system, (MdCellShape){{edge, edge, edge}, {edge, edge}}, 0,
                 (bool[]){true, true, true});
    md_sort_atoms(&sort, &cells, system);
    md_sort_destroy(&sort, &cells);
}

Status md_distribute_balanced(MdSystem *system, MdBalance *balance, const MdBalanceRule *rule) {
    MdAtoms *atoms = &system->atoms;
    /* Before the first run there is no cutoff, and the usual skin gives the scale of one. */
    const double width = system->cutoff > 0 ? system->cutoff : 8 * system->units.skin;
    MdMigration *migration = md_migration_create(system);
    const MdLoad load = md_migrate(migration, rule ? width : 0, false);
    if (rule) md_balance_apply(balance, rule, system, migration, load, width);
    int64_t lost = md_migration_lost_id(migration);
    md_migration_destroy(migration);

    const int kept = md_atoms_count_types(atoms, system->exec, (int64_t[MD_MAX_TYPES]){0});
    atoms->departed = atoms->count - kept;
    if (atoms->departed) drop_departed(system);
    system->tallied = MD_TALLY_NONE;
    atoms->ghosts = 0;
    atoms->total = kept;
    comm_reduce_longs(system->comm, COMM_SUM, &atoms->total, 1);
    comm_reduce_longs(system->comm, COMM_MIN, &lost, 1);
    if (lost == INT64_MAX) return STATUS_OK;
    return BAD_INPUT("atom %lld is over 2^30 box lengths from the box", (long long)lost);
}

Status md_distribute_atoms(MdSystem *system) {
    return md_distribute_balanced(system, NULL, NULL);
}

Status md_distribute_shrink_wrapped(MdSystem *system) {
    TRY(md_faces_shrink_wrap(system));
    return md_distribute_atoms(system);
}

Status md_distribute_before_saving(MdSystem *system) {
    if (md_faces_find_escaped(system)) {
        TRY(md_faces_update(system));
        return md_distribute_atoms(system);
    }
    TRY(md_faces_shrink_wrap(system));
    md_system_upload_box(system);
    return STATUS_OK;
}
