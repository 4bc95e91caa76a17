#include "md/domain/migrate.h"

#include "base/memory.h"
#include "md/atoms/fields.h"
#include "md/domain/routes.h"
#include "md/domain/ties.h"
#include "portability/kernel.h"

#include <math.h>
#include <stdlib.h>

/* Flags that kernels raise, in pinned memory. */
enum { MD_MIGRATE_LOST, MD_MIGRATE_FAR, MD_MIGRATE_FLAGS };

typedef struct {
    MdBox box, own, yardstick;
    MdSpace space;
    MdBox near; /* what the routes to the nearby subdomains cover */
    bool running;
    MdPositionsLean x;
    MdImagesLean image;
    PortLongsLean id;
    PortIntsLean flags;
    PortLongsLean lost_id;
    MdVelocitiesLean v;
    MdFlow flow;
    MdMembers flowing;
} MdWrapArgs;

PORT_DECLARE_FOR(md_migrate_wrap, MdWrapArgs);

typedef struct {
    MdPositionsLean x;
    PortLongsLean id;
    MdFieldCopies fields;
    PortIntsLean leaving;
    int first; /* the row of the first to arrive */
} MdMigrateArgs;

PORT_DECLARE_FOR(md_migrate_pack, MdMigrateArgs);
PORT_DECLARE_FOR(md_migrate_unpack, MdMigrateArgs);

typedef struct {
    MdPositionsLean x, tie_broken;
    PortLongsLean id;
    int axis;
    double width;
} MdTieArgs;

PORT_DECLARE_FOR(md_migrate_break_ties, MdTieArgs);

#ifdef PORT_TARGET

/* Records a lost atom and puts it back into the subdomain. Multiples of irrational numbers spread
 * such atoms evenly, so that they do not crowd one cell. */
PORT_KERNEL_INLINE void report_lost(const MdWrapArgs *a, int64_t i) {
    port_atomic_min_long(&PORT_AT(a->lost_id, 0), PORT_AT(a->id, i));
    PORT_AT(a->flags, MD_MIGRATE_LOST) = PORT_AT(a->flags, MD_MIGRATE_FAR) = 1;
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
        if (x >= a->own.lo[d] && x < a->own.hi[d]) continue;
        if (isnan(x) && PORT_AT(a->id, i) == 0) return; /* it has departed */
        if (x < a->near.lo[d] || x >= a->near.hi[d]) PORT_AT(a->flags, MD_MIGRATE_FAR) = 1;
        if (x >= box->lo[d] && x < box->hi[d]) continue;
        if (!md_space_wraps(&a->space, d) && fabs(x) < HUGE_VAL) continue; /* see faces.h */
        const double periods = floor((x - box->lo[d]) / length);
        if (a->running ? md_box_has_lost(&a->yardstick, d, x) : !(fabs(periods) < 0x1p30)) {
            report_lost(a, i);
            return;
        }
        /* Rounding can land an atom on the upper face, which is the next image's lower one. */
        const MdPosition wrapped = PORT_AT(a->x, i, d) - (MdPosition)(periods * length);
        const bool above = (double)wrapped >= box->hi[d], below = (double)wrapped < box->lo[d];
        PORT_AT(a->x, i, d) = above || below ? (MdPosition)box->lo[d] : wrapped;
        if (above) PORT_AT(a->flags, MD_MIGRATE_FAR) = 1; /* its route ends at the other face */
        PORT_AT(a->image, i, d) = (int32_t)(PORT_AT(a->image, i, d) + (int64_t)periods + above);
        if (a->flow.rate[d] != 0 && md_is_member(&a->flowing, i))
            PORT_AT(a->v, i, d) -= (MdVelocity)((periods + above) * a->flow.rate[d]);
    }
}

PORT_FOR(md_migrate_pack, item, a) {
    const int atom = PORT_AT(a->leaving, item);
    md_fields_copy(&a->fields, item, atom);
    md_atom_depart(a->x, a->id, atom);
}

PORT_FOR(md_migrate_unpack, item, a) {
    md_fields_copy(&a->fields, a->first + item, item);
}

PORT_FOR(md_migrate_break_ties, i, a) {
    PORT_AT(a->tie_broken, i, a->axis) =
        md_tie_break(PORT_AT(a->x, i, a->axis), PORT_AT(a->id, i), a->axis, a->width);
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

/* Sends the routed atoms on their way, and appends those that arrive. */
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
    MdMigrateArgs args = {atoms->x.lean, atoms->id.lean, md_fields_to_message(atoms, message),
                          routes->item_atom.lean, atoms->count};
    md_migrate_pack(exec, routes->sent, &args);
    comm_exchange_move(routes->exchange, migration->arrivals.data);
    args.fields = md_fields_from_message(atoms, migration->arrivals.data);
    md_migrate_unpack(exec, routes->received, &args);
    atoms->count += (int)routes->received;
    atoms->departed += (int)routes->sent;
}

/* One reduction finds the load, and whether any rank has an atom that must go further. */
static MdLoad measure_load(MdMigration *migration, bool *any_far) {
    MdSystem *system = migration->system;
    const double count = system->atoms.count - system->atoms.departed;
    const double due = md_domain_own_share(&system->domain) * (double)system->atoms.total;
    port_exec_fence(system->exec);
    double most[] = {count, due > 0 ? count / due : 1, PORT_AT(migration->flags, MD_MIGRATE_FAR)};
    PORT_AT(migration->flags, MD_MIGRATE_FAR) = 0;
    comm_reduce_doubles(system->comm, COMM_MAX, most, BASE_LENGTH(most));
    *any_far = most[2] > 0;
    return (MdLoad){most[0], most[1]};
}

