/* One frame of a dump, as the bytes of its file. Once it is taken, it no longer depends on the
 * system. */
#ifndef FORMATS_DUMP_FRAME_H
#define FORMATS_DUMP_FRAME_H

#include "formats/dump/snapshot.h"
#include "formats/gzip.h"

/* It starts zeroed, and can be taken again and again. */
typedef struct {
    FormatDumpStyle style;
    bool is_binary;
    int64_t step;
    FormatAtomOrder order;
    char *header; /* only rank 0 has any */
    size_t header_length;
    FormatSnapshot snapshot;
    FormatColumns columns;
    FormatNumberStyle formats[FORMAT_MAX_COLUMNS];
    FormatDumpWord elements[MD_MAX_TYPES];
    FormatDumpWord masses[MD_MAX_TYPES]; /* for CFG */
} FormatFrame;

/* Takes the present state, and borrows the settings. `opens_file` says that nothing will come
 * before this frame in its file. */
void format_frame_take(FormatFrame *frame, const MdSystem *system,
                       const FormatDumpSettings *settings, const FormatDumpInputs *inputs,
                       bool opens_file);
void format_frame_destroy(FormatFrame *frame);

/* Replaces the text by a line for each of these records of the snapshot. Several threads may print
 * from one frame at once. */
void format_frame_print(const FormatFrame *frame, const void *records, int count,
                        FormatBytes *text);

/* ---- binary.c: LAMMPS's binary format ---- */

void format_binary_write_header(FILE *out, const MdSystem *system,
                                const FormatDumpSettings *settings, int64_t atoms, bool opens_file);
/* Returns the end of what it has written. */
char *format_binary_write_atom(char *out, const FormatFrame *frame, const FormatValue *record);

#endif
