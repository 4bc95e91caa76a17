/* The geometry that all parts of a tile's build share: boxes, points and tests of distance.
 *
 * The build tests distances on floats, which is fast. Only where a pair is so close to the reach
 * that rounding could decide does it test again in double, so the lists are exact. */
#ifndef MD_NEIGHBOR_TILES_BUILD_TILE_H
#define MD_NEIGHBOR_TILES_BUILD_TILE_H

#include "md/neighbor/tiles/build.h"
#include "portability/simd.h"

/* The floats in a PortVf. On a GPU that is 1. */
enum { WIDTH = PORT_VF_LANES };

typedef struct {
    const MdBuildArgs *a;
    MdTile *tile;
    int first, count, row; /* as in the tile */
    MdStagedAtoms staged;
    MdBuildHead *head;
    MdBuildScratch s;
    PortScratch rest; /* where further arrays can be carved */
} Build;

/* A position x becomes the point (x - center) * scale. */
typedef struct {
    double center[4], scale;
    float error; /* a bound on the rounding error of a squared distance between points */
} Frame;

#define FAR_POINT 1e15F

/* The error is at most 20 roundings of the largest squared point. If the tile is so large that
 * floats would overflow, all points become 0 and the error 2, so every pair is tested in double. */
PORT_KERNEL_INLINE Frame frame_of(const Build *b) {
    Frame frame;
    frame.scale = 1 / b->a->reach;
    frame.center[3] = PORT_WIDE_TEAMS ? 0 : b->tile->center[3];
    double largest = 0;
    PORT_UNROLL
    for (int d = 0; d < 3; d++) {
        frame.center[d] = b->head->center[d];
        const double farthest = (b->head->box.hi[d] - frame.center[d]) * frame.scale + 1;
        largest += farthest * farthest;
    }
    frame.error = largest < 1e20 ? (float)(20 * 0x1p-24 * largest) : 2;
    if (!(largest < 1e20)) frame.scale = 0;
    return frame;
}

PORT_KERNEL_INLINE void find_point(const Frame *frame, const MdRecord *record, float point[4]) {
    for (int c = 0; c < 4; c++)
        point[c] = (float)((record->at[c] - frame->center[c]) * frame->scale);
}

/* Fills the table that point_reach reads after the next barrier. */
PORT_KERNEL_INLINE void find_reaches(PORT_UNUSED PortTeam team, const Build *b) {
    const MdBuildArgs *a = b->a;
    PORT_TEAM_RANGE (team, k, a->reaches_differ ? a->types * a->types : 0) {
        const double square = PORT_AT(a->reach_squared, k / a->types, k % a->types);
        PORT_ITEM(b->s.reaches, k) = (float)(square * (1 / (a->reach * a->reach)));
    }
}

/* The squared reach of a pair of types in the units of points, if the reaches differ. */
PORT_KERNEL_INLINE float point_reach(const Build *b, int type, int other) {
    return PORT_ITEM(b->s.reaches, type * b->a->types + other);
}

/* A box in the units of points, the same in each element of the vectors. */
typedef struct {
    PortVf middle[3], half[3];
    PortVf limit; /* minus the squared reach, with allowance for rounding */
} PointBox;

PORT_KERNEL_INLINE PointBox point_box(const Frame *frame, const MdBox *box) {
    PointBox result;
    result.limit = port_vf_splat(-1 - frame->error);
    PORT_UNROLL
    for (int d = 0; d < 3; d++) {
        const double middle = 0.5 * (box->lo[d] + box->hi[d]) - frame->center[d];
        result.middle[d] = port_vf_splat((float)(middle * frame->scale));
        result.half[d] = port_vf_splat((float)(0.5 * (box->hi[d] - box->lo[d]) * frame->scale));
    }
    return result;
}

/* A bit for each of the first `count` points of a vector that may be within reach of the box. */
PORT_KERNEL_INLINE uint32_t near_box(const PointBox *box, const PortVf at[3], int count) {
    PortVf excess = box->limit;
    PORT_UNROLL
    for (int d = 0; d < 3; d++) {
        const PortVf gap =
            port_vf_max(port_vf_abs(at[d] - box->middle[d]) - box->half[d], port_vf_splat(0));
        excess = port_vf_fma(gap, gap, excess);
    }
    return port_vf_signs(excess) & ((1U << (count < WIDTH ? count : WIDTH)) - 1);
}

