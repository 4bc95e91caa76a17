/* One rank's share of the atoms of a data file, until the file has been read.
 *
 * A hash of its id says which rank keeps an atom. That rank so gets to see its duplicates and its
 * velocity, wherever in the file they are, and the shares are even, wherever the atoms are. */
#ifndef IO_DATA_SHARE_H
#define IO_DATA_SHARE_H

#include "io/data/source.h"
#include "md/domain/system.h"

typedef struct IoDataShare IoDataShare;

/* Borrows the source, whose present line is that of each atom or velocity given below. */
IoDataShare *io_data_share_create(const IoDataSource *source);
void io_data_share_destroy(IoDataShare *share);

/* Every rank is given every atom and, after io_data_share_sort, every velocity. */
void io_data_share_add_atom(IoDataShare *share, const MdAtom *atom);
void io_data_share_sort(IoDataShare *share);
void io_data_share_add_velocity(IoDataShare *share, int64_t id, const double velocity[3]);

/* Fails with the first line that repeated an id or named an unknown one. Collective. */
MUST_USE Status io_data_share_check(IoDataShare *share);

/* Hands the atoms over to the ranks that own their positions. Collective. */
MUST_USE Status io_data_share_deliver(IoDataShare *share, MdSystem *system);

#endif
