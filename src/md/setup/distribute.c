#include "md/setup/distribute.h"

#include "md/domain/migrate.h"
#include "md/neighbor/sort.h"

/* A sort leaves out the atoms whose id is 0. */
static void drop_atoms(MdSystem *system, int count) {
    const MdBox own = md_domain_own(&system->domain);
    const double edge = cbrt(md_box_volume(&own) / system->atoms.count);
    MdSort sort = {0};
    MdCells cells = {0};
    md_cells_lay(&cells, system, (MdCellShape){{edge, edge, edge}, {edge, edge}}, 0,
                 (bool[]){true, true, true});
    md_sort_atoms(&sort, &cells, system, count);
    md_sort_destroy(&sort, &cells);
}

Status md_distribute_atoms(MdSystem *system) {
    MdAtoms *atoms = &system->atoms;
    MdMigration *migration = md_migration_create(system);
    md_migrate(migration, false);
    int64_t lost = md_migration_lost_id(migration);
    md_migration_destroy(migration);

    const int kept = md_atoms_count_types(atoms, system->exec, (int64_t[MD_MAX_TYPES]){0});
    if (kept < atoms->count) drop_atoms(system, atoms->count - kept);
    system->tallied = MD_TALLY_NONE;
    atoms->ghosts = 0;
    atoms->total = kept;
    comm_reduce_longs(system->comm, COMM_SUM, &atoms->total, 1);
    comm_reduce_longs(system->comm, COMM_MIN, &lost, 1);
    if (lost == INT64_MAX) return STATUS_OK;
    return BAD_INPUT("atom %lld is over 2^30 box lengths from the box", (long long)lost);
}
