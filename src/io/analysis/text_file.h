/* A text file that grows during a run. Every rank calls these, and rank 0's text is written. */
#ifndef IO_ANALYSIS_TEXT_FILE_H
#define IO_ANALYSIS_TEXT_FILE_H

#include "io/files.h"

#include <stdbool.h>
#include <stdio.h>

typedef struct {
    Comm *comm;
    char *path;
    FILE *stream; /* on rank 0, unless there is no file */
    IoFileEntry *claim;
    long body; /* where the headings end */
} IoTextFile;

/* Enters the file in the register and locks it. With a NULL path, the other functions do nothing.
 * In a hybrid job the ranks' options may differ: rank 0's path counts. Close the file in any case.
 */
MUST_USE Status io_text_file_open(IoTextFile *file, IoFiles *files, const char *path, IoFileUse use,
                                  bool append);
void io_text_file_close(IoTextFile *file);

void io_text_file_printf(IoTextFile *file, const char *format, ...) BASE_PRINTF(2, 3);

/* Hands the text to the system, so that others can read it, and reports any failed write. */
MUST_USE Status io_text_file_flush(IoTextFile *file);

/* Marks the end of the headings, and later drops all that follows them. */
void io_text_file_mark(IoTextFile *file);
MUST_USE Status io_text_file_rewind(IoTextFile *file);

#endif
