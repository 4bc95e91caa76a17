/* Replaces the box, or values of the atoms. */
#include "api/values.h"

#include "api/loans.h"
#include "driver/run.h"
#include "formats/text/text.h"
#include "md/setup/distribute.h"
#include "md/setup/reshape.h"
#include "md/step/run.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* The values of all atoms, and the row in them of each atom of this rank. */
typedef struct {
    const double *values;
    const int64_t *places;
} Given;

static double given_at(Given given, int atom, int axis) {
    return given.values[3 * given.places[atom] + axis];
}

static PortView fetch(PortExec *exec, PortView view) {
    const PortView mirror = port_view_mirror(exec, view);
    port_view_deep_copy(exec, mirror, view);
    return mirror;
}

static void put_back(PortExec *exec, PortView view, PortView *mirror) {
    port_view_deep_copy(exec, view, *mirror);
    port_view_destroy(mirror);
}

/* How many box lengths lie between x and the image of it that is nearest to `old`. */
static double periods_between(const MdDomain *domain, int axis, double x, double old) {
    const double length = md_box_length(&domain->box, axis);
    return md_space_wraps(&domain->space, axis) ? rint((x - old) / length) : 0;
}

/* Whether every atom's way to its new place is shorter than the skin along each axis. */
static bool is_small_move(const minimd *job, MdPositions x, Given given) {
    const MdSystem *system = job->session->system;
    int64_t is_small = true;
    for (int d = 0; d < 3; d++)
        for (int i = 0; i < system->atoms.count; i++) {
            const double to = given_at(given, i, d), old = (double)PORT_AT(x, i, d);
            const double way = to - old -
                               md_box_length(&system->domain.box, d) *
                                   periods_between(&system->domain, d, to, old);
            is_small &= fabs(way) < job->session->simulation->neighbor->skin;
        }
    comm_reduce_longs(system->comm, COMM_MIN, &is_small, 1);
    return is_small;
}

/* Each unwrapped atom takes the shortest way to its new place. After a small move the atoms stay in
 * their rows and periodic images, so that the lists may still serve. */
static Status set_positions(minimd *job, Given given) {
    MdSystem *system = job->session->system;
    MdPositions x = {fetch(system->exec, system->atoms.x.any)};
    job->has_lists = job->has_lists && is_small_move(job, x, given);
    MdImages image = {job->has_lists ? (PortView){0}
                                     : fetch(system->exec, system->atoms.image.any)};
    for (int d = 0; d < 3; d++)
        for (int i = 0; i < system->atoms.count; i++) {
            double to = given_at(given, i, d);
            const double periods =
                periods_between(&system->domain, d, to, (double)PORT_AT(x, i, d));
            if (job->has_lists)
                to -= periods * md_box_length(&system->domain.box, d);
            else
                PORT_AT(image, i, d) -= (int32_t)periods;
            PORT_AT(x, i, d) = (MdPosition)to;
        }
    put_back(system->exec, system->atoms.x.any, &x.any);
    system->tallied = MD_TALLY_NONE;
    if (job->has_lists) return STATUS_OK;
    put_back(system->exec, system->atoms.image.any, &image.any);
    return md_distribute_shrink_wrapped(system);
}

static Status set_velocities(minimd *job, Given given) {
    MdSystem *system = job->session->system;
    MdVelocities v = {fetch(system->exec, system->atoms.v.any)};
    for (int d = 0; d < 3; d++)
        for (int i = 0; i < system->atoms.count; i++)
            PORT_AT(v, i, d) = (MdVelocity)given_at(given, i, d);
    put_back(system->exec, system->atoms.v.any, &v.any);
    return STATUS_OK;
}

static Status set_forces(minimd *job, Given given) {
    MdSystem *system = job->session->system;
    MdForces f = {fetch(system->exec, system->atoms.f.any)};
    for (int d = 0; d < 3; d++)
        for (int i = 0; i < system->atoms.count; i++)
            PORT_AT(f, i, d) = (MdForce)given_at(given, i, d);
    put_back(system->exec, system->atoms.f.any, &f.any);
    return STATUS_OK;
}

static Status set_types(minimd *job, Given given) {
    MdSystem *system = job->session->system;
    MdPositions x = {fetch(system->exec, system->atoms.x.any)};
    for (int i = 0; i < system->atoms.count; i++)
        PORT_AT(x, i, MD_TYPE_COLUMN) = (MdPosition)(given.values[given.places[i]] - 1);
    put_back(system->exec, system->atoms.x.any, &x.any);
    system->tallied = MD_TALLY_NONE;
    job->has_lists = false;
    return STATUS_OK;
}

