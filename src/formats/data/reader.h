/* The parts of the reader of data files: its lines, its header, and the atoms read so far. */
#ifndef FORMATS_DATA_READER_H
#define FORMATS_DATA_READER_H

#include "formats/text/text.h"
#include "md/domain/system.h"

/* ---- source.c ----
 * The lines of a data file, cut into words. An entry is a line with words, after the title.
 *
 * Each rank reads one part of the file, so each entry is one rank's own. That rank either
 * broadcasts it, as the header and the short sections need, or works on it alone, as for the atoms.
 * A file that only rank 0 can read, such as a pipe, is all rank 0's own. */

enum { FORMAT_DATA_MAX_WORDS = 16 };

typedef struct {
    /* The present line: */
    int64_t number;                        /* among all lines, from 1 */
    int64_t entry;                         /* among the entries, from 0 */
    bool is_own;                           /* this rank read it from the file */
    int count;                             /* of its words; 0 at the end of the file */
    char *word[FORMAT_DATA_MAX_WORDS + 1]; /* the first of them, then NULL */
    char *comment;                         /* or NULL */

    const char *path;
    Comm *comm;
    FormatLines *file;
    int64_t own_next, own_end; /* the entries that this rank has yet to read */
    char *shared_line;
} FormatDataSource;

/* Moves to the first entry. Close the source even if this fails. Collective. */
MUST_USE Status format_data_source_open(FormatDataSource *source, Comm *comm, const char *path);
void format_data_source_close(FormatDataSource *source);

/* Both move all ranks to one entry: the one after the entry that all are at, or the first that no
 * rank has read. Collective. */
MUST_USE Status format_data_source_next(FormatDataSource *source);
MUST_USE Status format_data_source_move_to(FormatDataSource *source, int64_t entry);

/* Whether this rank has an entry of its own left before the entry `end`, and a move of this rank
 * alone to that entry. Neither is collective. */
bool format_data_source_has_own(const FormatDataSource *source, int64_t end);
MUST_USE Status format_data_source_next_own(FormatDataSource *source);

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
 * even. Set `source` and zero the rest. */

/* A line of Atoms, or one of Velocities, which sets only the atom's id and velocity. */
typedef struct {
    MdAtom atom;
    int64_t line;
} FormatDataRecord;

typedef struct {
    const FormatDataSource *source;
    MdAtom *atoms;
    struct FormatDataKey *keys;
    size_t count, capacity;
    const char *fault; /* the earliest that this rank has found, or NULL */
    int64_t fault_line, fault_id;
} FormatDataShare;

void format_data_share_destroy(FormatDataShare *share);

/* Each rank gives the records that it has read, which may be none, and they go to their shares.
 * Velocities come after all atoms, and after format_data_share_sort. Both are collective. */
void format_data_share_add_atoms(FormatDataShare *share, const FormatDataRecord *records,
                                 int count);
void format_data_share_add_velocities(FormatDataShare *share, const FormatDataRecord *records,
                                      int count);
void format_data_share_sort(FormatDataShare *share);

/* Fails with the first line that repeated an id or named an unknown one. Collective. */
MUST_USE Status format_data_share_check(FormatDataShare *share);

/* Hands the atoms over to the ranks that own their positions. Collective. */
MUST_USE Status format_data_share_deliver(FormatDataShare *share, MdSystem *system);

#endif
