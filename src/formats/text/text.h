/* Reads text as people save and type it: lines, words, numbers, names and printf formats. Failures
 * have the code STATUS_BAD_INPUT. Only format_text_load is collective. */
#ifndef FORMATS_TEXT_TEXT_H
#define FORMATS_TEXT_TEXT_H

#include "comm/comm.h"

#include <stdio.h>

enum { FORMAT_MAX_LINE_BYTES = 1 << 20, FORMAT_MAX_TEXT_BYTES = 1 << 26 };

/* open_memstream, which ends the job if memory has run out. */
FILE *format_text_stream(char **text, size_t *size);

/* ---- Lines ----
 * A reader drops a byte-order mark, ends lines at LF, CRLF or CR, needs no last newline, and turns
 * no-break spaces into spaces. It refuses UTF-16, binary data and lines past the limit. */
typedef struct {
    char *
        cursor; /* what is left of the present line, which the caller may change; NULL at the end */
    char *name, *line;
    FILE *file;
    char *memory; /* what `file` reads, if that is a string */
    int64_t number;
} FormatLines;

/* Streams a file of any size; a NULL path is standard input. */
MUST_USE Status format_lines_open(const char *path, FormatLines **lines);
/* Reads a copy of a string; `name` stands for the file in messages. */
FormatLines *format_lines_create(const char *name, const char *text);
void format_lines_destroy(FormatLines *lines);

/* Moves the cursor to the next line. A failure already names the file and the line. */
MUST_USE Status format_lines_next(FormatLines *lines);
/* The same, but it skips lines that are blank or hold only a # comment. */
MUST_USE Status format_lines_next_nonblank(FormatLines *lines);
/* Whether the present line is such a line. */
bool format_lines_is_blank(const FormatLines *lines);
/* After a seek to the middle of a line, passes over the rest of it without counting it. */
void format_lines_skip_rest(FormatLines *lines);
/* Cuts the next word out of the present line. NULL if there is none. */
char *format_lines_word(FormatLines *lines);
/* Puts "file:line: " in front of a failure's message. Success passes through. */
MUST_USE Status format_lines_locate(const FormatLines *lines, Status status);

/* Rank 0 reads a whole file (standard input if `path` is NULL), and every rank gets the status and
 * its own copy of the text, in which each line ends with one LF. */
MUST_USE Status format_text_load(Comm *comm, const char *path, char **text);
/* The same text from bytes in memory, on this rank alone. Free it even after a failure. *lines
 * counts the lines before these, and then these too. */
MUST_USE Status format_text_clean(const char *name, const char *bytes, size_t size, int64_t *lines,
                                  char **text);

/* ---- Words ---- */

#define FORMAT_BLANKS " \t\n\v\f\r"

/* Cuts the next blank-separated word out of a line and moves the cursor on; NULL at the end. */
char *format_text_next_word(char **cursor);
/* Ends the line at its first '#'. Returns what followed it, or NULL if there was none. */
char *format_text_cut_comment(char *line);

/* ---- Numbers ----
 * The whole word must be one finite decimal number. A Unicode minus and Fortran's 1.0D-3 are read
 * as meant; 0,8442 and 2.5x are refused. `what` names the value, as in "the cutoff". A NULL word
 * fails as "the cutoff is missing". */
MUST_USE Status format_text_double(const char *word, const char *what, double *value);
/* Also takes a whole number written as 1e6 or 100.0. */
MUST_USE Status format_text_long(const char *word, const char *what, int64_t least, int64_t most,
                                 int64_t *value);
MUST_USE Status format_text_int(const char *word, const char *what, int least, int most,
                                int *value);
/* An atom type. The word counts from 1, and the result from 0. */
MUST_USE Status format_text_type(const char *word, int type_count, int *type);
/* Reads the number that `text` starts with. Returns its length in bytes: 0 if there is none. */
size_t format_text_scan_double(const char *text, double *value);
/* The same for a minus sign, plain or typeset. */
size_t format_text_scan_minus(const char *text);

/* ---- Names ---- */

/* How many letters, digits and underscores `text` starts with. */
size_t format_text_scan_name(const char *text);
/* Whether `word` is one of the blank-separated words of `list`. */
bool format_is_among(const char *word, const char *list);
/* Appends a list such as "lj, metal or real" to a failure's message. `names` ends with NULL. */
MUST_USE Status format_text_offer(Status failure, const char *const *names);
/* The one of `names`, which ends with NULL, that `word` may be a misspelling of, or NULL. */
const char *format_text_nearest(const char *word, const char *const *names);
/* Fails with "unknown WHAT 'WORD'", and the nearest of the names or, if few, all of them. */
MUST_USE Status format_text_unknown(const char *what, const char *word, const char *const *names);

/* ---- Formats ---- */

typedef enum { FORMAT_PRINTF_DOUBLE, FORMAT_PRINTF_LONG } FormatPrintfKind;

/* Checks that a user's printf format has exactly one conversion, of that kind (e, f or g; d or i
 * with any length modifier), whose width and precision are at most FORMAT_MAX_PRINTF_WIDTH. */
enum { FORMAT_MAX_PRINTF_WIDTH = 99 };
MUST_USE Status format_printf_check(const char *format, FormatPrintfKind kind);

/* For a format that has passed the check: a new string, and two that work like snprintf. */
char *format_printf_text(const char *format, double value);
int format_printf_double(char *buffer, size_t size, const char *format, double value);
int format_printf_long(char *buffer, size_t size, const char *format, int64_t value);

#endif
