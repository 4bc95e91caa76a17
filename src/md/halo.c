#include "md/halo.h"

#include "base/memory.h"
#include "md/halo_kernels.h"
#include "md/system.h"

#include <stdlib.h>

enum { MAX_ROUTES = 100000 };

struct MdHalo {
    MdRoutes routes;
    bool active;    /* some axis has ghosts */
    bool under_way; /* an update has started and not finished */
    PortBytes returned_forces;
};

MdHalo *md_halo_create(MdSystem *system) {
    MdHalo *halo = BASE_NEW(MdHalo, 1);
    md_routes_create(&halo->routes, system);
    return halo;
}

void md_halo_destroy(MdHalo *halo) {
    md_routes_destroy(&halo->routes);
    PORT_DESTROY(&halo->returned_forces);
    free(halo);
}

/* The reach, and enough more that no rounding of a shifted position loses a neighbor. */
static double halo_width(const MdSystem *system, int axis) {
    const MdBox *box = &system->domain.box;
    const double reach = system->neighbor.reach;
    const double rounding = sizeof(MdPosition) < sizeof(double) ? 1e-6 : 1e-14;
    return reach + rounding * (fabs(box->lo[axis]) + fabs(box->hi[axis]) + reach);
}

static MdInterval within_reach(const MdSystem *system, int axis, int offset) {
    const int place = system->domain.place[axis] + offset;
    const double width = halo_width(system, axis);
    return (MdInterval){md_domain_cut(&system->domain, axis, place) - width,
                        md_domain_cut(&system->domain, axis, place + 1) + width};
}

/* How many of the thinnest subdomains a halo spans. */
static double halo_depth(const MdSystem *system, int axis) {
    const MdDomain *domain = &system->domain;
    if (system->neighbor.wraps[axis]) return 0;
    double thinnest = 1;
    for (int k = 0; k < domain->grid[axis]; k++)
        thinnest = fmin(thinnest, domain->cuts[axis][k + 1] - domain->cuts[axis][k]);
    return ceil(halo_width(system, axis) / (thinnest * md_box_length(&domain->box, axis)));
}

Status md_halo_rebuild(MdSystem *system) {
    MdHalo *halo = system->halo;
    halo->active = !md_neighbor_wraps_all(&system->neighbor);
    if (!halo->active) return STATUS_OK;

    const double x = halo_depth(system, 0), y = halo_depth(system, 1), z = halo_depth(system, 2);
    const double routes = (2 * x + 1) * (2 * y + 1) * (2 * z + 1) - 1;
    if (!(routes <= MAX_ROUTES))
        return base_fail(STATUS_BAD_INPUT,
                         "the cutoff plus the skin, %g, reaches into %.3g subdomains "
                         "and periodic images, and the limit is %d",
                         system->neighbor.reach, routes, MAX_ROUTES);

    port_timer_switch(system->timer, MD_PHASE_COMM);
    MdAtoms *atoms = &system->atoms;
    const int depth[3] = {(int)x, (int)y, (int)z};
    md_routes_select(&halo->routes, system, depth, within_reach, 0, atoms->count);
    md_atoms_reserve(atoms, system->exec, atoms->count, halo->routes.received);
    atoms->ghosts = (int)halo->routes.received;
    md_halo_start(system);
    md_halo_finish(system);
    return STATUS_OK;
}

static void begin_update(MdSystem *system) {
    port_timer_switch(system->timer, MD_PHASE_COMM);
    system->halo->under_way = true;
}

void md_halo_start(MdSystem *system) {
    if (!system->halo->active) return;
    begin_update(system);
    const MdRoutes *routes = &system->halo->routes;
    const MdBox *box = &system->domain.box;
    const MdHaloPositionArgs args = {
        routes->item_atom.lean,
        routes->item_route.lean,
        routes->period.lean,
        {md_box_length(box, 0), md_box_length(box, 1), md_box_length(box, 2), 0},
        system->atoms.x.lean,
        comm_exchange_buffer(routes->exchange, COMM_FORWARD, 4 * sizeof(MdPosition))};
    md_halo_pack_positions(system->exec, routes->sent, &args);
    comm_exchange_start(routes->exchange, PORT_ADDRESS(system->atoms.x, system->atoms.count, 0));
    port_timer_switch(system->timer, MD_PHASE_FORCE);
}

void md_halo_start_values(MdSystem *system, PortDoubles values) {
    if (!system->halo->active) return;
    begin_update(system);
    const MdRoutes *routes = &system->halo->routes;
    const MdHaloValueArgs args = {
        routes->item_atom, values,
        comm_exchange_buffer(routes->exchange, COMM_FORWARD, sizeof(double))};
    md_halo_pack_values(system->exec, routes->sent, &args);
    comm_exchange_start(routes->exchange, values.data + system->atoms.count);
    port_timer_switch(system->timer, MD_PHASE_FORCE);
}

bool md_halo_is_in_flight(const MdSystem *system) {
    return comm_exchange_is_in_flight(system->halo->routes.exchange);
}

void md_halo_finish(MdSystem *system) {
    if (!system->halo->under_way) return;
    port_timer_switch(system->timer, MD_PHASE_COMM);
    comm_exchange_finish(system->halo->routes.exchange);
    system->halo->under_way = false;
    port_timer_switch(system->timer, MD_PHASE_FORCE);
}

void md_halo_return_forces(MdSystem *system) {
    MdHalo *halo = system->halo;
    const MdRoutes *routes = &halo->routes;
    const size_t item_bytes = 3 * sizeof(MdForce);
    if (!halo->active) return;
    port_timer_switch(system->timer, MD_PHASE_COMM);
    PORT_RESERVE(system->exec, &halo->returned_forces, "returned forces",
                 routes->sent * (int64_t)item_bytes);
    MdHaloForceArgs args = {routes->item_atom, system->atoms.f, system->atoms.count,
                            comm_exchange_buffer(routes->exchange, COMM_REVERSE, item_bytes)};
    md_halo_pack_forces(system->exec, system->atoms.ghosts, &args);
    comm_exchange_start(routes->exchange, halo->returned_forces.data);
    comm_exchange_finish(routes->exchange);

    args.message = halo->returned_forces.any.data;
    for (int route = 0; route < routes->count; route++) {
        args.first = PORT_AT(routes->first_item, route);
        md_halo_add_forces(system->exec, PORT_AT(routes->first_item, route + 1) - args.first,
                           &args);
    }
    port_timer_switch(system->timer, MD_PHASE_FORCE);
}
