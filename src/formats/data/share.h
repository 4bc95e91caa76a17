/* One rank's share of the atoms of a data file, until the file has been read.
 *
 * A hash of its id says which rank keeps an atom. That rank so gets to see its duplicates and its
 * velocity, wherever in the file they are, and the shares are even, wherever the atoms are. */
#ifndef FORMATS_DATA_SHARE_H
#define FORMATS_DATA_SHARE_H

#include "formats/data/source.h"
#include "md/domain/system.h"

typedef struct FormatDataShare FormatDataShare;

/* Borrows the source, whose present line is that of each atom or velocity given below. */
FormatDataShare *format_data_share_create(const FormatDataSource *source);
void format_data_share_destroy(FormatDataShare *share);

/* Every rank is given every atom and, after format_data_share_sort, every velocity. */
void format_data_share_add_atom(FormatDataShare *share, const MdAtom *atom);
void format_data_share_sort(FormatDataShare *share);
void format_data_share_add_velocity(FormatDataShare *share, int64_t id, const double velocity[3]);

/* Fails with the first line that repeated an id or named an unknown one. Collective. */
MUST_USE Status format_data_share_check(FormatDataShare *share);

/* Hands the atoms over to the ranks that own their positions. Collective. */
MUST_USE Status format_data_share_deliver(FormatDataShare *share, MdSystem *system);

#endif