/* The routes across the cut that divides a part. Each rank sends all that lies on the other side to
 * one partner there. The ranks of the smaller half each get atoms from several. */
static MdRouteList routes_across(const MdDomain *domain, const MdCut *cut, MdPart own,
                                 MdPart other) {
    MdBox beyond = md_box_everywhere();
    (other.first > own.first ? beyond.lo : beyond.hi)[cut->axis] =
        md_domain_coordinate(domain, cut->axis, cut->at);
    /* Only the first route takes atoms. The others are empty, and let their ranks send to us. */
    MdRouteList list = {0};
    const int place = domain->rank - own.first;
    for (int k = place % other.ranks; k < other.ranks; k += own.ranks)
        md_route_list_add(
            &list, (MdRoute){list.count ? (MdBox){.lo = {0}} : beyond, .rank = other.first + k});
    return list;
}

/* The positions along one axis as the search for the cuts saw them, in their spare buffer. */
static MdPositions break_ties(MdSystem *system, int axis) {
    MdAtoms *atoms = &system->atoms;
    const MdPositions spare = {md_field_spare(&atoms->fields[MD_FIELD_X], system->exec)};
    const MdTieArgs args = {atoms->x.lean, spare.lean, atoms->id.lean, axis,
                            md_tie_width(system, axis)};
    md_migrate_break_ties(system->exec, atoms->count, &args);
    return spare;
}

MdPart md_migrate_across(MdMigration *migration, const MdCut *cuts, MdPart part) {
    MdSystem *system = migration->system;
    MdRouteList list = {0};
    MdPositions x = system->atoms.x;
    port_timer_switch(system->timer, MD_PHASE_COMM);
    if (part.ranks > 1) {
        const MdCut *cut = &cuts[part.cut];
        const bool upper = system->domain.rank >= part.first + cut->below;
        const MdPart other = md_part_half(part, cuts, !upper);
        part = md_part_half(part, cuts, upper);
        list = routes_across(&system->domain, cut, part, other);
        x = break_ties(system, cut->axis);
    }
    md_routes_select(&migration->routes, system, list, x);
    exchange_atoms(migration);
    return part;
}

/* The atoms go down the tree of cuts, one level in each round. So a rank has only a few peers,
 * however far its atoms have to go. */
void md_migrate_far(MdMigration *migration) {
    const MdDomain *domain = &migration->system->domain;
    MdPart part = md_part_whole(domain->ranks);
    for (int level = 0; level < domain->depth; level++)
        part = md_migrate_across(migration, domain->cuts, part);
}

MdLoad md_migration_load(MdMigration *migration) {
    return measure_load(migration, &(bool){false});
}

/* An atom that a broken tie gave to this rank lies just below its subdomain, and is to stay. So the
 * regions' faces give way there. */
static void keep_ties(const MdSystem *system, MdRouteList *list) {
    const MdBox own = md_domain_own(&system->domain);
    for (int d = 0; d < 3; d++) {
        const double lowered = own.lo[d] - md_tie_width(system, d);
        for (int r = 0; r < list->count && system->domain.own.lo[d] > 0; r++) {
            MdBox *region = &list->route[r].region;
            if (region->lo[d] <= own.lo[d]) region->lo[d] = fmin(region->lo[d], lowered);
            if (region->hi[d] <= own.lo[d]) region->hi[d] = fmin(region->hi[d], lowered);
        }
    }
}

/* Routes the atoms to the nearby subdomains, before they are wrapped. Returns what those cover. */
static MdBox route_nearby(MdMigration *migration, double width) {
    MdSystem *system = migration->system;
    const MdDomain *domain = &system->domain;
    MdBox near = md_domain_territory(domain, &domain->own);
    double widths[3];
    for (int d = 0; d < 3; d++) {
        const bool sends = md_domain_is_cut(domain, d) ||
                           (comm_has_loopback(system->comm) && md_domain_has_beyond(domain, d));
        widths[d] = sends ? fmin(width, md_box_length(&domain->box, d) / 2) : MD_NO_IMAGES;
        const double margin = sends ? 0.99 * widths[d] : HUGE_VAL;
        near.lo[d] -= margin;
        near.hi[d] += margin;
    }
    port_timer_switch(system->timer, MD_PHASE_COMM);
    MdRouteList list = md_nearby_subdomains(domain, widths, false);
    keep_ties(system, &list);
    md_routes_select(&migration->routes, system, list, system->atoms.x);
    return near;
}

MdLoad md_migrate(MdMigration *migration, double width, bool running) {
    MdSystem *system = migration->system;
    const MdAtoms *atoms = &system->atoms;
    const MdBox box = system->domain.box;
    const bool has_peers = comm_has_peers(system->comm);
    const MdWrapArgs args = {box,
                             md_domain_own(&system->domain),
                             md_system_yardstick(system),
                             system->domain.space,
                             has_peers ? route_nearby(migration, width) : md_box_everywhere(),
                             running,
                             atoms->x.lean,
                             atoms->image.lean,
                             atoms->id.lean,
                             migration->flags.lean,
                             migration->lost_id.lean,
                             atoms->v.lean,
                             system->flow,
                             md_members_of(atoms, system->flow.group)};
    md_migrate_wrap(system->exec, atoms->count, &args);
    if (!has_peers) return (MdLoad){atoms->count - atoms->departed, 1};

    exchange_atoms(migration);
    bool any_far = false;
    const MdLoad load = measure_load(migration, &any_far);
    if (!any_far) return load;
    md_migrate_far(migration);
    return md_migration_load(migration);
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