/* As change_box does without `remap`. */
static Status set_box(minimd *job, const double *bounds) {
    MdSystem *system = job->session->system;
    TRY(md_distribute_atoms(system));
    job->has_lists = false;
    for (int d = 0; d < 3; d++, bounds += 2)
        TRY(md_reshape_axis(system, d, bounds[0], bounds[1], (const bool[3]){false}));
    return md_distribute_shrink_wrapped(system);
}

enum { POSITIONS, VELOCITIES, FORCES, TYPES, BOX, KINDS };
static const char *const names[KINDS + 1] = {"positions", "velocities", "forces", "types", "box"};

static Status check_box(const MdSystem *system, const double *bounds) {
    const MdBox *old = &system->domain.box;
    double volume = 1;
    for (int d = 0; d < 3; d++, bounds += 2) {
        const double reach = fmax(fabs(old->lo[d] - bounds[0]), fabs(old->hi[d] - bounds[0]));
        if (md_space_wraps(&system->domain.space, d) && reach > 0x1p29 * (bounds[1] - bounds[0]))
            return BAD_INPUT("the atoms would lie too far from it");
        volume *= bounds[1] - bounds[0];
    }
    return isnormal(volume) ? STATUS_OK : BAD_INPUT("its volume must be finite and above 0");
}

/* Everything is checked before anything changes. */
static Status check(const MdSystem *system, int kind, minimd_array array) {
    const int64_t rows = kind == BOX ? 3 : system->atoms.total;
    const int columns = kind == BOX ? 2 : kind == TYPES ? 1 : 3;
    TRY(api_require_box(system));
    if (array.rows != rows || array.columns != columns)
        return BAD_INPUT("the shape must be %" PRId64 " by %d, not %" PRId64 " by %" PRId64, rows,
                         columns, array.rows, array.columns);
    for (int64_t k = 0; k < rows * columns; k++) {
        const double value = array.values[k];
        const char *fault = isfinite(value) ? NULL : "is not finite";
        if (kind == TYPES && !(value >= 1 && value <= system->type_count && value == rint(value)))
            fault = "is none of the atom types";
        if (kind == POSITIONS && fabs(value) > 0x1p29 * md_box_length(&system->domain.box, k % 3) &&
            md_space_wraps(&system->domain.space, k % 3))
            fault = "lies too far from the box";
        if (kind == BOX && k % 2 && !(value > array.values[k - 1]))
            fault = "does not lie above the lower bound";
        if (fault) return BAD_INPUT("%g in row %" PRId64 " %s", value, k / columns, fault);
    }
    return kind == BOX ? check_box(system, array.values) : STATUS_OK;
}

/* A `run ... pre no` keeps the forces only if it can resume. */
static Status make_resumable(minimd *job) {
    DriverSession *session = job->session;
    if (session->run->resumable && session->system->tallied != MD_TALLY_NONE) return STATUS_OK;
    job->has_lists = false;
    TRY(md_run_setup(session->simulation, 0, MD_TALLY_TENSOR));
    session->run->resumable = true;
    return STATUS_OK;
}

static Status set(minimd *job, int kind, minimd_array array) {
    static Status (*const setters[])(minimd *, Given) = {set_positions, set_velocities, set_forces,
                                                         set_types};
    MdSystem *system = job->session->system;
    TRY(comm_agree(system->comm, check(system, kind, array)));
    api_loans_detach(job);
    system->revision++;
    if (kind == FORCES) {
        TRY(make_resumable(job));
        job->session->has_changed = false;
    } else {
        job->session->run->resumable = false;
    }
    if (kind == BOX) return set_box(job, array.values);
    if (system->atoms.total == 0) return STATUS_OK;
    int64_t *places = api_atom_places(system);
    Status status = setters[kind](job, (Given){array.values, places});
    free(places);
    return status;
}

Status api_values_set(minimd *job, const char *name, minimd_array array) {
    for (int kind = 0; kind < KINDS; kind++)
        if (!strcmp(name, names[kind]))
            return base_status_prefix(set(job, kind, array), "%s: ", name);
    return format_text_unknown("array to set", name, names);
}
