#include "md/compute/chunk_atom.h"

#include "portability/kernel.h"

/* A position is first wrapped into the box along a periodic axis. Then it is in the bin
 * (x - start) * inverse_width. */
typedef struct {
    MdBins bins;
    double lo, hi, period; /* of the box; the period is 0 at an open face */
    double start, inverse_width;
} MdChunkAxis;

typedef struct {
    MdPositionsLean x;
    MdSelector selector;
    PortDoublesLean chunks;
    MdChunkAxis axes[3];
    int dimensions;
    int count; /* of atoms */
} MdChunkAtomArgs;

PORT_DECLARE_FOR(md_chunk_atom_assign, MdChunkAtomArgs);

#ifdef PORT_TARGET

PORT_KERNEL_INLINE void assign_block(const MdChunkAtomArgs *a, MdBlock block) {
    const PortVd zero = port_vd_splat(0), one = port_vd_splat(1);
    PortVd x[MD_TYPE_COLUMN + 1];
    MD_BLOCK_LOAD(x, a->x, block);
    PortVd kept = md_block_selected(&a->selector, a->x, block);
    PortVd index = a->dimensions ? zero : x[MD_TYPE_COLUMN];
    for (int k = 0; k < a->dimensions; k++) {
        const MdChunkAxis *axis = &a->axes[k];
        const PortVd period = port_vd_splat(axis->period), count = port_vd_splat(axis->bins.count);
        PortVd at = axis->bins.axis == 0 ? x[0] : axis->bins.axis == 1 ? x[1] : x[2];
        at += port_vd_below(at, port_vd_splat(axis->lo), period);
        at -= period - port_vd_below(at, port_vd_splat(axis->hi), period);
        const PortVd bin = (at - axis->start) * axis->inverse_width;
        if (axis->bins.discards[0]) kept -= port_vd_below(bin, zero, kept);
        if (axis->bins.discards[1]) kept = port_vd_below(bin, count, kept);
        int32_t unused[MD_BLOCK];
        index =
            index * count + port_vd_floor(port_vd_min(port_vd_max(bin, zero), count - one), unused);
    }
    double chunks[MD_BLOCK];
    port_vd_store(chunks, kept * (index + one));
    MD_EACH_OF_BLOCK (k, block.count) PORT_AT(a->chunks, block.first + k) = chunks[k];
}

PORT_FOR(md_chunk_atom_assign, i, a) {
    MD_AT_BLOCK(i, a->count, assign_block, a);
}

#else

enum { LOWER, CENTER, UPPER };
enum { BOX, LATTICE, REDUCED };
enum { DISCARD_NONE, DISCARD_ALL, DISCARD_BEYOND_BOUNDS };
enum { ONCE, EVERY };

typedef struct {
    MdCompute compute;
    int dimensions; /* of the bins; 0 for types */
    struct {
        int axis;
        MdValue origin;
        double width;
    } asked[3];
    MdValue bound[3][2]; /* for each axis of the box */
    MdRegion region;
    int units, discard, lays, assigns;
    double spacing[3];

    MdChunkGrid grid;  /* without chunks until it is first laid in a run */
    MdProperty *first; /* under `ids once`, the chunks that the atoms then had */
} Chunks;

#define BINS(k, styles)                                                                \
    {NULL, "dim", MD_AXIS, MD_INTO(Chunks, asked[k].axis), .after = (styles)},         \
        {NULL,                                                                         \
         "origin",                                                                     \
         MD_CONSTANT,                                                                  \
         MD_INTO(Chunks, asked[k].origin),                                             \
         .words = "lower center upper",                                                \
         .after = (styles)},                                                           \
    {                                                                                  \
        NULL, "delta", MD_POSITIVE, MD_INTO(Chunks, asked[k].width), .after = (styles) \
    }

