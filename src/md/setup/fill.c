#include "md/setup/fill.h"

#include "base/memory.h"
#include "md/domain/atom_views.h"
#include "md/domain/region.h"
#include "md/math/random.h"
#include "md/setup/distribute.h"
#include "md/setup/lattice.h"
#include "portability/kernel.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* The candidate sites, of a lattice or of a random stream, form one sequence that is cut into rows.
 * Each index of a kernel walks along one row. A first pass counts the atoms of each row. Prefix
 * sums of the counts give each row its first id and its first place in memory, and a second pass
 * writes. */

enum { MD_RANDOM_ROW_SITES = 64 };

/* This is too large for a kernel's arguments on some GPUs. */
typedef struct {
    MdLattice lattice;
    int types[MD_MAX_BASIS];
} MdSites;

PORT_VIEW(MdSitesView, MdSites, 1, PORT_LAYOUT_RIGHT, 0);

typedef struct {
    /* A lattice, whose rows are lines of cells along the first edge: */
    MdSitesView sites;
    MdLatticeRange cells, own_cells;
    /* Or, unless the seed is 0, random points: */
    uint32_t seed;
    MdBox bounds;
    int type;

    MdRegion region;
    MdBox box, own; /* where a site counts, and where it is this rank's */

    int64_t first_row;
    PortLongs own_before; /* this rank's atoms in each row, then in the rows before it */
    PortLongs all_before; /* likewise, for all ranks */
    int64_t first_slot, first_id;
    int64_t last_id; /* atoms past it are not made */
    MdAtomViews atoms;
} MdFillArgs;

PORT_DECLARE_FOR(md_fill_count_rows, MdFillArgs);
/* Returns how many atoms it made. */
PORT_DECLARE_REDUCE(md_fill_write_rows, MdFillArgs, double);

typedef struct {
    MdAtomViews atoms;
    int copies[3];
    int count; /* atoms in one copy */
    int64_t highest_id;
} MdReplicateArgs;

/* Runs over the original atoms. It leaves them and their copies unwrapped. */
PORT_DECLARE_FOR(md_fill_copy_atoms, MdReplicateArgs);

PORT_DECLARE_REDUCE(md_fill_find_highest_id, MdAtomViews, int64_t);

#ifdef PORT_TARGET

/* How far a walk along a row has come. */
typedef struct {
    bool writes;
    int64_t slot, id; /* of the next atom */
} Walk;

PORT_KERNEL_INLINE void visit_site(const MdFillArgs *a, Walk *walk, const double x[3], int type) {
    if (!md_box_holds(&a->box, x) || !md_region_holds(&a->region, x)) return;
    const int64_t id = walk->id++;
    if (!md_box_holds(&a->own, x) || id > a->last_id) return;
    if (walk->writes) md_atom_place(&a->atoms, walk->slot, id, type, x);
    walk->slot++;
}

PORT_KERNEL_INLINE void walk_lattice_row(const MdFillArgs *a, Walk *walk, int64_t row) {
    const MdSites *sites = &PORT_AT(a->sites, 0);
    const MdLatticeRange *all = &a->cells, *own = &a->own_cells;
    const int64_t rows_in_plane = all->last[1] - all->first[1] + 1;
    const int64_t j = all->first[1] + row % rows_in_plane, k = all->first[2] + row / rows_in_plane;
    if (j < own->first[1] || j > own->last[1] || k < own->first[2] || k > own->last[2]) return;
    /* Ids depend on other ranks' atoms earlier in the row, so only counting may skip those. */
    for (int64_t i = walk->writes ? all->first[0] : own->first[0]; i <= own->last[0]; i++) {
        for (int b = 0; b < sites->lattice.basis_count; b++) {
            const double *basis = sites->lattice.basis[b];
            const double cell[3] = {(double)i + basis[0], (double)j + basis[1],
                                    (double)k + basis[2]};
            double x[3];
            md_lattice_to_box(&sites->lattice, cell, x);
            visit_site(a, walk, x, sites->types[b]);
        }
    }
}

