#include "md/neighbor/cells.h"

#include "base/memory.h"
#include "portability/kernel.h"

#include <stdlib.h>

typedef struct {
    MdCells slices; /* a grid whose cells are the slices */
    MdPositions x;
    PortLongs id;
    int stride; /* between the atoms that are sampled */
} MdCensusArgs;

/* Counts a sample of the atoms in each slice, into cell_of_slice. */
PORT_DECLARE_FOR(md_cells_count_slices, MdCensusArgs);

#ifdef PORT_TARGET

PORT_FOR(md_cells_count_slices, i, a) {
    if (PORT_AT(a->id, i * a->stride) == 0) return;
    PORT_UNROLL
    for (int d = 0, first = 0; d < 3; first += a->slices.count[d++]) {
        const int slice =
            md_cell_nearest(&a->slices, d, (double)PORT_AT(a->x, i * a->stride, d), 0);
        port_atomic_add_int(&PORT_AT(a->slices.cell_of_slice, first + slice), 1);
    }
}

#else

/* With fewer atoms than FEW, it is quicker to let them all share a cell. */
enum { FEW = 256, SAMPLES = 8192, MOST_SLICES = 1 << 16 };

static double parts(double length, double edge) {
    return fmax(1, floor(length / edge + 0.5));
}

static void cut_into_slices(MdCells *cells, const MdBox *own, int axis, double count) {
    cells->origin[axis] = own->lo[axis];
    cells->inverse_edge[axis] = count / md_box_length(own, axis);
    cells->count[axis] = cells->slices[axis] = (int)count;
}

/* Fits the shape, enlarged by `scale`, to the subdomain, unless that takes over `most` cells. */
static bool fit_evenly(MdCells *cells, const MdBox *own, const MdCellShape *shape, double scale,
                       double most) {
    double count[3], bundle[2];
    for (int d = 0; d < 2; d++) {
        const double length = md_box_length(own, d), edge = scale * shape->cell[d];
        const double columns = parts(length, fmax(shape->column[d], edge));
        bundle[d] = parts(length / columns, edge);
        count[d] = columns * bundle[d];
    }
    count[2] = parts(md_box_length(own, 2), scale * shape->cell[2]);
    if (count[0] * count[1] * count[2] > most) return false;

    for (int d = 0; d < 3; d++) cut_into_slices(cells, own, d, count[d]);
    for (int d = 0; d < 2; d++) cells->bundle[d] = (int)bundle[d];
    return true;
}

/* Gives each cell along an axis the fewest slices that hold `least` of the atoms counted, unless
 * that takes over `most` cells. A long gap goes to the cell before it. */
static bool merge_slices(MdCells *cells, const MdCellShape *shape, const int32_t *census, int least,
                         double most, int32_t *cell_of) {
    for (int d = 0; d < 3; d++) {
        int cell = 0, held = 0;
        for (int slice = 0; slice < cells->slices[d]; slice++, census++) {
            if (held >= least && *census) cell++, held = 0;
            held += *census;
            *cell_of++ = cell;
        }
        cells->count[d] = cell + 1;
        if (d == 2) break;
        /* The last column is filled up with cells that have no slices. */
        const double bundle = parts(shape->column[d], 1 / cells->inverse_edge[d]);
        cells->bundle[d] = (int)fmin(bundle, cells->count[d]);
        cells->count[d] = (int)port_round_up(cells->count[d], cells->bundle[d]);
    }
    return (double)cells->count[0] * cells->count[1] * cells->count[2] <= most;
}

static void fit_to_atoms(MdCells *cells, const MdSystem *system, const MdBox *own,
                         const MdCellShape *shape, double most) {
    int total = 0;
    for (int d = 0; d < 3; d++) {
        const double slices = parts(md_box_length(own, d), shape->cell[d]);
        cut_into_slices(cells, own, d, fmin(slices, fmin(most, MOST_SLICES)));
        total += cells->slices[d];
    }
    PORT_RESERVE(system->exec, &cells->cell_of_slice, "cell of slice", total);
    port_view_zero(system->exec, port_view_rows(cells->cell_of_slice.any, 0, total));
    const MdCensusArgs args = {*cells, system->atoms.x, system->atoms.id,
                               (system->atoms.count - system->atoms.departed) / SAMPLES + 1};
    md_cells_count_slices(system->exec, system->atoms.count / args.stride, &args);

    const size_t bytes = (size_t)total * sizeof(int32_t);
    int32_t *census = BASE_NEW(int32_t, 2 * total), *cell_of = census + total;
    port_copy_bytes(system->exec, census, cells->cell_of_slice.data, bytes);
    int least = 1;
    while (!merge_slices(cells, shape, census, least, most, cell_of)) least *= 2;
    port_copy_bytes(system->exec, cells->cell_of_slice.data, cell_of, bytes);
    free(census);
    cells->merged = true;
}

/* The subdomain. Where nothing lies beyond it, the grid is at least one cell thick. */
static MdBox covered_by_cells(const MdDomain *domain, const MdCellShape *shape) {
    MdBox own = md_domain_own(domain);
    for (int d = 0; d < 3; d++) {
        if (md_domain_has_beyond(domain, d)) continue;
        if (md_box_length(&own, d) < shape->cell[d]) own.hi[d] = own.lo[d] + shape->cell[d];
    }
    return own;
}

/* How far from the subdomain its ghosts may lie. */
static double ghost_depth(const MdDomain *domain, int axis, double halo_width) {
    if (md_space_is_periodic(&domain->space, axis)) return halo_width;
    return fmin(halo_width, md_box_length(&domain->box, axis));
}

void md_cells_lay(MdCells *cells, const MdSystem *system, MdCellShape shape, double halo_width,
                  const bool wraps[3]) {
    const MdDomain *domain = &system->domain;
    const MdBox own = covered_by_cells(domain, &shape);
    if (domain->space.is_flat) shape.cell[2] = md_box_length(&own, 2);
    const int atoms = system->atoms.count - system->atoms.departed;
    const double most = 4.0 * atoms + 4096;
    double scale = 1;
    cells->merged = false;
    while (!fit_evenly(cells, &own, &shape, scale, most)) scale *= 1.25;
    if (scale > 2 && atoms >= FEW) fit_to_atoms(cells, system, &own, &shape, most);
    /* The halo refuses a width that would pass the bound. */
    for (int d = 0; d < 3; d++) {
        const double depth = fmin(ghost_depth(domain, d, halo_width) * cells->inverse_edge[d], 1e9);
        cells->margin[d] = md_domain_has_ghosts(domain, wraps, d) ? (int)depth + 1 : 0;
    }
}

#endif
