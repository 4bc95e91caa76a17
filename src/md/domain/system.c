#include "md/domain/system.h"

#include "base/memory.h"
#include "md/math/sum.h"

#include <stdlib.h>
#include <string.h>

/* The least memory that a run of a liquid needs, with its neighbor lists. */
static const double bytes_per_atom = 440;

MdSystem *md_system_create(PortExec *exec, Comm *comm, const MdOptions *options) {
    MdSystem *system = BASE_NEW(MdSystem, 1);
    const MdUnits *units = md_units_find("lj");
    *system = (MdSystem){.exec = exec,
                         .comm = comm,
                         .options = *options,
                         .units = *units,
                         .timestep = units->timestep,
                         .timer = port_timer_create(exec)};
    md_atoms_create(&system->atoms, exec);
    PORT_CREATE(exec, &system->type_mass, "mass of type", MD_MAX_TYPES);
    PORT_CREATE(exec, &system->half_kick, "half kick of type", MD_MAX_TYPES);
    PORT_CREATE(exec, &system->device_box, "box", 1);
    PORT_CREATE(exec, &system->shifts, "periodic shifts", MD_SHIFTS, 4);
    return system;
}

void md_system_destroy(MdSystem *system) {
    md_atoms_destroy(&system->atoms);
    for (int bit = 0; bit < MD_GROUP_BITS; bit++) free(system->groups.name[bit]);
    md_domain_destroy(&system->domain);
    PORT_DESTROY(&system->tally);
    PORT_DESTROY(&system->type_mass);
    PORT_DESTROY(&system->half_kick);
    PORT_DESTROY(&system->device_box);
    PORT_DESTROY(&system->shifts);
    comm_account_close(system->comm);
    port_timer_destroy(system->timer);
    free(system);
}

Status md_system_create_box(MdSystem *system, MdBox box, int type_count, const int grid[3]) {
    if (type_count < 1 || type_count > MD_MAX_TYPES)
        return BAD_INPUT("there are %d atom types, and the limit is %d", type_count, MD_MAX_TYPES);
    MdDomain domain;
    TRY(md_domain_create(&domain, system->comm, box, system->domain.space, grid,
                         system->options.weight, system->options.wraps));
    md_domain_destroy(&system->domain);
    system->domain = domain;
    system->type_count = type_count;
    return STATUS_OK;
}

/* What each rank tells the others on its node. */
typedef struct {
    double bytes;
    int64_t pool_ids[PORT_MAX_POOLS];
} Demand;

static double bytes_from_pool(const Demand *demands, int ranks, int64_t id) {
    double bytes = 0;
    for (int rank = 0; rank < ranks; rank++) {
        bool shares = false;
        for (int k = 0; k < PORT_MAX_POOLS; k++) shares |= demands[rank].pool_ids[k] == id;
        if (shares) bytes += demands[rank].bytes;
    }
    return bytes;
}

Status md_memory_check(Comm *comm, const PortQuota *quota, double bytes) {
    const int ranks = comm_node_size(comm);
    Demand own = {.bytes = bytes};
    for (int k = 0; k < quota->pool_count; k++) own.pool_ids[k] = quota->pools[k].id;
    Demand *demands = comm_node_gather(comm, &own, sizeof own);

    Status status = STATUS_OK;
    for (int k = 0; k < quota->pool_count && !status; k++) {
        const PortPool *pool = &quota->pools[k];
        const double needed = pool->id ? bytes_from_pool(demands, ranks, pool->id) : bytes;
        if (needed > pool->free_bytes)
            status = BAD_INPUT("would need about %.4g GB of memory %s, and %.4g GB are free",
                               needed / 1e9, pool->where, pool->free_bytes / 1e9);
    }
    free(demands);
    return status;
}

