/* A snapshot is a copy on the host of the values that one frame shows, so that the frame can be
 * written while the atoms move on. */
#ifndef FORMATS_DUMP_SNAPSHOT_H
#define FORMATS_DUMP_SNAPSHOT_H

#include "formats/atom_stream.h"
#include "formats/dump/dump.h"

/* An element is held as the integer that a column `type` would show. */
typedef union {
    int64_t integer;
    double real;
} FormatValue;

PORT_VIEW(FormatValues, FormatValue, 1, PORT_LAYOUT_RIGHT, 0);

/* It starts zeroed, and keeps its memory from one frame to the next. */
typedef struct {
    FormatRecords records;        /* each is an atom's id, and then its other values */
    int place[FORMAT_MAX_VALUES]; /* where each of format_dump_values is in a record */
    FormatValues pinned;          /* the memory of the records */
    FormatValues staged;          /* the kernel's output, on its way there */
} FormatSnapshot;

/* Copies the values of this rank's atoms that the frame shows, and waits for the copy. Forces that
 * were not computed are zero. Collective. */
void format_snapshot_take(FormatSnapshot *snapshot, const MdSystem *system,
                          const FormatDumpSettings *settings, const FormatDumpInputs *inputs);
void format_snapshot_destroy(FormatSnapshot *snapshot);

#endif
