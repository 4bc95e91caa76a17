/* A text file that grows during a run. Every rank calls these, and rank 0's text is written. */
#ifndef FORMATS_TEXT_FILE_H
#define FORMATS_TEXT_FILE_H

#include "formats/files.h"

#include <stdio.h>

typedef struct {
    Comm *comm;
    char *path;
    FILE *stream; /* on rank 0, unless there is no file */
    FormatFileEntry *claim;
} FormatTextFile;

/* Adds the file to `files` and locks it. With a NULL path, the other functions do nothing. If the
 * ranks give different paths, that of rank 0 counts. Close the file even if this fails. */
MUST_USE Status format_text_file_open(FormatTextFile *file, FormatFiles *files, const char *path,
                                      FormatFileUse use, bool append);
void format_text_file_close(FormatTextFile *file);

void format_text_file_printf(FormatTextFile *file, const char *format, ...) BASE_PRINTF(2, 3);

/* Hands the text to the system, so that others can read it, and reports any failed write. */
MUST_USE Status format_text_file_flush(FormatTextFile *file);

/* Drops all but the first `size` bytes, and goes on writing from there. */
MUST_USE Status format_text_file_cut(FormatTextFile *file, long size);

#endif
