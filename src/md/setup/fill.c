#include "md/setup/fill.h"

#include "md/setup/distribute.h"
#include "md/setup/fill_kernels.h"

#include <inttypes.h>
#include <string.h>

/* Rows are taken in windows, so that their counts stay small however large the system is. */
enum { WINDOW_ROWS = 1 << 18 };
/* Limits on fruitless work: cells that a rank looks through, and random points for each atom. */
static const double max_rank_cells = 0x1p32;
enum { MAX_RANDOM_TRIES = 1000 };

int64_t md_fill_highest_id(MdSystem *system) {
    const MdAtomViews atoms = md_atom_views(system);
    int64_t highest = md_fill_find_highest_id(system->exec, system->atoms.count, &atoms);
    comm_reduce_longs(system->comm, COMM_MAX, &highest, 1);
    return highest;
}

/* Makes room for this rank to own so many atoms, unless that is too many for any rank. */
static Status reserve(MdSystem *system, int64_t count) {
    int64_t most = count;
    comm_reduce_longs(system->comm, COMM_MAX, &most, 1);
    if (most > MD_MAX_RANK_ATOMS)
        return base_fail(STATUS_BAD_INPUT, "one rank would own %" PRId64 " atoms; the limit is %d",
                         most, MD_MAX_RANK_ATOMS);
    system->atoms.ghosts = 0;
    system->tallied = MD_TALLY_NONE;
    md_atoms_reserve(&system->atoms, system->exec, count, 0);
    return STATUS_OK;
}

/* The part of a box that the region may reach. It may be empty, with hi below lo. */
static MdBox clip(MdBox box, const MdRegion *region) {
    if (region->shape == MD_REGION_EVERYWHERE || region->outside) return box;
    for (int k = 0; k < 3; k++) {
        box.lo[k] = fmax(box.lo[k], region->bounds.lo[k]);
        box.hi[k] = fmin(box.hi[k], region->bounds.hi[k]);
    }
    return box;
}

static bool is_empty(const MdBox *box) {
    return box->hi[0] < box->lo[0] || box->hi[1] < box->lo[1] || box->hi[2] < box->lo[2];
}

/* Roughly the volume that the box and the region share, from a grid of samples. */
static double shared_volume(const MdBox *box, const MdRegion *region) {
    enum { SIDE = 16, SAMPLES = SIDE * SIDE * SIDE };
    int hits = 0;
    for (int sample = 0; sample < SAMPLES; sample++) {
        double x[3];
        for (int k = 0, rest = sample; k < 3; k++, rest /= SIDE)
            x[k] = box->lo[k] + (rest % SIDE + 0.5) / SIDE * md_box_length(box, k);
        hits += md_region_holds(region, x);
    }
    return md_box_volume(box) * hits / SAMPLES;
}

/* Rounding must not put a site on both of two opposite faces, or on neither. Like LAMMPS, move the
 * lower faces down by a millionth of the box and the upper ones by two. */
static MdBox lower_outer_faces(MdBox part, const MdBox *box) {
    for (int k = 0; k < 3; k++) {
        const double margin = 1e-6 * md_box_length(box, k);
        if (part.lo[k] <= box->lo[k]) part.lo[k] -= margin;
        if (part.hi[k] >= box->hi[k]) part.hi[k] -= 2 * margin;
    }
    return part;
}

/* Fills all_before with the sums of own_before over the ranks. */
static void add_up_ranks(MdSystem *system, const MdFillArgs *fill) {
    PortLongs host = {.any = port_view_mirror(system->exec, fill->all_before.any)};
    port_view_deep_copy(system->exec, host.any, fill->own_before.any);
    comm_reduce_longs(system->comm, COMM_SUM, host.data, (int)PORT_EXTENT(host, 0));
    port_copy_bytes(system->exec, fill->all_before.data, host.data,
                    (size_t)PORT_EXTENT(host, 0) * sizeof *host.data);
    PORT_DESTROY(&host);
}

static int64_t read_long(PortExec *exec, PortLongs values, int64_t index) {
    int64_t value = 0;
    port_copy_bytes(exec, &value, values.data + index, sizeof value);
    return value;
}

static Status count_and_write(MdSystem *system, MdFillArgs *fill, int64_t rows) {
    PortExec *exec = system->exec;
    MdAtoms *atoms = &system->atoms;
    md_fill_count_rows(exec, rows, fill);
    port_scan_longs(exec, fill->own_before, rows);
    add_up_ranks(system, fill);
    const int64_t own = read_long(exec, fill->own_before, rows);
    const int64_t all = read_long(exec, fill->all_before, rows);
    TRY(reserve(system, atoms->count + own));

    fill->atoms = md_atom_views(system);
    fill->first_slot = atoms->count;
    atoms->count += (int)md_fill_write_rows(exec, rows, fill);
    const int64_t wanted = fill->last_id - fill->first_id + 1, made = all < wanted ? all : wanted;
    atoms->total += made;
    fill->first_id += made;
    fill->first_row += rows;
    return STATUS_OK;
}

/* Makes the atoms of the next so many rows. */
static Status fill_rows(MdSystem *system, MdFillArgs *fill, int64_t rows) {
    if (rows > WINDOW_ROWS) rows = WINDOW_ROWS;
    PORT_CREATE(system->exec, &fill->own_before, "own atoms before a row", rows + 1);
    PORT_CREATE(system->exec, &fill->all_before, "atoms before a row", rows + 1);
    Status status = count_and_write(system, fill, rows);
    PORT_DESTROY(&fill->own_before);
    PORT_DESTROY(&fill->all_before);
    return status;
}

static double cells_along(const MdLatticeRange *range, int axis) {
    return (double)(range->last[axis] - range->first[axis] + 1);
}

