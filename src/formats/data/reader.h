/* The parts of the reader of data files: its lines, its header, and the atoms read so far. */
#ifndef FORMATS_DATA_READER_H
#define FORMATS_DATA_READER_H

#include "formats/text/text.h"
#include "md/domain/system.h"

/* ---- source.c ----
 * The lines of a data file, cut into words. Rank 0 reads the file and broadcasts it piece by piece,
 * so all ranks see the same lines and find the same faults in them. */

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

/* ---- header.c ----
 * The header of a data file: its counts and its box. */

typedef struct {
    int64_t atoms;
    int types;
    MdBox box;
} FormatDataHeader;

/* Reads up to the first line that starts with a letter, as a section's name does. Collective. */
MUST_USE Status format_data_header_read(FormatDataSource *source, FormatDataHeader *header);

/* Fails unless the header had every line that a system needs. */
MUST_USE Status format_data_header_check(const FormatDataSource *source,
                                         const FormatDataHeader *header);

/* ---- share.c ----
 * One rank's share of the atoms, while the file is being read. A hash of an atom's id picks its
 * rank. That rank then also sees the atom's velocity and any duplicate of it, and the shares are
 * even. Set `source` and zero the rest. Free `atoms` and `keys` in the end. */
typedef struct {
    const FormatDataSource *source; /* its present line is that of each atom or velocity given */
    MdAtom *atoms;
    struct FormatDataKey *keys;
    size_t count, capacity;
    const char *fault; /* the earliest that this rank has found, or NULL */
    int64_t fault_line, fault_id;
} FormatDataShare;

/* Every rank is given every atom and, after format_data_share_sort, every velocity. */
void format_data_share_add_atom(FormatDataShare *share, const MdAtom *atom);
void format_data_share_sort(FormatDataShare *share);
void format_data_share_add_velocity(FormatDataShare *share, int64_t id, const double velocity[3]);

/* Fails with the first line that repeated an id or named an unknown one. Collective. */
MUST_USE Status format_data_share_check(FormatDataShare *share);

/* Hands the atoms over to the ranks that own their positions. Collective. */
MUST_USE Status format_data_share_deliver(FormatDataShare *share, MdSystem *system);

#endif