PORT_KERNEL_INLINE double squared_distance(const MdRecord *a, const MdRecord *b) {
    const double x = a->at[0] - b->at[0], y = a->at[1] - b->at[1], z = a->at[2] - b->at[2];
    return x * x + y * y + z * z;
}

/* The test in double, for an atom of the tile and a slot. */
PORT_KERNEL_INLINE bool is_within_reach(const Build *b, int atom, int slot) {
    const MdRecord own = *MD_RECORD(b->a->tiles.x, b->first + atom);
    const MdRecord other = md_tiles_shifted(&b->a->tiles, PORT_ITEM(b->staged, slot));
    const int type = (int)own.at[MD_TYPE_COLUMN], other_type = (int)other.at[MD_TYPE_COLUMN];
    return squared_distance(&own, &other) <= PORT_AT(b->a->reach_squared, type, other_type);
}

/* Whether a slot's atom is in any of these groups. */
PORT_KERNEL_INLINE bool is_in_groups(const Build *b, int slot, uint32_t groups) {
    const int row = md_staged_atom(PORT_ITEM(b->staged, slot));
    return groups & md_excluder_groups_of(&b->a->excluder, row);
}

/* The cells along one axis that hold everything within reach of [lo, hi]. */
PORT_KERNEL_INLINE void cells_near(const MdBuildArgs *a, int axis, double lo, double hi, int *first,
                                   int *last) {
    const int beyond = a->wraps[axis] ? a->cells.count[axis] : a->cells.margin[axis];
    const int from = md_cell_coordinate(&a->cells, axis, lo - a->cell_reach);
    const int to = md_cell_coordinate(&a->cells, axis, hi + a->cell_reach);
    *first = from > -beyond ? from : -beyond;
    *last = to < a->cells.count[axis] + beyond ? to : a->cells.count[axis] + beyond - 1;
}

/* The columns go on beyond the subdomain, in both directions. */
PORT_KERNEL_INLINE int column_of(const MdCells *cells, int x) {
    return (x < 0 ? x + 1 - cells->bundle[0] : x) / cells->bundle[0];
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
    PORT_ITEM(b->s.group_box, group).lo[axis] = lo;
    PORT_ITEM(b->s.group_box, group).hi[axis] = hi;
}

PORT_KERNEL_INLINE void bound_tile(const Build *b, int groups, int axis) {
    MdBuildHead *head = b->head;
    double lo = (double)INFINITY, hi = -lo;
    for (int group = 0; group < groups; group++) {
        const MdBox *box = &PORT_ITEM(b->s.group_box, group);
        lo = box->lo[axis] < lo ? box->lo[axis] : lo;
        hi = box->hi[axis] > hi ? box->hi[axis] : hi;
    }
    int first, last;
    cells_near(b->a, axis, lo, hi, &first, &last);
    head->box.lo[axis] = lo;
    head->box.hi[axis] = hi;
    head->center[axis] = b->tile->center[axis] = 0.5 * (lo + hi);
    head->first_cell[axis] = first;
    head->cell_count[axis] = last - first + 1;
    if (axis > 0) return;
    head->first_column = column_of(&b->a->cells, first);
    head->columns = column_of(&b->a->cells, last) - head->first_column + 1;
    b->tile->center[3] = 0;
    head->boundary = head->neighbors = head->longest = head->candidates = 0;
    head->entries = head->tests = 0;
}

/* Finds the box around each group's atoms, and from those the tile's. */
PORT_KERNEL_INLINE void find_boxes(PortTeam team, const Build *b) {
    const int groups = (b->count + MD_GROUP - 1) / MD_GROUP;
    PORT_TEAM_RANGE (team, k, 3 * groups) bound_group(b, k / 3, k % 3);
    port_team_barrier(team);
    PORT_TEAM_RANGE (team, axis, 3) bound_tile(b, groups, axis);
    port_team_barrier(team);
}

#endif
