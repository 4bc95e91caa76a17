/* Counting sorts that put atoms into cells. None of these functions is collective. */
#ifndef MD_NEIGHBOR_SORT_H
#define MD_NEIGHBOR_SORT_H

#include "md/domain/system.h"
#include "md/neighbor/cells.h"

/* The work arrays of a sort. They start zeroed. */
typedef struct {
    PortInts cell;    /* for each atom; -1 to drop it */
    PortInts arrival; /* for each atom: how many were counted in its cell before it */
    PortInts order;   /* the atoms, cell by cell */
} MdSort;

void md_sort_destroy(MdSort *sort, MdCells *cells);

/* Moves the owned atoms, which must lie in the subdomain, into the order of the cells. Drops the
 * ghosts, and the rows of the atoms that have departed. */
void md_sort_atoms(MdSort *sort, MdCells *cells, MdSystem *system);

enum { MD_BINNED_SPARE = 16 }; /* so many entries may be read past the end of cells->binned */

/* Lists `count` rows of `x`, from `first` on, in cells->binned, and moves nothing. With
 * `are_ghosts` they all go into the margins. */
void md_sort_bin(MdSort *sort, MdCells *cells, PortExec *exec, MdPositions x, int first, int count,
                 bool are_ghosts);

#endif
