#include "md/system.h"

#include "base/memory.h"
#include "md/atoms_kernels.h"
#include "md/halo.h"
#include "md/memory_check.h"
#include "md/migrate.h"
#include "md/sort.h"
#include "md/sum.h"
#include "md/watch.h"

#include <stdlib.h>
#include <string.h>

/* What a run of a liquid needs at the least, lists included. */
static const double bytes_per_atom = 440;

MdSystem *md_system_create(PortExec *exec, Comm *comm, const MdOptions *options) {
    MdSystem *system = BASE_NEW(MdSystem, 1);
    const MdUnits *units = md_units_find("lj");
    *system = (MdSystem){.exec = exec,
                         .comm = comm,
                         .options = *options,
                         .units = *units,
                         .neighbor = {.skin = units->skin, .every = 1, .check = true},
                         .timestep = units->timestep,
                         .watch = md_watch_create(exec),
                         .sort = md_sort_create(),
                         .timer = port_timer_create(exec)};
    md_atoms_create(&system->atoms, exec);
    PORT_CREATE(exec, &system->type_mass, "mass of type", MD_MAX_TYPES);
    PORT_CREATE(exec, &system->half_kick, "half kick of type", MD_MAX_TYPES);
    system->migration = md_migration_create(system);
    system->halo = md_halo_create(system);
    return system;
}

void md_system_destroy(MdSystem *system) {
    if (!system) return;
    while (system->fixes) md_system_remove_fix(system, system->fixes);
    md_system_set_pair(system, NULL);
    if (system->engine_state) system->options.engine->release(system);
    md_halo_destroy(system->halo);
    md_migration_destroy(system->migration);
    md_sort_destroy(system->sort);
    md_watch_destroy(system->watch);
    md_atoms_destroy(&system->atoms);
    md_domain_destroy(&system->domain);
    PORT_DESTROY(&system->cells.start);
    PORT_DESTROY(&system->cells.ghost_start);
    PORT_DESTROY(&system->cells.ghosts);
    PORT_DESTROY(&system->tally);
    PORT_DESTROY(&system->mvv);
    PORT_DESTROY(&system->type_mass);
    PORT_DESTROY(&system->half_kick);
    port_timer_destroy(system->timer);
    free(system);
}

Status md_system_create_box(MdSystem *system, MdBox box, int type_count, const int grid[3]) {
    if (type_count < 1 || type_count > MD_MAX_TYPES)
        return base_fail(STATUS_BAD_INPUT, "there are %d atom types, and the limit is %d",
                         type_count, MD_MAX_TYPES);
    MdDomain domain;
    TRY(md_domain_create(&domain, system->comm, box, grid, system->options.weight));
    md_domain_destroy(&system->domain);
    system->domain = domain;
    system->type_count = type_count;

    /* Routes follow from the grid of ranks. */
    md_migration_destroy(system->migration);
    md_halo_destroy(system->halo);
    system->migration = md_migration_create(system);
    system->halo = md_halo_create(system);
    return STATUS_OK;
}

static double share_of_box(const MdSystem *system) {
    if (system->type_count == 0) return 1.0 / comm_size(system->comm);
    const MdBox own = md_domain_own(&system->domain);
    return md_box_volume(&own) / md_box_volume(&system->domain.box);
}

Status md_system_check_size(MdSystem *system, double atoms) {
    const double own = atoms * share_of_box(system);
    const PortQuota quota = port_exec_quota(system->exec);
    Status status = base_status_prefix(md_memory_check(system->comm, &quota, own * bytes_per_atom),
                                       "%.15g atoms ", atoms);
    if (!status && own > MD_MAX_RANK_ATOMS)
        status = base_fail(STATUS_BAD_INPUT,
                           "%.15g atoms would put %.0f on one rank, and the limit "
                           "is %d: use more ranks",
                           atoms, own, MD_MAX_RANK_ATOMS);
    return comm_agree(system->comm, status);
}

static MdCensus take_census(const MdSystem *system) {
    const MdCensusArgs args = {system->atoms.x, system->atoms.id};
    return md_atoms_census(system->exec, system->atoms.count, &args);
}

