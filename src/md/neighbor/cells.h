/* A grid of cells over this rank's subdomain, which orders the owned atoms and bins the ghosts.
 *
 * The cells are bundled into columns that run along z. Atoms are stored column by column, and in a
 * column layer by layer, each layer along a winding path, so that atoms close in memory are close
 * in space. Within a cell they keep their earlier order. */
#ifndef MD_NEIGHBOR_CELLS_H
#define MD_NEIGHBOR_CELLS_H

#include "md/atoms/types.h"

#include <math.h>

/* The shape that the lists ask for. The grid rounds it to fit, and makes it coarser in a box that
 * is mostly empty. */
typedef struct {
    double cell[3];   /* a cell's edges */
    double column[2]; /* a column's edges */
} MdCellShape;

typedef struct {
    double origin[3], inverse_edge[3];
    int count[3];   /* cells in the subdomain */
    int bundle[2];  /* cells across a column */
    int margin[3];  /* further cells on either side, for ghosts; 0 along an axis that wraps */
    PortInts start; /* the first owned atom of each cell, by md_cell_index, then their count */
    /* Rows of the positions that are listed by cell without being moved, as the ghosts are. */
    PortInts binned;    /* the rows, cell by cell */
    PortInts bin_start; /* where each cell starts among them, by md_bin_index, then their count */
} MdCells;

PORT_INLINE int md_cell_coordinate(const MdCells *cells, int axis, double x) {
    return (int)floor((x - cells->origin[axis]) * cells->inverse_edge[axis]);
}

/* The same, but kept within the subdomain and so many cells of margin. */
PORT_INLINE int md_cell_nearest(const MdCells *cells, int axis, double x, int margin) {
    const int cell = md_cell_coordinate(cells, axis, x), last = cells->count[axis] + margin - 1;
    return cell < -margin ? -margin : cell > last ? last : cell;
}

PORT_INLINE bool md_cell_is_owned(const MdCells *cells, int x, int y, int z) {
    return x >= 0 && x < cells->count[0] && y >= 0 && y < cells->count[1] && z >= 0 &&
           z < cells->count[2];
}

/* The place of a row of cells (along x) on the winding path through its column. */
PORT_INLINE int md_cell_row(const MdCells *cells, int y, int z) {
    const int deep = cells->bundle[1];
    return z * deep + (z & 1 ? deep - 1 - y % deep : y % deep);
}

PORT_INLINE bool md_cell_row_is_reversed(const MdCells *cells, int y, int z) {
    return md_cell_row(cells, y, z) & 1;
}

/* The place of a cell of the subdomain in the order of the atoms. */
PORT_INLINE int md_cell_index(const MdCells *cells, int x, int y, int z) {
    const int wide = cells->bundle[0], deep = cells->bundle[1];
    const int column = y / deep * (cells->count[0] / wide) + x / wide;
    return (column * cells->count[2] * deep + md_cell_row(cells, y, z)) * wide +
           (md_cell_row_is_reversed(cells, y, z) ? wide - 1 - x % wide : x % wide);
}

/* The place of any cell of the subdomain or its margins, in plain order with x fastest. */
PORT_INLINE int md_bin_index(const MdCells *cells, int x, int y, int z) {
    const int *count = cells->count, *margin = cells->margin;
    const int row = (z + margin[2]) * (count[1] + 2 * margin[1]) + y + margin[1];
    return row * (count[0] + 2 * margin[0]) + x + margin[0];
}

#endif
