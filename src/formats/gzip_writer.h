/* A gzip file that all ranks write together.
 *
 * Ranks and threads each pack their own part of the text into deflate blocks that end on a whole
 * byte and refer to nothing before them. So the parts can simply follow each other, and their
 * checksums can be combined. They all go into one gzip member, since some readers, such as OVITO,
 * stop after the first. The file grows in sections, such as a dump's frames:
 *
 *     header  mark  [parts  mark]  [parts  mark] ...  trailer
 *
 * A mark is a few empty blocks, by which the end of the last whole section can be found. Each
 * section takes the trailer's place and ends with a new one, so the file is valid between any two.
 */
#ifndef FORMATS_GZIP_WRITER_H
#define FORMATS_GZIP_WRITER_H

#include "comm/file.h"
#include "formats/gzip.h"

/* Set the first two members, and zero the rest. The functions that take one are collective. */
typedef struct {
    Comm *comm;
    CommFile *file;
    bool has_trailer;         /* outside a section, the file ends with a mark and a trailer */
    FormatGzipSum whole, sum; /* of the member, without and with the present section */
    int64_t start;            /* of the present section in the file */
} FormatGzipWriter;

/* Prepares to add to a file that is not empty, and says how many bytes of an incomplete section it
 * has cut off. Another program's file gets a further member. */
MUST_USE Status format_gzip_resume(FormatGzipWriter *writer, const char *path, int64_t *cut);

MUST_USE Status format_gzip_begin_section(FormatGzipWriter *writer);
/* Both add each rank's text, which may be none, in rank order. */
enum { FORMAT_GZIP_MOST_PARTS = 8 };
MUST_USE Status format_gzip_append_parts(FormatGzipWriter *writer, const FormatGzipPart *parts,
                                         int count);
MUST_USE Status format_gzip_append(FormatGzipWriter *writer, const char *text, size_t length);
/* Takes over the section's status, and returns it. After a failure, the section is absent. */
MUST_USE Status format_gzip_end_section(FormatGzipWriter *writer, Status status);

#endif
