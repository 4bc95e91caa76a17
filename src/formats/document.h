/* Writes nested maps and lists as JSON or as YAML, with all text properly escaped. */
#ifndef FORMATS_DOCUMENT_H
#define FORMATS_DOCUMENT_H

#include "base/status.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum { FORMAT_DOCUMENT_MAX_DEPTH = 8 };

/* A row is a list of plain values that stays on one line. */
typedef enum { FORMAT_DOCUMENT_MAP, FORMAT_DOCUMENT_LIST, FORMAT_DOCUMENT_ROW } FormatDocumentKind;

/* Set the first two members and zero the rest. */
typedef struct {
    FILE *stream;
    bool yaml;
    int depth;
    FormatDocumentKind kinds[FORMAT_DOCUMENT_MAX_DEPTH];
    bool has_item; /* the innermost open container does */
} FormatDocument;

/* Keys are plain identifiers. They are NULL for the outermost map and for the items of a list. */
void format_document_open(FormatDocument *document, const char *key, FormatDocumentKind kind);
void format_document_close(FormatDocument *document);

/* NULL text, and a number that is not finite, become null. Bytes that are not UTF-8 become U+FFFD.
 * A number has as many digits as it takes to read it back exactly. */
void format_document_text(FormatDocument *document, const char *key, const char *text);
void format_document_number(FormatDocument *document, const char *key, double value);
void format_document_integer(FormatDocument *document, const char *key, int64_t value);
void format_document_flag(FormatDocument *document, const char *key, bool value);
/* `texts` ends with NULL. */
void format_document_texts(FormatDocument *document, const char *key, const char *const *texts);
void format_document_integers(FormatDocument *document, const char *key, const int *values,
                              int count);
void format_document_numbers(FormatDocument *document, const char *key, const double *values,
                             int count);

/* Closes a stream, and fails if any write to it did. `path` names it in the message. */
MUST_USE Status format_document_close_file(const char *path, FILE *stream);

#endif
