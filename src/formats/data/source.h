/* The lines of a data file, cut into words. Rank 0 reads the file and broadcasts it piece by piece,
 * so all ranks see the same lines and find the same faults in them. */
#ifndef FORMATS_DATA_SOURCE_H
#define FORMATS_DATA_SOURCE_H

#include "formats/text/text.h"

enum { FORMAT_DATA_MAX_WORDS = 16 };

typedef struct {
    /* The present line: */
    int64_t number;                        /* from 1 */
    int count;                             /* of its words; 0 at the end of the file */
    char *word[FORMAT_DATA_MAX_WORDS + 1]; /* the first of them, then NULL */
    char *comment;                         /* or NULL */

    const char *path;
    Comm *comm;
    FormatLines *file; /* on rank 0 */
    char *piece, *cursor;
} FormatDataSource;

/* Moves to the first line with words, after the title. Close the source even if this fails.
 * Collective. */
MUST_USE Status format_data_source_open(FormatDataSource *source, Comm *comm, const char *path);
void format_data_source_close(FormatDataSource *source);

/* Moves to the next line with words. Collective. */
MUST_USE Status format_data_source_next(FormatDataSource *source);

/* Whether the line's words from `first` on are just those of a phrase, such as "atom types". */
bool format_data_source_says(const FormatDataSource *source, int first, const char *phrase);

/* Puts the file and the present line in front of a failure. Success passes through. */
MUST_USE Status format_data_source_locate(const FormatDataSource *source, Status status);

#endif
