/* Keeps track of the files that a job reads and writes, so that no output replaces an input and no
 * two outputs share a file, however their names are spelled. Devices and pipes are exempt. Rank 0
 * holds the records, and functions that take a FormatFiles are collective. */
#ifndef FORMATS_FILES_H
#define FORMATS_FILES_H

#include "comm/comm.h"

typedef enum {
    /* What a job reads. */
    FORMAT_FILE_SCRIPT = 1 << 0, /* the input that it was started on */
    FORMAT_FILE_POTENTIAL = 1 << 1,
    FORMAT_FILE_INCLUDE = 1 << 2, /* a further script, which `print` may rewrite */
    FORMAT_FILE_STATE = 1 << 3,   /* a data or restart file, over which a state may be saved */
    /* What it writes. */
    FORMAT_FILE_SAVE = 1 << 4,  /* a data or restart file */
    FORMAT_FILE_DUMP = 1 << 5,  /* a dump or the JSON report */
    FORMAT_FILE_LOG = 1 << 6,   /* a log or an average, to which printed lines may be appended */
    FORMAT_FILE_PRINT = 1 << 7, /* printed text, which may be an input later */
    FORMAT_FILE_PRINT_APPEND = 1 << 8,
    FORMAT_FILE_FIX_PRINT = 1 << 9,
    FORMAT_FILE_FIX_PRINT_APPEND = 1 << 10,
    /* What `shell` does to a name. */
    FORMAT_FILE_MADE = 1 << 11, /* it may become a folder */
    FORMAT_FILE_GONE = 1 << 12
} FormatFileUse;

typedef struct FormatFileEntry FormatFileEntry;

/* Set `comm` and zero the rest. */
typedef struct FormatFiles {
    Comm *comm;
    void *by_name, *by_inode; /* trees of tsearch */
    FormatFileEntry *claims;
    bool ignores_later; /* set while look-ahead reads lines that will never run */
    /* While look-ahead reads lines behind a `shell cd`: the folder that they will run in, or "" if
     * that is unknown. Otherwise NULL. */
    const char *later_folder;
    bool changes_folder; /* some line of the script does */
} FormatFiles;

void format_files_clear(FormatFiles *files);

/* The path by which a file of `later_folder` is reached now, as a new string; or NULL if that
 * cannot be known. Not collective. */
char *format_files_locate(const FormatFiles *files, const char *path);

/* A new string with the absolute path that has no links, dots or double slashes. The file and its
 * folders need not exist. Not collective. */
char *format_files_real_name(const char *path);

/* Records an input that is read now or, with `later`, further on in the script. */
void format_files_add_input(FormatFiles *files, const char *path, FormatFileUse use, bool later);

/* Whether the file may be read ahead of time: it is no pipe, and nothing prints to it.
 */
bool format_files_is_fixed_text(FormatFiles *files, const char *path);

/* Fails if it is already certain that the file cannot be written: its folder is missing, say, or it
 * is an input. It records nothing, except that a print to the file is to come. */
MUST_USE Status format_files_check_output(FormatFiles *files, const char *path, FormatFileUse use);

/* Call this before opening a file to write; a NULL path is none. Unless `claim` is NULL, the name
 * stays reserved against other outputs and other jobs until *claim, which starts as NULL, is
 * released. Release it even if this fails. */
MUST_USE Status format_files_add_output(FormatFiles *files, const char *path, FormatFileUse use,
                                        FormatFileEntry **claim);

/* Whether the path, from the present folder, leads to the file that was claimed. */
bool format_files_is_claimed(FormatFiles *files, const char *path, const FormatFileEntry *claim);

/* For a name that is opened later, or again and again: checks that it can be written from the
 * present folder, and moves its claim there. */
MUST_USE Status format_files_renew(FormatFiles *files, const char *path, FormatFileUse use,
                                   FormatFileEntry **claim);

/* Records that a later line makes or removes the name, so that look-ahead allows for it. */
void format_files_expect(FormatFiles *files, const char *path, FormatFileUse use);

/* Each changes the file system and the records together, and returns NULL or why it has not. An
 * open output is neither removed nor replaced. Only rank 0 calls these. */
const char *format_files_remove(FormatFiles *files, const char *path);
const char *format_files_move(FormatFiles *files, const char *from, const char *to);

/* Takes NULL too. */
void format_files_release(FormatFileEntry *claim);

#endif
