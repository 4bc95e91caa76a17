/* Writes nested maps and lists as JSON or as YAML, with all text properly escaped. */
#ifndef IO_DOCUMENT_H
#define IO_DOCUMENT_H

#include "base/status.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum { IO_DOCUMENT_MAX_DEPTH = 8 };

/* A row is a list of plain values that stays on one line. */
typedef enum { IO_DOCUMENT_MAP, IO_DOCUMENT_LIST, IO_DOCUMENT_ROW } IoDocumentKind;

/* Set the first two members and zero the rest. */
typedef struct {
    FILE *stream;
    bool yaml;
    int depth;
    IoDocumentKind kinds[IO_DOCUMENT_MAX_DEPTH];
    bool has_item; /* the innermost open container does */
} IoDocument;

/* Keys are plain identifiers. They are NULL for the outermost map and for the items of a list. */
void io_document_open(IoDocument *document, const char *key, IoDocumentKind kind);
void io_document_close(IoDocument *document);

/* NULL text, and a number that is not finite, become null. Bytes that are not UTF-8 become U+FFFD.
 * A number has as many digits as it takes to read it back exactly. */
void io_document_text(IoDocument *document, const char *key, const char *text);
void io_document_number(IoDocument *document, const char *key, double value);
void io_document_integer(IoDocument *document, const char *key, int64_t value);
void io_document_flag(IoDocument *document, const char *key, bool value);
void io_document_integers(IoDocument *document, const char *key, const int *values, int count);
void io_document_numbers(IoDocument *document, const char *key, const double *values, int count);

/* Closes a stream, and fails if any write to it did. `path` names it in the message. */
MUST_USE Status io_document_close_file(const char *path, FILE *stream);

#endif