Status md_system_check_size(MdSystem *system, double atoms) {
    const double own = atoms * (system->type_count ? md_domain_own_share(&system->domain)
                                                   : 1.0 / comm_size(system->comm));
    const PortQuota quota = port_exec_quota(system->exec);
    Status status = base_status_prefix(md_memory_check(system->comm, &quota, own * bytes_per_atom),
                                       "%.15g atoms ", atoms);
    if (!status && own > MD_MAX_RANK_ATOMS)
        status = BAD_INPUT("%.15g atoms would put %.0f on one rank, and the limit "
                           "is %d: use more ranks",
                           atoms, own, MD_MAX_RANK_ATOMS);
    return comm_agree(system->comm, status);
}

Status md_system_check_scale(const MdSystem *system, const char *what, double size) {
    if (!md_system_is_exact(system) || size >= MD_SUM_LEAST_SCALE) return STATUS_OK;
    return BAD_INPUT("%s is %g, and reproducible sums need at least %g: use units that suit atoms",
                     what, size, MD_SUM_LEAST_SCALE);
}

Status md_system_upload_masses(MdSystem *system) {
    double table[2][MD_MAX_TYPES] = {0};
    bool changed = false;
    for (int type = 0; type < system->type_count; type++) {
        const double mass = system->mass[type];
        if (!(mass > 0)) return BAD_INPUT("the mass of atom type %d is not set", type + 1);
        TRY(md_system_check_scale(system, "a mass", mass));
        table[0][type] = mass;
        table[1][type] = 0.5 * system->timestep * system->units.ftm2v / mass;
        changed |= mass != system->uploaded[0][type] || table[1][type] != system->uploaded[1][type];
    }
    if (!changed) return STATUS_OK;
    memcpy(system->uploaded, table, sizeof table);
    port_copy_bytes(system->exec, system->type_mass.data, table[0], sizeof table[0]);
    port_copy_bytes(system->exec, system->half_kick.data, table[1], sizeof table[1]);
    return STATUS_OK;
}

void md_system_upload_box(MdSystem *system) {
    const MdBox *box = &system->domain.box;
    bool changed = false;
    for (int d = 0; d < 3; d++)
        changed |=
            box->lo[d] != system->uploaded_box.lo[d] || box->hi[d] != system->uploaded_box.hi[d];
    if (!changed) return;
    MdPosition table[MD_SHIFTS][4] = {0};
    for (int code = 0; code < MD_SHIFTS; code++)
        for (int d = 0; d < 3; d++) table[code][d] = (MdPosition)md_box_shift(box, code, d);
    port_copy_bytes(system->exec, system->shifts.data, table, sizeof table);
    port_copy_bytes(system->exec, system->device_box.data, box, sizeof *box);
    system->uploaded_box = *box;
}

void md_system_adopt_box(MdSystem *system, const MdBox *box, int axes) {
    md_box_copy_axes(&system->domain.box, box, axes);
    md_box_copy_axes(&system->uploaded_box, box, axes);
}

void md_system_count_types(MdSystem *system, int64_t counts[MD_MAX_TYPES]) {
    md_atoms_count_types(&system->atoms, system->exec, counts);
    comm_reduce_longs(system->comm, COMM_SUM, counts, MD_MAX_TYPES);
}

MdBox md_system_yardstick(const MdSystem *system) {
    MdBox box = system->domain.box;
    for (int d = 0; d < 3; d++) {
        const double lacking = 1000 * system->units.skin - md_box_length(&box, d);
        if (lacking <= 0 || md_space_is_periodic(&system->domain.space, d)) continue;
        box.lo[d] -= lacking / 2;
        box.hi[d] += lacking / 2;
    }
    return box;
}

Status md_system_report_lost(const MdSystem *system, int64_t id) {
    return RUN_FAILED("step %lld: atom %lld is lost, or has a value that is not finite%s; look for "
                      "overlapping atoms or too long a time step",
                      (long long)system->step, (long long)id,
                      md_system_is_exact(system) ? " or would overflow a reproducible sum" : "");
}