static const MdArgument arguments[] = {
    {NULL, "style", MD_CHOICE, MD_INTO(Chunks, dimensions), .words = "type bin/1d bin/2d bin/3d",
     .lacking = "bin/sphere bin/cylinder molecule"},
    BINS(0, "bin/1d bin/2d bin/3d"),
    BINS(1, "bin/2d bin/3d"),
    BINS(2, "bin/3d"),
    {NULL, NULL, MD_SPACING, MD_INTO(Chunks, spacing)},
    {"region", "region-ID", MD_REGION_ID, MD_INTO(Chunks, region)},
    {"nchunk", "nchunk", MD_CHOICE, MD_INTO(Chunks, lays), .words = "once every", .initial = EVERY},
    {"ids", "ids", MD_CHOICE, MD_INTO(Chunks, assigns), .words = "once every", .lacking = "nfreq",
     .initial = EVERY},
    {"discard", "discard", MD_CHOICE, MD_INTO(Chunks, discard), .words = "no yes mixed",
     .initial = DISCARD_BEYOND_BOUNDS},
    {"bound", "x|y|z", .kind = MD_AXIS},
    {"bound", "lo", MD_CONSTANT, MD_INTO(Chunks, bound[0][0]), .words = "lower",
     .stride = sizeof(MdValue[2])},
    {"bound", "hi", MD_CONSTANT, MD_INTO(Chunks, bound[0][1]), .words = "upper",
     .stride = sizeof(MdValue[2])},
    {"units", "units", MD_CHOICE, MD_INTO(Chunks, units), .words = "box lattice reduced",
     .initial = LATTICE},
    {"compress", .kind = MD_ONLY_NO},
    {"pbc", .kind = MD_ONLY_NO},
    {0}};

static bool is_number(const MdValue *value) {
    return value->is_given && !value->is_word;
}

/* The bins have an edge at the origin, and are just enough to cover the bounds. */
static Status lay_bins(const Chunks *chunks, const MdBox *box, int k, MdBins *bins) {
    const int axis = chunks->asked[k].axis;
    const MdValue *bound = chunks->bound[axis], *given = &chunks->asked[k].origin;
    const bool is_reduced = chunks->units == REDUCED;
    const double unit = chunks->units == LATTICE ? chunks->spacing[axis] : 1;
    const double lo = is_number(&bound[0]) ? bound[0].number * unit
                      : is_reduced         ? 0
                                           : box->lo[axis];
    const double hi = is_number(&bound[1]) ? bound[1].number * unit
                      : is_reduced         ? 1
                                           : box->hi[axis];
    if (lo >= hi)
        return BAD_INPUT("the bounds of compute %s along %c leave no room for bins",
                         chunks->compute.id, "xyz"[axis]);
    const double named[] = {[LOWER] = lo, [CENTER] = (lo + hi) / 2, [UPPER] = hi};
    const double origin = given->is_word ? named[given->choice] : given->number * unit;
    const double width = chunks->asked[k].width * unit;
    double start = origin + trunc((lo - origin) * (1 / width)) * width;
    double end = origin + trunc((hi - origin) * (1 / width)) * width;
    if (start > lo) start -= width;
    if (end < hi) end += width;
    *bins = (MdBins){axis, (int)fmin(round((end - start) / width), MD_MAX_CHUNKS + 1), start, width,
                     .discards = {0}};
    for (int side = 0; side < 2; side++)
        bins->discards[side] = chunks->discard == DISCARD_BEYOND_BOUNDS
                                   ? is_number(&bound[side])
                                   : chunks->discard == DISCARD_ALL;
    return STATUS_OK;
}

static double bin_volume(const MdChunkGrid *grid, const MdSystem *system) {
    double volume = md_system_volume(system);
    for (int k = 0; k < grid->dimensions; k++)
        volume *= grid->bins[k].width /
                  (grid->is_reduced ? 1 : md_box_length(&system->domain.box, grid->bins[k].axis));
    return volume;
}

Status md_chunks_lay(MdCompute *compute, const MdSystem *system, MdChunkGrid *grid) {
    const Chunks *chunks = (Chunks *)compute;
    if (chunks->grid.count) {
        *grid = chunks->grid;
        return STATUS_OK;
    }
    *grid = (MdChunkGrid){.dimensions = chunks->dimensions, .is_reduced = chunks->units == REDUCED};
    double count = grid->dimensions ? 1 : system->type_count;
    for (int k = 0; k < grid->dimensions; k++) {
        TRY(lay_bins(chunks, &system->domain.box, k, &grid->bins[k]));
        count *= grid->bins[k].count;
    }
    if (!(count >= 1 && count <= MD_MAX_CHUNKS))
        return BAD_INPUT("compute %s must have from 1 to %d bins", compute->id, MD_MAX_CHUNKS);
    grid->count = (int)count;
    grid->volume = bin_volume(grid, system);
    return STATUS_OK;
}

double md_chunks_volume(const MdChunkGrid *grid, const MdSystem *system) {
    return grid->is_reduced || !grid->dimensions ? bin_volume(grid, system) : grid->volume;
}

void md_chunks_locate(const MdChunkGrid *grid, int index, double *middle) {
    for (int k = grid->dimensions - 1; k >= 0; k--) {
        const MdBins *bins = &grid->bins[k];
        middle[k] = bins->start + (index % bins->count + 0.5) * bins->width;
        index /= bins->count;
    }
}

