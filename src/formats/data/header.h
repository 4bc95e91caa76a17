/* The header of a data file: its counts and its box. */
#ifndef FORMATS_DATA_HEADER_H
#define FORMATS_DATA_HEADER_H

#include "formats/data/source.h"
#include "md/domain/domain.h"

typedef struct {
    int64_t atoms, types;
    MdBox box;
} FormatDataHeader;

/* Reads up to the first line that starts with a letter, as a section's name does. Collective. */
MUST_USE Status format_data_header_read(FormatDataSource *source, FormatDataHeader *header);

/* Fails unless the header had every line that a system needs. */
MUST_USE Status format_data_header_check(const FormatDataSource *source,
                                         const FormatDataHeader *header);

#endif
