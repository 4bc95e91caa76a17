/* The header of a data file: its counts and its box. */
#ifndef IO_DATA_HEADER_H
#define IO_DATA_HEADER_H

#include "io/data/source.h"
#include "md/domain/domain.h"

typedef struct {
    int64_t atoms, types;
    MdBox box;
} IoDataHeader;

/* Reads up to the first line that starts with a letter, as a section's name does. Collective. */
MUST_USE Status io_data_header_read(IoDataSource *source, IoDataHeader *header);

/* Fails unless the header had every line that a system needs. */
MUST_USE Status io_data_header_check(const IoDataSource *source, const IoDataHeader *header);

#endif