static MdChunkAxis axis_of(const MdChunkGrid *grid, int k, const MdSystem *system) {
    const MdBins *bins = &grid->bins[k];
    const MdBox *box = &system->domain.box;
    const double lo = box->lo[bins->axis], length = md_box_length(box, bins->axis);
    return (MdChunkAxis){.bins = *bins,
                         .lo = lo,
                         .hi = box->hi[bins->axis],
                         .period = md_space_wraps(&system->domain.space, bins->axis) ? length : 0,
                         .start = grid->is_reduced ? lo + bins->start * length : bins->start,
                         .inverse_width =
                             1 / (grid->is_reduced ? bins->width * length : bins->width)};
}

static void assign(const Chunks *chunks, MdSystem *system, const MdChunkGrid *grid,
                   PortDoubles values) {
    const MdAtoms *atoms = &system->atoms;
    MdChunkAtomArgs args = {.x = atoms->x.lean,
                            .selector =
                                md_selector_of(atoms, chunks->compute.group, &chunks->region),
                            .chunks = values.lean,
                            .dimensions = grid->dimensions,
                            .count = atoms->count};
    for (int k = 0; k < grid->dimensions; k++) args.axes[k] = axis_of(grid, k, system);
    md_chunk_atom_assign(system->exec, atoms->count, &args);
}

Status md_chunks_assign(MdCompute *compute, MdSystem *system, const MdChunkGrid *grid,
                        PortDoubles *values) {
    const Chunks *chunks = (Chunks *)compute;
    if (chunks->first) {
        if (grid->count != chunks->grid.count)
            return BAD_INPUT("compute %s has been defined again, with other chunks", compute->id);
        *values = md_column_of(chunks->first->values, 0);
        if (system->atoms.total <= chunks->first->atoms) return STATUS_OK;
        return BAD_INPUT("atoms were created after compute %s chose its chunks once", compute->id);
    }
    MdColumns *own = &compute->quantity.atom_values;
    PORT_RESERVE(system->exec, own, "chunks", system->atoms.count, 1);
    assign(chunks, system, grid, *values = md_column_of(*own, 0));
    return STATUS_OK;
}

static Status setup(MdCompute *compute, MdSystem *system) {
    const Chunks *chunks = (Chunks *)compute;
    int axes = 0;
    for (int k = 0; k < chunks->dimensions; k++) axes |= 1 << chunks->asked[k].axis;
    if (md_axes_count(axes) < chunks->dimensions) return BAD_INPUT("the axes must differ");
    if (system->domain.space.is_flat && md_axes_have(axes, 2))
        return BAD_INPUT("there are no bins along z in two dimensions");
    return md_chunks_lay(compute, system, &(MdChunkGrid){0});
}

/* What is done once is done at the start of the first run. */
static Status begin_run(MdCompute *compute, MdSystem *system) {
    Chunks *chunks = (Chunks *)compute;
    if (chunks->grid.count || (chunks->lays == EVERY && chunks->assigns == EVERY)) return STATUS_OK;
    MdChunkGrid grid = {0};
    TRY(md_chunks_lay(compute, system, &grid));
    if (chunks->assigns == ONCE) {
        TRY(md_atoms_add_property(&system->atoms, system->exec, NULL, 1, &chunks->first));
        assign(chunks, system, &grid, md_column_of(chunks->first->values, 0));
    }
    chunks->grid = grid;
    return STATUS_OK;
}

static Status measure(MdCompute *compute, MdSystem *system, MdWant want) {
    (void)want;
    MdChunkGrid grid = {0};
    PortDoubles values = {0};
    TRY(md_chunks_lay(compute, system, &grid));
    TRY(md_chunks_assign(compute, system, &grid, &values));
    double *own = compute->quantity.atom_values.data;
    if (values.data != own)
        port_copy_bytes(system->exec, own, values.data, (size_t)system->atoms.count * sizeof *own);
    return STATUS_OK;
}

static void release(MdCompute *compute, MdSystem *system) {
    md_atoms_remove_property(&system->atoms, ((Chunks *)compute)->first);
}

const MdComputeStyle md_compute_chunk_atom = {
    .syntax = {"chunk/atom", sizeof(Chunks), arguments, "limit", .takes_group = true},
    .shape.has_atom_values = true,
    .setup = setup,
    .begin_run = begin_run,
    .measure = measure,
    .release = release};

#endif