PORT_KERNEL_INLINE void walk_random_row(const MdFillArgs *a, Walk *walk, int64_t row) {
    const int warm_up = 30; /* draws that LAMMPS discards */
    uint32_t state = md_park_miller_skip(a->seed, warm_up + row * MD_RANDOM_ROW_SITES * 3);
    for (int site = 0; site < MD_RANDOM_ROW_SITES; site++) {
        double x[3];
        for (int k = 0; k < 3; k++)
            x[k] = a->bounds.lo[k] + md_park_miller_draw(&state) * md_box_length(&a->bounds, k);
        visit_site(a, walk, x, a->type);
    }
}

PORT_KERNEL_INLINE void walk_row(const MdFillArgs *a, Walk *walk, int64_t row) {
    if (a->seed)
        walk_random_row(a, walk, a->first_row + row);
    else
        walk_lattice_row(a, walk, a->first_row + row);
}

PORT_FOR(md_fill_count_rows, row, a) {
    Walk walk = {false, 0, INT64_MIN}; /* no id is known yet, so none may be past the last */
    walk_row(a, &walk, row);
    PORT_AT(a->own_before, row) = walk.slot;
}

PORT_SUM(md_fill_write_rows, row, a, made) {
    const int64_t before = PORT_AT(a->own_before, row), first_slot = a->first_slot + before;
    Walk walk = {true, first_slot, a->first_id + PORT_AT(a->all_before, row)};
    if (PORT_AT(a->own_before, row + 1) > before) walk_row(a, &walk, row);
    *made += (double)(walk.slot - first_slot);
}

PORT_FOR(md_fill_copy_atoms, i, a) {
    const MdAtomViews *atoms = &a->atoms;
    const int64_t id = PORT_AT(atoms->id, i), nx = a->copies[0], ny = a->copies[1];
    const int type = MD_TYPE_OF(atoms->x, i);
    double origin[3];
    MdVelocity v[3];
    md_atom_unwrapped(atoms, i, origin);
    for (int k = 0; k < 3; k++) v[k] = PORT_AT(atoms->v, i, k);
    const double groups = atoms->groups.data ? PORT_AT(atoms->groups, i, 0) : 0;
    for (int64_t copy = 0; copy < nx * ny * a->copies[2]; copy++) {
        const int64_t shift[3] = {copy % nx, copy / nx % ny, copy / nx / ny};
        const int64_t slot = copy * a->count + i;
        double x[3];
        for (int k = 0; k < 3; k++)
            x[k] = origin[k] + (double)shift[k] * md_box_length(&atoms->box, k);
        md_atom_place(atoms, slot, id + copy * a->highest_id, type, x);
        for (int k = 0; k < 3; k++) PORT_AT(atoms->v, slot, k) = v[k];
        if (atoms->groups.data) PORT_AT(atoms->groups, slot, 0) = groups;
    }
}

PORT_INLINE int64_t no_id(void) {
    return 0;
}

PORT_INLINE void keep_higher(int64_t *highest, const int64_t *id) {
    if (*id > *highest) *highest = *id;
}

PORT_REDUCE(md_fill_find_highest_id, no_id, keep_higher, i, atoms, highest) {
    keep_higher(highest, &PORT_AT(atoms->id, i));
}

#else

/* Rows are taken in batches, so that the arrays of counts stay small in any system. */
enum { BATCH_ROWS = 1 << 18 };
/* Limits on the cells that a rank looks through, and on the random points for each atom. */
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
        return BAD_INPUT("one rank would own %" PRId64 " atoms; the limit is %d", most,
                         MD_MAX_RANK_ATOMS);
    system->atoms.ghosts = 0;
    system->tallied = MD_TALLY_NONE;
    md_atoms_reserve(&system->atoms, system->exec, count, 0);
    return STATUS_OK;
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

