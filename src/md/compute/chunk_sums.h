/* Sums values of the atoms over each of many chunks, in a way that depends on no race. */
#ifndef MD_COMPUTE_CHUNK_SUMS_H
#define MD_COMPUTE_CHUNK_SUMS_H

#include "md/domain/system.h"

/* The work arrays. They start zeroed. */
typedef struct {
    PortDoubles tables, totals;
} MdChunkSums;

/* `chunks` has each atom's chunk, from 1 to `chunk_count`, or 0 for none. `totals` gets a row for
 * each chunk: the number of the group's atoms in it, and then their sum of each of the columns.
 * Collective. */
void md_chunk_sums_take(MdChunkSums *sums, MdSystem *system, MdGroup group, PortDoubles chunks,
                        int chunk_count, const PortDoubles *columns, int column_count,
                        double *totals);

void md_chunk_sums_destroy(MdChunkSums *sums);

#endif
