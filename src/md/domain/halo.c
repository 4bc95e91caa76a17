#include "md/domain/halo.h"

#include "base/memory.h"
#include "md/domain/routes.h"
#include "md/domain/ties.h"
#include "portability/kernel.h"

#include <stdlib.h>

typedef struct {
    PortIntsLean item_atom, item_route;
    MdPeriodsLean period;
    const MdPosition *length; /* the box's three lengths, and 0 for the type column */
    MdPositionsLean x;
    MdPosition *message;
    int64_t items;
} MdHaloPositionArgs;

/* On a CPU, an index packs this many items. A small halo then has too few indices to wake the other
 * threads, and is packed in the cache from which MPI will copy it. On a GPU, an index packs one
 * number, so that a warp writes whole lines, as pinned memory needs. */
enum { MD_PACK_BATCH = 8 };

PORT_DECLARE_FOR(md_halo_pack_positions, MdHaloPositionArgs);

typedef struct {
    PortInts item_atom;
    PortDoubles values;
    double *message;
} MdHaloValueArgs;

PORT_DECLARE_FOR(md_halo_pack_values, MdHaloValueArgs);

typedef struct {
    PortInts item_atom;
    MdForces f;
    int64_t first; /* ghost to pack, or item to add */
    MdForce *message;
} MdHaloForceArgs;

PORT_DECLARE_FOR(md_halo_pack_forces, MdHaloForceArgs);
/* For the items of one route, whose atoms are distinct. */
PORT_DECLARE_FOR(md_halo_add_forces, MdHaloForceArgs);

typedef struct {
    PortIntsLean item_atom;
    MdWholeColumnsLean values;
    int first_ghost, columns;
    int64_t *message;
} MdHaloIntegerArgs;

PORT_DECLARE_FOR(md_halo_pack_integers, MdHaloIntegerArgs);
PORT_DECLARE_FOR(md_halo_add_integers, MdHaloIntegerArgs);

#ifdef PORT_TARGET

/* The type is treated like a coordinate, so that a CPU packs an item as one vector. */
PORT_KERNEL_INLINE MdPosition ghost_of(const MdHaloPositionArgs *a, int64_t item, int64_t c) {
    const double period = PORT_AT(a->period, PORT_AT(a->item_route, item), c);
    return PORT_AT(a->x, PORT_AT(a->item_atom, item), c) -
           (MdPosition)(period * (double)a->length[c]);
}

PORT_FOR(md_halo_pack_positions, index, a) {
#if PORT_WIDE_TEAMS
    a->message[index] = ghost_of(a, index / 4, index % 4);
#else
    enum { AHEAD = 56 }; /* both the atoms and the buffer may be in other cores' caches */
    const int64_t end = port_least(MD_PACK_BATCH * (index + 1), a->items);
    for (int64_t item = MD_PACK_BATCH * index; item < end; item++) {
        if (item + AHEAD < a->items)
            port_prefetch(PORT_ADDRESS(a->x, PORT_AT(a->item_atom, item + AHEAD), 0));
        port_prefetch_to_write(&a->message[4 * (item + AHEAD)]);
        MdPosition ghost[4];
        PORT_UNROLL
        for (int c = 0; c < 4; c++) ghost[c] = ghost_of(a, item, c);
        PORT_UNROLL
        for (int c = 0; c < 4; c++) a->message[4 * item + c] = ghost[c];
    }
#endif
}

PORT_FOR(md_halo_pack_values, item, a) {
    a->message[item] = PORT_AT(a->values, PORT_AT(a->item_atom, item));
}

PORT_FOR(md_halo_pack_forces, ghost, a) {
    for (int d = 0; d < 3; d++) a->message[3 * ghost + d] = PORT_AT(a->f, a->first + ghost, d);
}

PORT_FOR(md_halo_add_forces, k, a) {
    const int64_t item = a->first + k;
    for (int d = 0; d < 3; d++)
        PORT_AT(a->f, PORT_AT(a->item_atom, item), d) += a->message[3 * item + d];
}

PORT_FOR(md_halo_pack_integers, ghost, a) {
    for (int c = 0; c < a->columns; c++) {
        a->message[a->columns * ghost + c] = PORT_AT(a->values, a->first_ghost + ghost, c);
        PORT_AT(a->values, a->first_ghost + ghost, c) = 0;
    }
}

PORT_FOR(md_halo_add_integers, item, a) {
    for (int c = 0; c < a->columns; c++) {
        const int64_t value = a->message[a->columns * item + c];
        if (value) port_atomic_add_long(&PORT_AT(a->values, PORT_AT(a->item_atom, item), c), value);
    }
}