/* Rounding must not put a site on both of two periodic faces, or on neither. Like LAMMPS, move the
 * lower faces down by a millionth of the box and the upper ones by two. */
static MdBox lower_outer_faces(MdBox part, const MdDomain *domain) {
    const MdBox *box = &domain->box;
    for (int k = 0; k < 3; k++) {
        if (!md_space_wraps(&domain->space, k)) continue;
        const double margin = 1e-6 * md_box_length(box, k);
        if (part.lo[k] <= box->lo[k]) part.lo[k] -= margin;
        if (part.hi[k] >= box->hi[k]) part.hi[k] -= 2 * margin;
    }
    return part;
}

/* Fills all_before with the sums of own_before over the ranks. Returns the batch's atoms on this
 * rank and on all ranks. */
static void add_up_ranks(MdSystem *system, const MdFillArgs *fill, int64_t *own, int64_t *all) {
    const int64_t count = PORT_EXTENT(fill->own_before, 0);
    int64_t *before = BASE_NEW(int64_t, count);
    port_copy_bytes(system->exec, before, fill->own_before.data, (size_t)count * sizeof *before);
    *own = before[count - 1];
    comm_reduce_longs(system->comm, COMM_SUM, before, (int)count);
    *all = before[count - 1];
    port_copy_bytes(system->exec, fill->all_before.data, before, (size_t)count * sizeof *before);
    free(before);
}

static Status count_and_write(MdSystem *system, MdFillArgs *fill, int64_t rows) {
    PortExec *exec = system->exec;
    MdAtoms *atoms = &system->atoms;
    md_fill_count_rows(exec, rows, fill);
    port_scan_longs(exec, fill->own_before, rows);
    int64_t own, all;
    add_up_ranks(system, fill, &own, &all);
    TRY(reserve(system, atoms->count + own));

    fill->atoms = md_atom_views(system);
    fill->first_slot = atoms->count;
    atoms->count += (int)md_fill_write_rows(exec, rows, fill);
    const int64_t wanted = fill->last_id - fill->first_id + 1, made = port_least(all, wanted);
    atoms->total += made;
    fill->first_id += made;
    fill->first_row += rows;
    return STATUS_OK;
}