/* Finds the cells to look through: those of all ranks, and within them this rank's. */
static Status choose_cells(MdSystem *system, MdFillArgs *fill, const MdBox *reach) {
    const MdLatticeRange *cells = &fill->cells;
    if (!md_lattice_range(&fill->lattice, reach, &fill->cells))
        return base_fail(STATUS_BAD_INPUT, "the box lies over 2^31 lattice cells from the origin");
    const double count = cells_along(cells, 0) * cells_along(cells, 1) * cells_along(cells, 2);
    if (count > max_rank_cells * comm_size(system->comm))
        return base_fail(STATUS_BAD_INPUT,
                         "%.3g lattice cells would be searched; the limit is %.3g for each rank",
                         count, max_rank_cells);
    const MdBox own = clip(fill->own, &fill->region);
    if (is_empty(&own) || !md_lattice_range(&fill->lattice, &own, &fill->own_cells))
        fill->own_cells = (MdLatticeRange){.last = {-1, -1, -1}};
    return STATUS_OK;
}

Status md_fill_lattice(MdSystem *system, const MdLattice *lattice, const MdRegion *region,
                       const int *types) {
    const MdBox *box = &system->domain.box;
    MdFillArgs fill = {.lattice = *lattice,
                       .region = *region,
                       .box = lower_outer_faces(*box, box),
                       .own = lower_outer_faces(md_domain_own(&system->domain), box),
                       .last_id = INT64_MAX};
    memcpy(fill.types, types, (size_t)lattice->basis_count * sizeof *types);
    const MdBox reach = clip(fill.box, region), filled = clip(*box, region);
    if (is_empty(&reach)) return STATUS_OK;
    const double expected = fabs(shared_volume(&filled, region)) * md_lattice_density(lattice);
    TRY(md_system_check_size(system, (double)system->atoms.total + round(expected)));
    TRY(choose_cells(system, &fill, &reach));

    fill.first_id = md_fill_highest_id(system) + 1;
    const int64_t rows = (int64_t)(cells_along(&fill.cells, 1) * cells_along(&fill.cells, 2));
    while (fill.first_row < rows) TRY(fill_rows(system, &fill, rows - fill.first_row));
    return STATUS_OK;
}

Status md_fill_random(MdSystem *system, const MdRegion *region, int type, int64_t count,
                      uint32_t seed) {
    MdFillArgs fill = {.seed = seed,
                       .bounds = clip(system->domain.box, region),
                       .types = {type},
                       .region = *region,
                       .box = system->domain.box,
                       .own = md_domain_own(&system->domain)};
    if (is_empty(&fill.bounds))
        return base_fail(STATUS_BAD_INPUT, "the region lies outside the box");
    TRY(md_system_check_size(system, (double)system->atoms.total + (double)count));

    fill.first_id = md_fill_highest_id(system) + 1;
    fill.last_id = fill.first_id + count - 1;
    while (fill.first_id <= fill.last_id) {
        const int64_t missing = fill.last_id - fill.first_id + 1, made = count - missing;
        const int64_t points = fill.first_row * MD_RANDOM_ROW_SITES;
        if (points > MAX_RANDOM_TRIES * (made + MAX_RANDOM_TRIES))
            return base_fail(STATUS_BAD_INPUT,
                             "only %" PRId64 " of %" PRId64 " random points fell into the region",
                             made, points);
        /* Some rows to spare keep the rounds few when most points miss. */
        TRY(fill_rows(system, &fill, missing / MD_RANDOM_ROW_SITES + 16));
    }
    return STATUS_OK;
}

static double wrap(const MdBox *box, int axis, double x) {
    const double lo = box->lo[axis], length = md_box_length(box, axis);
    x -= floor((x - lo) / length) * length;
    return x >= lo && x < box->hi[axis] ? x : lo; /* rounding may have put it on the upper face */
}

void md_fill_single(MdSystem *system, int type, const double x[3], bool remap) {
    const MdBox *box = &system->domain.box;
    MdBox own = md_domain_own(&system->domain);
    if (!remap) own = lower_outer_faces(own, box);
    MdAtom atom = {.id = md_fill_highest_id(system) + 1, .type = type};
    for (int k = 0; k < 3; k++) atom.x[k] = remap ? wrap(box, k, x[k]) : x[k];
    int64_t made = md_fill_box_holds(&own, atom.x);
    md_atoms_append(&system->atoms, system->exec, &atom, (int)made);
    comm_reduce_longs(system->comm, COMM_SUM, &made, 1);
    system->atoms.total += made;
    system->tallied = MD_TALLY_NONE;
}

Status md_fill_replicate(MdSystem *system, const int copies[3], const int grid[3]) {
    MdAtoms *atoms = &system->atoms;
    const double factor = (double)copies[0] * copies[1] * copies[2];
    MdReplicateArgs args = {.copies = {copies[0], copies[1], copies[2]},
                            .count = atoms->count,
                            .highest_id = md_fill_highest_id(system)};
    TRY(md_system_check_size(system, factor * (double)atoms->total));
    if (factor * (double)args.highest_id > (double)MD_MAX_ID)
        return base_fail(STATUS_BAD_INPUT, "the copies' ids would pass the limit of 2^53");
    const int64_t count = (int64_t)(factor * atoms->count);
    TRY(reserve(system, count));
    args.atoms = md_atom_views(system);
    md_fill_copy_atoms(system->exec, atoms->count, &args);
    atoms->count = (int)count;

    MdBox box = system->domain.box;
    for (int k = 0; k < 3; k++) box.hi[k] = box.lo[k] + copies[k] * md_box_length(&box, k);
    TRY(md_system_create_box(system, box, system->type_count, grid));
    return md_distribute_atoms(system);
}
