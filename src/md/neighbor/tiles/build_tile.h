/* What the builds of a tile on a GPU and on a CPU share. Each first finds the atoms within reach of
 * the tile and gives them slots, and then searches the slots for each atom's neighbors.
 *
 * The slots go run by run, along y and then along z, where a run is a row of cells along x. The
 * search works on points: floats that count from the tile's center, in units of the reach. */
#ifndef MD_NEIGHBOR_TILES_BUILD_TILE_H
#define MD_NEIGHBOR_TILES_BUILD_TILE_H

#include "md/neighbor/tiles/build.h"

typedef struct {
    double lo[3], hi[3];
} Bounds;

typedef struct {
    const MdBuildArgs *a;
    MdTile *tile;
    int first, count, row;
    uint32_t *staged;
    MdBuildHead *head;
    Bounds *bounds;       /* of each group */
    int32_t *run_start;   /* the first slot of each run, less the dummies */
    uint32_t *candidates; /* the atoms in the runs, as staged atoms */
    int32_t *ranks;       /* on a GPU, for each: how many before it are near the tile */
    uint16_t *own_slot;
    float *points;
    uint8_t *types; /* on a CPU, only if reaches differ */
} Build;

/* How positions become points, and how far off a squared distance between points can be. */
typedef struct {
    double center[4], scale;
    float half[3]; /* the tile's box */
    float doubt;
} Frame;

#define FAR_POINT 1e15F

/* A squared distance takes at most 20 roundings' worth of the largest squared point. In a tile so
 * vast that floats would overflow, every pair is in doubt. */
PORT_KERNEL_INLINE Frame frame_of(const Build *b) {
    Frame frame;
    frame.scale = 1 / b->a->reach;
    frame.center[3] = PORT_WIDE_TEAMS ? 0 : b->tile->center[3];
    double largest = 0;
    PORT_UNROLL
    for (int d = 0; d < 3; d++) {
        frame.center[d] = b->head->center[d];
        const double half = (b->head->hi[d] - frame.center[d]) * frame.scale + 1;
        frame.half[d] = (float)(half - 1);
        largest += half * half;
    }
    frame.doubt = largest < 1e20 ? (float)(20 * 0x1p-24 * largest) : 2;
    if (!(largest < 1e20)) frame.scale = 0;
    return frame;
}

PORT_KERNEL_INLINE double squared_distance(const MdRecord *a, const MdRecord *b) {
    const double x = a->at[0] - b->at[0], y = a->at[1] - b->at[1], z = a->at[2] - b->at[2];
    return x * x + y * y + z * z;
}

/* The exact test, for pairs in doubt. */
PORT_KERNEL_INLINE bool is_within_reach(const Build *b, int atom, int slot) {
    const MdRecord own = md_tiles_record(&b->a->tiles, atom);
    const MdRecord other = md_tiles_shifted(&b->a->tiles, b->staged[slot]);
    const int types = (int)own.at[MD_TYPE_COLUMN] * MD_MAX_TYPES + (int)other.at[MD_TYPE_COLUMN];
    return squared_distance(&own, &other) <= PORT_AT(b->a->reach_squared, types);
}

/* The cells along one axis that hold everything within reach of [lo, hi]. */
PORT_KERNEL_INLINE void cells_near(const MdBuildArgs *a, int axis, double lo, double hi, int *first,
                                   int *last) {
    const int beyond = a->wraps[axis] ? a->cells.count[axis] : a->cells.margin[axis];
    const int from = md_cell_coordinate(&a->cells, axis, lo - 1.001 * a->reach);
    const int to = md_cell_coordinate(&a->cells, axis, hi + 1.001 * a->reach);
    *first = from > -beyond ? from : -beyond;
    *last = to < a->cells.count[axis] + beyond ? to : a->cells.count[axis] + beyond - 1;
}

PORT_KERNEL_INLINE void bound_group(const Build *b, int group, int axis) {
    double lo = (double)INFINITY, hi = -lo;
    PORT_UNROLL
    for (int k = 0; k < MD_GROUP; k++) {
        const int atom = group * MD_GROUP + k < b->count ? group * MD_GROUP + k : b->count - 1;
        const double x = (double)PORT_AT(b->a->tiles.x, b->first + atom, axis);
        lo = x < lo ? x : lo;
        hi = x > hi ? x : hi;
    }
    b->bounds[group].lo[axis] = lo;
    b->bounds[group].hi[axis] = hi;
}

PORT_KERNEL_INLINE void bound_tile(const Build *b, int groups, int axis) {
    MdBuildHead *head = b->head;
    double lo = (double)INFINITY, hi = -lo;
    for (int group = 0; group < groups; group++) {
        lo = b->bounds[group].lo[axis] < lo ? b->bounds[group].lo[axis] : lo;
        hi = b->bounds[group].hi[axis] > hi ? b->bounds[group].hi[axis] : hi;
    }
    int first, last;
    cells_near(b->a, axis, lo, hi, &first, &last);
    head->lo[axis] = lo;
    head->hi[axis] = hi;
    head->center[axis] = b->tile->center[axis] = 0.5 * (lo + hi);
    head->first_cell[axis] = first;
    head->cell_count[axis] = last - first + 1;
    if (axis == 0) b->tile->center[3] = 0;
    if (axis == 0) head->boundary = head->neighbors = head->longest = head->candidates = 0;
}

