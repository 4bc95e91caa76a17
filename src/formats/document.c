#include "formats/document.h"

#include "formats/text/text.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static void start_line(const FormatDocument *document, int depth) {
    fprintf(document->stream, "\n%*s", 2 * (document->yaml ? depth - 1 : depth), "");
}

/* Writes what goes in front of a value, but for the blank after a key or a dash. */
static void start_item(FormatDocument *document, const char *key) {
    if (!document->depth) return;
    const bool in_row = document->kinds[document->depth - 1] == FORMAT_DOCUMENT_ROW;
    if (document->has_item && (in_row || !document->yaml))
        fputs(in_row ? ", " : ",", document->stream);
    document->has_item = true;
    if (in_row) return;
    start_line(document, document->depth);
    if (key)
        fprintf(document->stream, document->yaml ? "%s:" : "\"%s\":", key);
    else if (document->yaml)
        fputc('-', document->stream);
}

static void start_value(FormatDocument *document, const char *key) {
    start_item(document, key);
    const bool in_list =
        document->depth && document->kinds[document->depth - 1] == FORMAT_DOCUMENT_LIST;
    if (key || (document->yaml && in_list)) fputc(' ', document->stream);
}

void format_document_open(FormatDocument *document, const char *key, FormatDocumentKind kind) {
    if (document->yaml && kind != FORMAT_DOCUMENT_ROW) {
        if (!document->depth) fputs("---", document->stream);
        start_item(document, key);
    } else {
        start_value(document, key);
        fputc(kind == FORMAT_DOCUMENT_MAP ? '{' : '[', document->stream);
    }
    document->kinds[document->depth++] = kind;
    document->has_item = false;
}

void format_document_close(FormatDocument *document) {
    const FormatDocumentKind kind = document->kinds[--document->depth];
    if (document->yaml && kind != FORMAT_DOCUMENT_ROW) {
        if (!document->has_item)
            fputs(kind == FORMAT_DOCUMENT_MAP ? " {}" : " []", document->stream);
    } else {
        if (document->has_item && kind != FORMAT_DOCUMENT_ROW)
            start_line(document, document->depth);
        fputc(kind == FORMAT_DOCUMENT_MAP ? '}' : ']', document->stream);
    }
    document->has_item = true;
    if (!document->depth) fputc('\n', document->stream);
}

/* The length of the well-formed UTF-8 sequence at `bytes`, or 0. The C library's decoders depend on
 * which locales are installed. */
static int decode(const unsigned char *bytes, uint32_t *code) {
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    *code = bytes[0];
    if (*code < 0x80) return 1;
    const int length = __builtin_clz(~(*code << 24));
    if (length < 2 || length > 4) return 0;
    *code &= 0x7FU >> length;
    for (int k = 1; k < length; k++) {
        if ((bytes[k] & 0xC0) != 0x80) return 0;
        *code = *code << 6 | (bytes[k] & 0x3FU);
    }
    const bool surrogate = *code >= 0xD800 && *code < 0xE000;
    return *code < least[length] || *code > 0x10FFFF || surrogate ? 0 : length;
}

/* The two languages share these escapes, but differ in those for characters past U+FFFF. */
static void write_quoted(FILE *stream, const char *text) {
    fputc('"', stream);
    while (*text) {
        uint32_t code = 0;
        const int length = decode((const unsigned char *)text, &code);
        if (!length)
            fputs("\\ufffd", stream);
        else if (code == '"' || code == '\\')
            fprintf(stream, "\\%c", *text);
        else if (code < ' ' || (code > '~' && code <= 0xFFFF))
            fprintf(stream, "\\u%04" PRIx32, code);
        else
            fwrite(text, 1, (size_t)length, stream);
        text += length ? length : 1;
    }
    fputc('"', stream);
}

static void write_word(FormatDocument *document, const char *key, const char *word) {
    start_value(document, key);
    fputs(word, document->stream);
}

void format_document_text(FormatDocument *document, const char *key, const char *text) {
    write_word(document, key, text ? "" : "null");
    if (text) write_quoted(document->stream, text);
}

void format_document_number(FormatDocument *document, const char *key, double value) {
    if (!isfinite(value)) {
        write_word(document, key, "null");
        return;
    }
    char text[32];
    for (int digits = 15; digits <= 17; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, value);
        if (strtod(text, NULL) == value) break;
    }
    /* YAML 1.1 takes 1e-05, which has no point, for text. */
    if (strchr(text, 'e') && !strchr(text, '.')) snprintf(text, sizeof text, "%.1e", value);
    write_word(document, key, text);
}

void format_document_integer(FormatDocument *document, const char *key, int64_t value) {
    start_value(document, key);
    fprintf(document->stream, "%" PRId64, value);
}

void format_document_flag(FormatDocument *document, const char *key, bool value) {
    write_word(document, key, value ? "true" : "false");
}

void format_document_texts(FormatDocument *document, const char *key, const char *const *texts) {
    format_document_open(document, key, FORMAT_DOCUMENT_ROW);
    for (; *texts; texts++) format_document_text(document, NULL, *texts);
    format_document_close(document);
}

void format_document_integers(FormatDocument *document, const char *key, const int *values,
                              int count) {
    format_document_open(document, key, FORMAT_DOCUMENT_ROW);
    for (int k = 0; k < count; k++) format_document_integer(document, NULL, values[k]);
    format_document_close(document);
}

void format_document_numbers(FormatDocument *document, const char *key, const double *values,
                             int count) {
    format_document_open(document, key, FORMAT_DOCUMENT_ROW);
    for (int k = 0; k < count; k++) format_document_number(document, NULL, values[k]);
    format_document_close(document);
}

Status format_document_close_file(const char *path, FILE *stream) {
    const bool failed = ferror(stream);
    if (fclose(stream) == 0 && !failed) return STATUS_OK;
    return RUN_FAILED("cannot write to %s: %s", path, strerror(errno));
}
