/* Where the ref, portable and native engines look for an atom's neighbors.
 *
 * Their columns are one cell wide. A run of cells along z is therefore a range of owned atoms, and
 * a run of cells along x a range of MdCells.binned. */
#ifndef MD_VARIANTS_SEARCH_H
#define MD_VARIANTS_SEARCH_H

#include "md/neighbor/neighbor.h"

/* A block of cells; both bounds belong to it. */
typedef struct {
    int lo[3], hi[3];
} MdCellBlock;

/* The cells to search for owned atoms and for ghosts. The second block may be empty. */
typedef struct {
    MdCellBlock owned, ghosts;
} MdSearch;

/* The cells are cubes whose edge is half of cutoff + skin, as in most codes with Verlet lists. */
static inline MdCellShape md_search_cell_shape(MdNeighbor *neighbor) {
    const double edge = neighbor->reach / 2;
    const MdCellShape shape = {{edge, edge, edge}, {edge, edge}};
    return shape;
}

PORT_INLINE int md_search_clamp(int value, int lo, int hi) {
    return value < lo ? lo : value > hi ? hi : value;
}

PORT_INLINE MdSearch md_search_around(const MdCells *cells, const MdPosition at[3], double reach) {
    const double padded = reach * (1 + 1e-5); /* against rounding, even of float positions */
    MdSearch search;
    bool near_surface = false;
    PORT_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        const int lo = md_cell_coordinate(cells, axis, (double)at[axis] - padded);
        const int hi = md_cell_coordinate(cells, axis, (double)at[axis] + padded);
        const int last = cells->count[axis] - 1, margin = cells->margin[axis];
        search.owned.lo[axis] = md_search_clamp(lo, 0, last);
        search.owned.hi[axis] = md_search_clamp(hi, 0, last);
        search.ghosts.lo[axis] = md_search_clamp(lo, -margin, last + margin);
        search.ghosts.hi[axis] = md_search_clamp(hi, -margin, last + margin);
        near_surface |= margin > 0 && (lo < 0 || hi > last);
    }
    if (!near_surface) search.ghosts.hi[2] = search.ghosts.lo[2] - 1;
    return search;
}

/* md_cell_index of a column's first cell, without the divisions that wider columns need. */
PORT_INLINE int md_search_column(const MdCells *cells, int x, int y) {
    return (y * cells->count[0] + x) * cells->count[2];
}

/* A pair with a ghost is seen from both sides, with opposite signs of the separation. Under
 * ghost_newton, a half list keeps it only on the side for which this is true. */
PORT_INLINE bool md_search_takes_ghost(MdPosition dx, MdPosition dy, MdPosition dz) {
    return dz != 0 ? dz < 0 : dy != 0 ? dy < 0 : dx < 0;
}

#endif