/* Makes the atoms of the next so many rows. */
static Status fill_rows(MdSystem *system, MdFillArgs *fill, int64_t rows) {
    if (rows > BATCH_ROWS) rows = BATCH_ROWS;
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
static Status choose_cells(MdSystem *system, MdFillArgs *fill, const MdLattice *lattice,
                           const MdBox *reach) {
    const MdLatticeRange *cells = &fill->cells;
    if (!md_lattice_range(lattice, reach, &fill->cells))
        return BAD_INPUT("the box lies over 2^31 lattice cells from the origin");
    const double count = cells_along(cells, 0) * cells_along(cells, 1) * cells_along(cells, 2);
    if (count > max_rank_cells * comm_size(system->comm))
        return BAD_INPUT("%.3g lattice cells would be searched; the limit is %.3g for each rank",
                         count, max_rank_cells);
    const MdBox own = md_region_clip(&fill->region, fill->own);
    if (is_empty(&own) || !md_lattice_range(lattice, &own, &fill->own_cells))
        fill->own_cells = (MdLatticeRange){.last = {-1, -1, -1}};
    return STATUS_OK;
}

Status md_fill_lattice(MdSystem *system, const MdLattice *lattice, const MdRegion *region,
                       const int *types) {
    const MdBox *box = &system->domain.box;
    MdFillArgs fill = {.region = *region,
                       .box = lower_outer_faces(*box, &system->domain),
                       .own = lower_outer_faces(md_domain_own(&system->domain), &system->domain),
                       .last_id = INT64_MAX};
    const MdBox reach = md_region_clip(region, fill.box), filled = md_region_clip(region, *box);
    if (is_empty(&reach)) return STATUS_OK;
    double expected = fabs(shared_volume(&filled, region)) * md_lattice_density(lattice);
    /* However thin the box is, it holds a whole plane of sites. */
    if (system->domain.space.is_flat && expected > 0)
        expected *= fmax(1, lattice->spacing[2] / md_box_length(&filled, 2));
    TRY(md_system_check_size(system, (double)system->atoms.total + round(expected)));
    TRY(choose_cells(system, &fill, lattice, &reach));

    fill.first_id = md_fill_highest_id(system) + 1;
    const int64_t rows = (int64_t)(cells_along(&fill.cells, 1) * cells_along(&fill.cells, 2));
    MdSites sites = {.lattice = *lattice};
    memcpy(sites.types, types, (size_t)lattice->basis_count * sizeof *types);
    PORT_CREATE(system->exec, &fill.sites, "lattice", 1);
    port_copy_bytes(system->exec, fill.sites.data, &sites, sizeof sites);
    Status status = STATUS_OK;
    while (!status && fill.first_row < rows)
        status = fill_rows(system, &fill, rows - fill.first_row);
    PORT_DESTROY(&fill.sites);
    return status;
}

Status md_fill_random(MdSystem *system, const MdRegion *region, int type, int64_t count,
                      uint32_t seed) {
    MdFillArgs fill = {.seed = seed,
                       .bounds = md_region_clip(region, system->domain.box),
                       .type = type,
                       .region = *region,
                       .box = system->domain.box,
                       .own = md_domain_own(&system->domain)};
    if (is_empty(&fill.bounds)) return BAD_INPUT("the region lies outside the box");
    if (system->domain.space.is_flat)
        fill.bounds.lo[2] = fill.bounds.hi[2] = (fill.box.lo[2] + fill.box.hi[2]) / 2;
    TRY(md_system_check_size(system, (double)system->atoms.total + (double)count));

    fill.first_id = md_fill_highest_id(system) + 1;
    fill.last_id = fill.first_id + count - 1;
    while (fill.first_id <= fill.last_id) {
        const int64_t missing = fill.last_id - fill.first_id + 1, made = count - missing;
        const int64_t points = fill.first_row * MD_RANDOM_ROW_SITES;
        if (points > MAX_RANDOM_TRIES * (made + MAX_RANDOM_TRIES))
            return BAD_INPUT("only %" PRId64 " of %" PRId64 " random points fell into the region",
                             made, points);
        /* The spare rows keep the number of batches small when most points miss the region. */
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
    if (!remap) own = lower_outer_faces(own, &system->domain);
    MdAtom atom = {.id = md_fill_highest_id(system) + 1, .type = type};
    for (int k = 0; k < 3; k++)
        atom.x[k] = remap && md_space_wraps(&system->domain.space, k) ? wrap(box, k, x[k]) : x[k];
    int64_t made = md_box_holds(&own, atom.x);
    md_atoms_append(&system->atoms, system->exec, &atom, (int)made);
    comm_reduce_longs(system->comm, COMM_SUM, &made, 1);
    system->atoms.total += made;
    system->tallied = MD_TALLY_NONE;
}

Status md_fill_replicate(MdSystem *system, const int copies[3], const int grid[3]) {
    MdAtoms *atoms = &system->atoms;
    if (system->domain.space.is_flat && copies[2] > 1)
        return BAD_INPUT("in two dimensions, there can be only 1 copy along z");
    const double factor = (double)copies[0] * copies[1] * copies[2];
    MdReplicateArgs args = {.copies = {copies[0], copies[1], copies[2]},
                            .count = atoms->count,
                            .highest_id = md_fill_highest_id(system)};
    TRY(md_system_check_size(system, factor * (double)atoms->total));
    if (factor * (double)args.highest_id > (double)MD_MAX_ID)
        return BAD_INPUT("the copies' ids would pass the limit of 2^53");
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

#endif
