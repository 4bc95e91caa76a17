#include "md/domain/migrate.h"

#include "base/memory.h"
#include "md/atoms/fields.h"
#include "md/domain/routes.h"
#include "portability/kernel.h"

#include <math.h>
#include <stdlib.h>

/* Flags that kernels raise, in pinned memory. */
enum { MD_MIGRATE_LOST, MD_MIGRATE_STRAY, MD_MIGRATE_FLAGS };

typedef struct {
    MdBox box, own;
    bool running;
    MdPositions x;
    MdImages image;
    PortLongs id;
    PortInts flags;
    PortLongs lost_id;
} MdWrapArgs;

PORT_DECLARE_FOR(md_migrate_wrap, MdWrapArgs);

typedef struct {
    MdWrapArgs atoms;
    MdFieldCopies fields;
    PortInts leaving;
    int first; /* the row of the first to arrive */
} MdMigrateArgs;

PORT_DECLARE_FOR(md_migrate_pack, MdMigrateArgs);
PORT_DECLARE_FOR(md_migrate_unpack, MdMigrateArgs);
/* Raises MD_MIGRATE_STRAY if an atom that arrived is not yet in its subdomain. */
PORT_DECLARE_FOR(md_migrate_find_strays, MdMigrateArgs);

#ifdef PORT_TARGET

/* Records a lost atom and puts it back into the subdomain. Multiples of irrational numbers spread
 * such atoms evenly, so that they do not crowd one cell. */
PORT_KERNEL_INLINE void report_lost(const MdWrapArgs *a, int64_t i) {
    port_atomic_min_long(&PORT_AT(a->lost_id, 0), PORT_AT(a->id, i));
    PORT_AT(a->flags, MD_MIGRATE_LOST) = 1;
    for (int d = 0; d < 3; d++) {
        const double turns = (double)i * sqrt(d == 0 ? 2.0 : d == 1 ? 3.0 : 5.0);
        const double fraction = 0.01 + 0.98 * (turns - floor(turns));
        PORT_AT(a->x, i, d) = (MdPosition)(a->own.lo[d] + fraction * md_box_length(&a->own, d));
    }
}

PORT_FOR(md_migrate_wrap, i, a) {
    const MdBox *box = &a->box;
    for (int d = 0; d < 3; d++) {
        const double x = (double)PORT_AT(a->x, i, d), length = md_box_length(box, d);
        if (x >= box->lo[d] && x < box->hi[d]) continue;
        const double periods = floor((x - box->lo[d]) / length);
        if (a->running ? md_box_has_lost(box, d, x) : !(fabs(periods) < 0x1p30)) {
            report_lost(a, i);
            return;
        }
        /* Rounding can land an atom on the upper face, which is the next image's lower one. */
        const MdPosition wrapped = PORT_AT(a->x, i, d) - (MdPosition)(periods * length);
        const bool above = (double)wrapped >= box->hi[d], below = (double)wrapped < box->lo[d];
        PORT_AT(a->x, i, d) = above || below ? (MdPosition)box->lo[d] : wrapped;
        PORT_AT(a->image, i, d) = (int32_t)(PORT_AT(a->image, i, d) + (int64_t)periods + above);
    }
}

PORT_FOR(md_migrate_pack, item, a) {
    const int atom = PORT_AT(a->leaving, item);
    md_fields_copy(&a->fields, item, atom);
    PORT_AT(a->atoms.id, atom) = 0; /* which marks the row for the next sort to drop */
}

PORT_FOR(md_migrate_unpack, item, a) {
    md_fields_copy(&a->fields, a->first + item, item);
}

PORT_FOR(md_migrate_find_strays, item, a) {
    const MdWrapArgs *atoms = &a->atoms;
    for (int d = 0; d < 3; d++) {
        const double x = (double)PORT_AT(atoms->x, a->first + item, d);
        if (x < atoms->own.lo[d] || x >= atoms->own.hi[d])
            PORT_AT(atoms->flags, MD_MIGRATE_STRAY) = 1;
    }
}

#else

struct MdMigration {
    MdSystem *system;
    MdRoutes routes;
    PortBytes arrivals;
    PortInts flags;
    PortLongs lost_id;
};

static void forget_lost(MdMigration *migration, PortExec *exec) {
    const int64_t none = INT64_MAX;
    port_copy_bytes(exec, migration->lost_id.data, &none, sizeof none);
    port_exec_fence(exec);
    PORT_AT(migration->flags, MD_MIGRATE_LOST) = 0;
}

