/* compute chunk/atom divides the atoms into chunks, by their types or into bins of space. Chunks
 * count from 1, and an atom that is in none has 0. */
#ifndef MD_COMPUTE_CHUNK_ATOM_H
#define MD_COMPUTE_CHUNK_ATOM_H

#include "md/compute/compute.h"

enum { MD_MAX_CHUNKS = 1 << 22 };

/* The bins along one axis. Lengths are fractions of the box if the grid is reduced. */
typedef struct {
    int axis, count;
    double start, width;
    bool discards[2]; /* the atoms below and above all bins, which else join the outermost */
} MdBins;

/* The last axis of the bins runs fastest through the chunks. */
typedef struct {
    int count;      /* of chunks */
    int dimensions; /* of the bins; 0 if the chunks are types */
    MdBins bins[3];
    bool is_reduced;
    double volume; /* of a bin, when the grid was laid */
} MdChunkGrid;

extern const MdComputeStyle md_compute_chunk_atom;

/* The compute's grid for the present box. */
MUST_USE Status md_chunks_lay(MdCompute *compute, const MdSystem *system, MdChunkGrid *grid);

/* Gives each atom's chunk in a grid that this compute has laid. The values are the compute's. */
MUST_USE Status md_chunks_assign(MdCompute *compute, MdSystem *system, const MdChunkGrid *grid,
                                 PortDoubles *chunks);

/* The present volume of a chunk. Types take up the whole box. */
double md_chunks_volume(const MdChunkGrid *grid, const MdSystem *system);

/* The middle of the bin of this index, from 0, along each of the grid's axes. */
void md_chunks_locate(const MdChunkGrid *grid, int index, double *middle);

#endif