Status md_system_distribute(MdSystem *system) {
    MdAtoms *atoms = &system->atoms;
    md_migrate(system, false);
    const MdCensus census = take_census(system);
    int kept = 0;
    for (int type = 0; type < MD_MAX_TYPES; type++) kept += (int)census.count[type];
    if (kept < atoms->count) {
        const MdBox own = md_domain_own(&system->domain);
        const double edge = cbrt(md_box_volume(&own) / atoms->count);
        md_sort_atoms(system, (MdCellShape){{edge, edge, edge}, {edge, edge}}, atoms->count - kept);
    }
    system->tallied = MD_TALLY_NONE;
    atoms->ghosts = 0;
    atoms->total = kept;
    comm_reduce_longs(system->comm, COMM_SUM, &atoms->total, 1);

    int64_t lost = md_migration_lost_id(system);
    comm_reduce_longs(system->comm, COMM_MIN, &lost, 1);
    if (lost == INT64_MAX) return STATUS_OK;
    return base_fail(STATUS_BAD_INPUT, "atom %lld is over 2^30 box lengths from the box",
                     (long long)lost);
}

Status md_system_check_scale(const MdSystem *system, const char *what, double size) {
    if (!md_system_is_exact(system) || size >= MD_SUM_LEAST_SCALE) return STATUS_OK;
    return base_fail(STATUS_BAD_INPUT,
                     "%s is %g, and reproducible sums need at least %g: use units that suit atoms",
                     what, size, MD_SUM_LEAST_SCALE);
}

Status md_system_upload_masses(MdSystem *system) {
    double half_kick[MD_MAX_TYPES] = {0};
    for (int type = 0; type < system->type_count; type++) {
        if (!(system->mass[type] > 0))
            return base_fail(STATUS_BAD_INPUT, "the mass of atom type %d is not set", type + 1);
        TRY(md_system_check_scale(system, "a mass", system->mass[type]));
        half_kick[type] = 0.5 * system->timestep * system->units.ftm2v / system->mass[type];
    }
    port_copy_bytes(system->exec, system->type_mass.data, system->mass, sizeof system->mass);
    port_copy_bytes(system->exec, system->half_kick.data, half_kick, sizeof half_kick);
    return STATUS_OK;
}

void md_system_count_types(MdSystem *system, int64_t counts[MD_MAX_TYPES]) {
    const MdCensus census = take_census(system);
    for (int type = 0; type < MD_MAX_TYPES; type++) counts[type] = (int64_t)census.count[type];
    comm_reduce_longs(system->comm, COMM_SUM, counts, MD_MAX_TYPES);
}

void md_system_set_pair(MdSystem *system, MdPair *pair) {
    if (system->pair) system->pair->style->destroy(system->pair);
    system->pair = pair;
    system->tallied = MD_TALLY_NONE;
}

static void destroy_fix(MdSystem *system, MdFix *fix) {
    free(fix->id);
    fix->style->destroy(fix, system);
}

static Status check_fix(const MdSystem *system, const MdFix *fix) {
    for (const MdFix *other = system->fixes; other; other = other->next) {
        const bool same_id = strcmp(other->id, fix->id) == 0;
        if (same_id && other->style != fix->style)
            return base_fail(STATUS_BAD_INPUT, "fix %s is of style %s: unfix it first", other->id,
                             other->style->name);
        if (!same_id && other->style->integrates && fix->style->integrates)
            return base_fail(STATUS_BAD_INPUT,
                             "fix %s (%s) already moves the atoms: unfix it first", other->id,
                             other->style->name);
    }
    return STATUS_OK;
}

/* The link in the list that points to the fix of this id, or else the list's end. */
static MdFix **find_link(MdSystem *system, const char *id) {
    MdFix **link = &system->fixes;
    while (*link && strcmp((*link)->id, id) != 0) link = &(*link)->next;
    return link;
}

Status md_system_add_fix(MdSystem *system, const char *id, MdFix *fix) {
    fix->id = base_format("%s", id);
    Status status = check_fix(system, fix);
    if (status) {
        destroy_fix(system, fix);
        return status;
    }
    MdFix **link = find_link(system, id);
    if (*link) {
        fix->next = (*link)->next;
        destroy_fix(system, *link);
    }
    *link = fix;
    return STATUS_OK;
}

MdFix *md_system_find_fix(MdSystem *system, const char *id) {
    return *find_link(system, id);
}

void md_system_remove_fix(MdSystem *system, MdFix *fix) {
    *find_link(system, fix->id) = fix->next;
    destroy_fix(system, fix);
}
