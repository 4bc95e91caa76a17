/* The files of pair_style table and of pair_write. Each has sections, which keywords name. */
#ifndef FORMATS_POTENTIAL_TABLE_H
#define FORMATS_POTENTIAL_TABLE_H

#include "formats/potential/file.h"
#include "formats/text_file.h"
#include "md/pair/table/table.h"

/* Distances that are evenly spaced, in r or in r^2. */
typedef struct {
    int count;
    bool is_squared;
    double inner, outer;
} FormatTableRange;

/* `samples` starts zeroed, and is destroyed by the caller in any case. Collective. */
MUST_USE Status format_table_read(MdSystem *system, const char *name, const char *keyword,
                                  const char *input, MdTableSamples *samples);
void format_table_destroy(MdTableSamples *samples);

/* Appends a section with the potential of two atom types. Collective. */
MUST_USE Status format_table_write(FormatTextFile *file, MdSystem *system, const MdPair *pair,
                                   const int type[2], FormatTableRange range, const char *keyword);

#endif