MdMigration *md_migration_create(MdSystem *system) {
    MdMigration *migration = BASE_NEW(MdMigration, 1);
    migration->system = system;
    md_routes_create(&migration->routes, system);
    PORT_CREATE_IN(system->exec, PORT_SPACE_PINNED, &migration->flags, "migration flags",
                   MD_MIGRATE_FLAGS);
    PORT_CREATE(system->exec, &migration->lost_id, "lost id", 1);
    forget_lost(migration, system->exec);
    return migration;
}

void md_migration_destroy(MdMigration *migration) {
    md_routes_destroy(&migration->routes);
    PORT_DESTROY(&migration->arrivals);
    PORT_DESTROY(&migration->flags);
    PORT_DESTROY(&migration->lost_id);
    free(migration);
}

/* The rule for migration. An atom moves in `direction` (-1, 0 or 1) along an axis if that is the
 * shorter way round the periodic grid to the subdomain that holds it. */
static MdInterval lies_toward(const MdDomain *domain, int axis, int direction, double width) {
    (void)width;
    const int parts = domain->grid[axis], place = domain->place[axis];
    const int first = direction < 0 ? place - (parts - 1) / 2 : place + direction;
    const int last = direction > 0 ? place + parts / 2 : place + direction;
    if (first > last) return (MdInterval){0, 0};
    return (MdInterval){md_domain_cut(domain, axis, (first + parts) % parts),
                        md_domain_cut(domain, axis, (last + parts) % parts + 1)};
}

static MdWrapArgs wrap_args(const MdMigration *migration, bool running) {
    const MdSystem *system = migration->system;
    const MdAtoms *atoms = &system->atoms;
    return (MdWrapArgs){system->domain.box,
                        md_domain_own(&system->domain),
                        running,
                        atoms->x,
                        atoms->image,
                        atoms->id,
                        migration->flags,
                        migration->lost_id};
}

/* Sends the routed atoms one subdomain on, and appends those that arrive. */
static void exchange_atoms(MdMigration *migration) {
    MdSystem *system = migration->system;
    PortExec *exec = system->exec;
    MdAtoms *atoms = &system->atoms;
    const MdRoutes *routes = &migration->routes;
    const size_t item_bytes = md_fields_item_bytes(atoms);
    md_atoms_reserve(atoms, exec, atoms->count + routes->received, 0);
    PORT_RESERVE(exec, &migration->arrivals, "arriving atoms",
                 routes->received * (int64_t)item_bytes);

    void *message = comm_exchange_buffer(routes->exchange, COMM_FORWARD, item_bytes);
    MdMigrateArgs args = {wrap_args(migration, false), md_fields_to_message(atoms, message),
                          routes->item_atom, atoms->count};
    md_migrate_pack(exec, routes->sent, &args);
    comm_exchange_start(routes->exchange, migration->arrivals.data);
    comm_exchange_finish(routes->exchange);
    args.fields = md_fields_from_message(atoms, migration->arrivals.data);
    md_migrate_unpack(exec, routes->received, &args);
    md_migrate_find_strays(exec, routes->received, &args);
    atoms->count += (int)routes->received;
}

static bool any_rank_has_strays(MdMigration *migration) {
    MdSystem *system = migration->system;
    port_exec_fence(system->exec);
    int64_t strays = PORT_AT(migration->flags, MD_MIGRATE_STRAY);
    PORT_AT(migration->flags, MD_MIGRATE_STRAY) = 0;
    comm_reduce_longs(system->comm, COMM_MAX, &strays, 1);
    return strays;
}

int md_migrate(MdMigration *migration, bool running) {
    MdSystem *system = migration->system;
    const MdWrapArgs args = wrap_args(migration, running);
    md_migrate_wrap(system->exec, system->atoms.count, &args);
    if (comm_size(system->comm) == 1) return 0;

    port_timer_switch(system->timer, MD_PHASE_COMM);
    MdRoutes *routes = &migration->routes;
    const int *grid = system->domain.grid;
    const int depth[3] = {grid[0] > 1, grid[1] > 1, grid[2] > 1};
    int departed = 0, settled = 0;
    do { /* Each round takes an atom one subdomain further, so one round is nearly always enough. */
        md_routes_select(routes, system, depth, lies_toward, 0, settled,
                         system->atoms.count - settled);
        settled = system->atoms.count;
        departed += (int)routes->sent;
        exchange_atoms(migration);
    } while (any_rank_has_strays(migration));
    return departed;
}

int64_t md_migration_lost_id(MdMigration *migration) {
    MdSystem *system = migration->system;
    int64_t id = INT64_MAX;
    port_exec_fence(system->exec);
    if (PORT_AT(migration->flags, MD_MIGRATE_LOST)) {
        port_copy_bytes(system->exec, &id, migration->lost_id.data, sizeof id);
        forget_lost(migration, system->exec);
    }
    return id;
}

#endif
