/* The register of the files that a job reads and writes. It keeps an output from replacing an
 * input, and two outputs from sharing a file, however their names are spelled. Devices and pipes
 * are open to all. Rank 0 holds the entries, and functions that take the register are collective.
 */
#ifndef IO_FILES_H
#define IO_FILES_H

#include "comm/comm.h"

typedef enum {
    /* What a job reads. */
    IO_FILE_SCRIPT = 1 << 0, /* the input that it was started on */
    IO_FILE_POTENTIAL = 1 << 1,
    IO_FILE_INCLUDE = 1 << 2, /* a further script, which `print` may rewrite */
    IO_FILE_STATE = 1 << 3,   /* a data or restart file, over which a state may be saved */
    /* What it writes. */
    IO_FILE_SAVE = 1 << 4,  /* a data or restart file */
    IO_FILE_DUMP = 1 << 5,  /* a dump or the JSON report */
    IO_FILE_LOG = 1 << 6,   /* a log or an average, to which printed lines may be appended */
    IO_FILE_PRINT = 1 << 7, /* printed text, which may be an input later */
    IO_FILE_PRINT_APPEND = 1 << 8,
    IO_FILE_FIX_PRINT = 1 << 9,
    IO_FILE_FIX_PRINT_APPEND = 1 << 10
} IoFileUse;

typedef struct IoFileEntry IoFileEntry;

/* Set `comm` and zero the rest. */
typedef struct IoFiles {
    Comm *comm;
    void *by_name, *by_inode; /* trees of tsearch */
    IoFileEntry *claims;
    bool ignores_later; /* set while look-ahead reads lines that will never run */
} IoFiles;

void io_files_clear(IoFiles *files);

/* Records an input that is read now or, with `later`, further on in the script. */
void io_files_add_input(IoFiles *files, const char *path, IoFileUse use, bool later);

/* Whether the file may be read ahead of time: it is no pipe, and the script does not print to it.
 */
bool io_files_is_fixed_text(IoFiles *files, const char *path);

/* Fails if it is already certain that the file cannot be written: its folder is missing, say, or it
 * is an input. Records only that a print is to come. */
MUST_USE Status io_files_check_output(IoFiles *files, const char *path, IoFileUse use);

/* Call this before opening a file to write; a NULL path is none. Unless `claim` is NULL, the name
 * stays reserved against other outputs and other jobs until *claim, which starts as NULL, is
 * released. Release it even if this fails. */
MUST_USE Status io_files_add_output(IoFiles *files, const char *path, IoFileUse use,
                                    IoFileEntry **claim);

/* Takes NULL too. */
void io_files_release(IoFileEntry *claim);

#endif
