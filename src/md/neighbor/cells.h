/* A grid of cells over this rank's subdomain, which orders the owned atoms and bins the ghosts.
 *
 * The cells are bundled into columns that run along z. Atoms are stored column by column, and in a
 * column layer by layer, each layer along a winding path, so that atoms close in memory are close
 * in space. Within a cell they keep their earlier order. With one cell along z, as in two
 * dimensions, a column may span all of y, and is then stored row by row.
 *
 * Each axis is divided into slices of equal width, and a cell is usually one slice wide. Where the
 * subdomain is mostly empty, a cell takes in as many slices as it needs to hold some atoms. The
 * cells are then small in a droplet, and few in the vacuum around it. */
#ifndef MD_NEIGHBOR_CELLS_H
#define MD_NEIGHBOR_CELLS_H

#include "md/domain/system.h"

#include <math.h>

/* The shape that the lists ask for. The grid rounds it to fit, and makes it coarser in a gas. */
typedef struct {
    double cell[3];   /* a cell's edges */
    double column[2]; /* a column's edges */
} MdCellShape;

typedef struct {
    double origin[3], inverse_edge[3]; /* of the slices */
    int slices[3];
    bool merged;            /* whether the table below is in use */
    PortInts cell_of_slice; /* for the slices along x, then y, then z */
    int count[3];           /* cells in the subdomain */
    int bundle[2];          /* cells across a column */
    int margin[3];  /* further cells on either side, for ghosts; 0 along an axis that has none */
    PortInts start; /* the first owned atom of each cell, by md_cell_index, then their count */
    /* Rows of the positions that are listed by cell without being moved, as the ghosts are. */
    PortInts binned;    /* the rows, cell by cell */
    PortInts bin_start; /* where each cell starts among them, by md_bin_index, then their count */
} MdCells;

/* Lays a grid of about this shape over the subdomain. Along the axes that have ghosts, it adds
 * margins as wide as the halo. Not collective. */
void md_cells_lay(MdCells *cells, const MdSystem *system, MdCellShape shape, double halo_width,
                  const bool wraps[3]);

/* It never falls as x rises. */
PORT_INLINE int md_cell_coordinate(const MdCells *cells, int axis, double x) {
    const int slice = (int)floor((x - cells->origin[axis]) * cells->inverse_edge[axis]);
    if (!cells->merged) return slice;

    /* Beyond the subdomain lie the margins, with a cell for each slice, or its periodic images. */
    const int slices = cells->slices[axis], period = (slice >= slices) - (slice < 0);
    if (period && cells->margin[axis])
        return period < 0 ? slice : slice - slices + cells->count[axis];
    const int wrapped = slice - period * slices;
    const int within = wrapped < 0 ? 0 : wrapped < slices ? wrapped : slices - 1;
    const int first = (axis > 0 ? cells->slices[0] : 0) + (axis > 1 ? cells->slices[1] : 0);
    return PORT_AT(cells->cell_of_slice, first + within) + period * cells->count[axis];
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