PORT_KERNEL_INLINE void find_bounds(PortTeam team, const Build *b) {
    const int groups = (b->count + MD_GROUP - 1) / MD_GROUP;
    PORT_TEAM_RANGE (team, k, 3 * groups) bound_group(b, k / 3, k % 3);
    port_team_barrier(team);
    PORT_TEAM_RANGE (team, axis, 3) bound_tile(b, groups, axis);
    port_team_barrier(team);
}

PORT_KERNEL_INLINE bool is_near_an_own_atom(const Build *b, const MdRecord *record) {
    for (int k = 0; k < b->count; k++) {
        const MdRecord own = md_tiles_record(&b->a->tiles, b->first + k);
        if (squared_distance(&own, record) <= b->a->reach * b->a->reach) return true;
    }
    return false;
}

/* Brings a cell coordinate back into the box, and returns the shift that undoes this: 0 to 2. */
PORT_KERNEL_INLINE uint32_t wrap_cell(const MdBuildArgs *a, int axis, int *cell) {
    const int period = !a->wraps[axis] ? 0 : (*cell >= a->cells.count[axis]) - (*cell < 0);
    *cell -= period * a->cells.count[axis];
    return (uint32_t)(period + 1);
}

/* Some atoms that lie side by side: rows of the positions, or of the cells' `binned`. */
typedef struct {
    int first, count;
    int cells; /* that hold them */
    bool owned;
} Span;

/* The longest span in at most so many cells along x, from this one on. */
PORT_KERNEL_INLINE Span span_from(const MdCells *cells, int x, int y, int z, int most) {
    const bool owned = md_cell_is_owned(cells, x, y, z);
    const int wide = cells->bundle[0];
    const int left = owned ? wide - x % wide : x < 0 ? -x : cells->count[0] + cells->margin[0] - x;
    const int count = left < most ? left : most;
    int cell = owned ? md_cell_index(cells, x, y, z) : md_bin_index(cells, x, y, z);
    if (owned && md_cell_row_is_reversed(cells, y, z)) cell -= count - 1;
    const int32_t *start = owned ? &PORT_AT(cells->start, cell) : &PORT_AT(cells->bin_start, cell);
    const Span span = {start[0], start[count] - start[0], count, owned};
    return span;
}

PORT_KERNEL_INLINE void list_span(const Build *b, Span span, uint32_t shift, uint32_t *to) {
    if (span.owned) {
        for (int i = 0; i < span.count && !PORT_WIDE_TEAMS; i += 2)
            port_prefetch(MD_RECORD(b->a->tiles.x, span.first + i));
        PORT_NO_UNROLL
        for (int i = 0; i < span.count; i++) to[i] = shift + (uint32_t)(span.first + i);
    } else if (span.count > 0) {
        port_atomic_max_int(&b->head->boundary, 1);
        const int32_t *ghosts = &PORT_AT(b->a->cells.binned, span.first);
        PORT_NO_UNROLL
        for (int i = 0; i < span.count; i++) to[i] = shift + (uint32_t)ghosts[i];
    }
}

/* Lists a run's atoms among the candidates, from `first` on, as far as `room` allows. Returns how
 * many there are. */
PORT_KERNEL_INLINE int list_run(const Build *b, int run, int first, int room) {
    const MdBuildHead head = *b->head;
    int y = head.first_cell[1] + run % head.cell_count[1],
        z = head.first_cell[2] + run / head.cell_count[1];
    const uint32_t run_shift = 3 * wrap_cell(b->a, 1, &y) + 9 * wrap_cell(b->a, 2, &z);

    int next = first;
    for (int k = 0; k < head.cell_count[0];) {
        int x = head.first_cell[0] + k;
        const uint32_t shift = (run_shift + wrap_cell(b->a, 0, &x)) << MD_SHIFT_BIT;
        const Span span = span_from(&b->a->cells, x, y, z, head.cell_count[0] - k);
        if (next + span.count <= room) list_span(b, span, shift, b->candidates + next);
        next += span.count;
        k += span.cells;
    }
    return next - first;
}

/* Which atom of the tile a staged atom is; the count or more for any other. */
PORT_KERNEL_INLINE uint32_t own_atom(const Build *b, uint32_t staged) {
    return staged - ((uint32_t)MD_NO_SHIFT << MD_SHIFT_BIT) - (uint32_t)b->first;
}

/* The reach of a pair of types, squared, as between points. */
PORT_KERNEL_INLINE float point_reach(const Build *b, int type, int other) {
    const double scale = 1 / (b->a->reach * b->a->reach);
    return (float)(PORT_AT(b->a->reach_squared, type * MD_MAX_TYPES + other) * scale);
}

#endif