#else

enum { MAX_ROUTES = 100000 };

struct MdHalo {
    MdSystem *system;
    MdPhase phase;
    MdRoutes routes;
    bool active;    /* some axis has ghosts */
    bool under_way; /* an update has started and not finished */
    MdHaloOverlap overlap;
    PortView updated; /* the positions or the values */
    PortBytes returned_forces;
};

MdHalo *md_halo_create(MdSystem *system, MdPhase phase) {
    MdHalo *halo = BASE_NEW(MdHalo, 1);
    *halo = (MdHalo){system, .phase = phase};
    md_routes_create(&halo->routes, system);
    return halo;
}

void md_halo_destroy(MdHalo *halo) {
    md_routes_destroy(&halo->routes);
    PORT_DESTROY(&halo->returned_forces);
    free(halo);
}

/* The width, plus a margin so that neither a broken tie nor the rounding of a shifted position
 * loses a neighbor. */
static double padded(const MdSystem *system, int axis, double width) {
    const MdBox *box = &system->domain.box;
    const double rounding = sizeof(MdPosition) < sizeof(double) ? 1e-6 : 1e-14;
    return width + 2 * md_tie_width(system, axis) +
           rounding * (fabs(box->lo[axis]) + fabs(box->hi[axis]) + width);
}

/* A halo that is wider than the box holds several images of every atom. Before any are made, this
 * checks the number of routes, and a lower bound on the ghosts of any subdomain. */
static Status check_limits(const MdSystem *system, double width, const double widths[3]) {
    const MdDomain *domain = &system->domain;
    double rows = (double)system->atoms.total;
    for (int d = 0; d < 3; d++) {
        if (widths[d] == MD_NO_IMAGES) continue;
        const double images = domain->thinnest[d] + 2 * width / md_box_length(&domain->box, d);
        rows *= md_space_is_periodic(&domain->space, d) ? floor(images)
                                                        : width > md_box_length(&domain->box, d);
    }
    if (rows > MD_MAX_RANK_ATOMS)
        return BAD_INPUT("a search for neighbors within %g would put at least %.15g atoms and "
                         "ghosts on one rank, and the limit is %d",
                         width, rows, MD_MAX_RANK_ATOMS);
    const double routes = md_nearby_estimate_count(domain, widths);
    if (routes <= MAX_ROUTES) return STATUS_OK;
    return BAD_INPUT("a search for neighbors within %g reaches into %.3g subdomains and periodic "
                     "images, and the limit is %d",
                     width, routes, MAX_ROUTES);
}

Status md_halo_select(MdHalo *halo, double width, const bool wraps[3], int *ghosts) {
    MdSystem *system = halo->system;
    *ghosts = 0;
    halo->overlap = MD_HALO_AT_ONCE;
    halo->active = false;
    double widths[3];
    for (int d = 0; d < 3; d++) {
        const bool has_ghosts = md_domain_has_ghosts(&system->domain, wraps, d);
        widths[d] = has_ghosts ? padded(system, d, width) : MD_NO_IMAGES;
        halo->active |= has_ghosts;
    }
    if (!halo->active) return STATUS_OK;

    TRY(check_limits(system, width, widths));
    port_timer_switch(system->timer, MD_PHASE_COMM);
    md_system_upload_box(system);
    md_routes_select(&halo->routes, system, md_nearby_subdomains(&system->domain, widths, true),
                     system->atoms.x);
    md_atoms_check_rows(system->atoms.count + halo->routes.received);
    *ghosts = (int)halo->routes.received;
    return STATUS_OK;
}

void md_halo_set_overlap(MdHalo *halo, MdHaloOverlap overlap) {
    halo->overlap = overlap;
}

bool md_halo_is_errand(const MdHalo *halo) {
    return halo->overlap == MD_HALO_AS_ERRAND;
}

static int64_t indices_to_pack(const MdHalo *halo) {
    const int64_t items = halo->routes.sent;
    return halo->system->exec->wide_teams ? 4 * items : port_divide_up(items, MD_PACK_BATCH);
}

bool md_halo_packs_alone(const MdHalo *halo) {
    return !port_exec_wakes_threads(halo->system->exec, indices_to_pack(halo));
}

static void send_packed(MdHalo *halo, void *destination) {
    const bool leaves_in_flight = halo->overlap == MD_HALO_IN_FLIGHT;
    (leaves_in_flight ? comm_exchange_start : comm_exchange_move)(halo->routes.exchange,
                                                                  destination);
}

static void send_positions(void *context) {
    MdHalo *halo = context;
    MdSystem *system = halo->system;
    const MdRoutes *routes = &halo->routes;
    const MdPositions x = {halo->updated};
    const MdHaloPositionArgs args = {
        routes->item_atom.lean,
        routes->item_route.lean,
        routes->period.lean,
        PORT_ADDRESS(system->shifts, MD_SHIFTS - 1, 0), /* one box length along each axis */
        x.lean,
        comm_exchange_buffer(routes->exchange, COMM_FORWARD, 4 * sizeof(MdPosition)),
        routes->sent};
    md_halo_pack_positions(system->exec, indices_to_pack(halo), &args);
    send_packed(halo, PORT_ADDRESS(x, system->atoms.count, 0));
}

static void send_values(void *context) {
    MdHalo *halo = context;
    const MdRoutes *routes = &halo->routes;
    const MdHaloValueArgs args = {
        routes->item_atom,
        {halo->updated},
        comm_exchange_buffer(routes->exchange, COMM_FORWARD, sizeof(double))};
    md_halo_pack_values(halo->system->exec, routes->sent, &args);
    send_packed(halo, args.values.data + halo->system->atoms.count);
}

static void start_update(MdHalo *halo, PortView updated, CommRound *send) {
    MdSystem *system = halo->system;
    if (!halo->active) return;
    md_halo_finish(halo);
    md_system_sync(system);
    port_timer_switch(system->timer, MD_PHASE_COMM);
    halo->updated = updated;
    halo->under_way = halo->overlap != MD_HALO_AT_ONCE;
    if (md_halo_is_errand(halo))
        comm_exchange_postpone(halo->routes.exchange, send, halo);
    else
        send(halo);
    port_timer_switch(system->timer, halo->phase);
    /* Whoever times the update and the kernels apart needs them done one after the other. */
    if (system->timer_syncs || (md_halo_is_errand(halo) && system->exec->is_observed))
        md_halo_finish(halo);
}

void md_halo_start(MdHalo *halo, MdPositions x) {
    start_update(halo, x.any, send_positions);
}

void md_halo_start_values(MdHalo *halo, PortDoubles values) {
    start_update(halo, values.any, send_values);
}

bool md_halo_is_in_flight(const MdHalo *halo) {
    return comm_exchange_is_in_flight(halo->routes.exchange);
}

void md_halo_finish(MdHalo *halo) {
    if (!halo->under_way) return;
    port_timer_switch(halo->system->timer, MD_PHASE_COMM);
    comm_exchange_finish(halo->routes.exchange);
    halo->under_way = false;
    port_timer_switch(halo->system->timer, halo->phase);
}

/* Returns the buffer that a kernel is to pack with an item for each ghost. */
static void *begin_return(MdHalo *halo, size_t item_bytes) {
    MdSystem *system = halo->system;
    md_system_sync(system);
    port_timer_switch(system->timer, MD_PHASE_COMM);
    PORT_RESERVE(system->exec, &halo->returned_forces, "returned forces",
                 halo->routes.sent * (int64_t)item_bytes);
    return comm_exchange_buffer(halo->routes.exchange, COMM_REVERSE, item_bytes);
}

/* Returns the items of the atoms that this rank has sent out as ghosts. */
static void *send_return(MdHalo *halo) {
    comm_exchange_move(halo->routes.exchange, halo->returned_forces.data);
    return halo->returned_forces.data;
}

void md_halo_return_integers(MdHalo *halo, MdWholeColumns values, int columns) {
    MdSystem *system = halo->system;
    if (!halo->active) return;
    MdHaloIntegerArgs args = {halo->routes.item_atom.lean, values.lean, system->atoms.count,
                              columns, begin_return(halo, (size_t)columns * sizeof(int64_t))};
    md_halo_pack_integers(system->exec, system->atoms.ghosts, &args);
    args.message = send_return(halo);
    md_halo_add_integers(system->exec, halo->routes.sent, &args);
    port_timer_switch(system->timer, halo->phase);
}

void md_halo_return_forces(MdHalo *halo) {
    MdSystem *system = halo->system;
    const MdRoutes *routes = &halo->routes;
    if (!halo->active) return;
    MdHaloForceArgs args = {routes->item_atom, system->atoms.f, system->atoms.count,
                            begin_return(halo, 3 * sizeof(MdForce))};
    md_halo_pack_forces(system->exec, system->atoms.ghosts, &args);
    args.message = send_return(halo);
    for (int route = 0; route < routes->list.count; route++) {
        args.first = PORT_AT(routes->first_item, route);
        md_halo_add_forces(system->exec, PORT_AT(routes->first_item, route + 1) - args.first,
                           &args);
    }
    port_timer_switch(system->timer, halo->phase);
}

#endif
