/* Turns the bytes of a file into lines. */
#include "formats/text/text.h"

#include "base/memory.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static FormatLines *lines_create(const char *name, FILE *file, char *memory) {
    FormatLines *lines = BASE_NEW(FormatLines, 1);
    lines->name = base_format("%s", name);
    lines->file = file;
    lines->memory = memory;
    lines->line = BASE_NEW(char, FORMAT_MAX_LINE_BYTES + 1);
    return lines;
}

Status format_lines_open(const char *path, FormatLines **lines) {
    FILE *file = path ? fopen(path, "rb") : stdin;
    if (!file) return BAD_INPUT("cannot open '%s': %s", path, strerror(errno));
    *lines = lines_create(path ? path : "stdin", file, NULL);
    return STATUS_OK;
}

static FormatLines *lines_of_bytes(const char *name, const char *bytes, size_t size) {
    char *memory = BASE_NEW(char, size + 1);
    if (size) memcpy(memory, bytes, size);
    FILE *file = fmemopen(memory, size, "r");
    if (!file) base_die("cannot read '%s' from memory: %s", name, strerror(errno));
    return lines_create(name, file, memory);
}

FormatLines *format_lines_create(const char *name, const char *text) {
    return lines_of_bytes(name, text, strlen(text));
}

void format_lines_destroy(FormatLines *lines) {
    if (!lines) return;
    if (lines->file != stdin) fclose(lines->file);
    free(lines->name);
    free(lines->memory);
    free(lines->line);
    free(lines);
}

Status format_lines_locate(const FormatLines *lines, Status status) {
    return base_status_prefix(status, "%s:%" PRId64 ": ", lines->name,
                              lines->number ? lines->number : 1);
}

/* The characters that editors and web pages add and nobody sees, in UTF-8. */
static const struct {
    const char *bytes;
    bool is_blank;
} invisibles[] = {
    {"\xEF\xBB\xBF", false}, /* byte-order mark */
    {"\xE2\x80\x8B", false}, /* zero-width space */
    {"\xC2\xA0", true},      /* no-break space */
    {"\xE2\x80\xAF", true},  /* narrow no-break space */
    {"\xE2\x80\x89", true},  /* thin space */
};

/* The line's length after any invisible character at its end is dropped or made a blank. */
static size_t without_invisible_end(char *line, size_t length) {
    for (int i = 0; i < BASE_LENGTH(invisibles); i++) {
        size_t size = strlen(invisibles[i].bytes);
        if (length < size || memcmp(line + length - size, invisibles[i].bytes, size) != 0) continue;
        line[length - size] = ' ';
        return length - size + invisibles[i].is_blank;
    }
    return length;
}

static Status refuse_binary(const char *start) {
    if (!strncmp(start, "\xFF\xFE", 2) || !strncmp(start, "\xFE\xFF", 2))
        return BAD_INPUT("the file is in UTF-16; save it as UTF-8 or ASCII");
    if (!strncmp(start, "\x1F\x8B", 2))
        return BAD_INPUT("the file is compressed; unpack it with gunzip");
    return BAD_INPUT("the file is not plain text: it holds binary data");
}

/* `byte` ends a line. If it is the first half of a CRLF, this takes the second too. */
static void finish_ending(FILE *file, int byte) {
    if (byte == '\r' && (byte = getc_unlocked(file)) != '\n') ungetc(byte, file);
}

void format_lines_skip_rest(FormatLines *lines) {
    int byte = 0;
    while (byte != EOF && byte != '\n' && byte != '\r') byte = getc_unlocked(lines->file);
    finish_ending(lines->file, byte);
}

/* Reads on from the line's first byte, through its ending. */
static Status read_line(FormatLines *lines, int byte) {
    size_t length = 0;
    for (size_t seen = 0; byte != EOF && byte != '\n' && byte != '\r'; seen++) {
        if (seen == FORMAT_MAX_LINE_BYTES)
            return BAD_INPUT("the line is longer than the limit of %d bytes",
                             FORMAT_MAX_LINE_BYTES);
        lines->line[length++] = (char)byte;
        if (byte < '\t') return refuse_binary(lines->line);
        if (byte > 0x7F) length = without_invisible_end(lines->line, length);
        byte = getc_unlocked(lines->file);
    }
    lines->line[length] = '\0';
    finish_ending(lines->file, byte);
    return STATUS_OK;
}

Status format_lines_next(FormatLines *lines) {
    lines->cursor = NULL;
    int first = getc_unlocked(lines->file);
    if (first != EOF) {
        lines->number++;
        TRY(format_lines_locate(lines, read_line(lines, first)));
        lines->cursor = lines->line;
    }
    if (!ferror(lines->file)) return STATUS_OK;
    return BAD_INPUT("cannot read '%s': %s", lines->name, strerror(errno));
}

bool format_lines_is_blank(const FormatLines *lines) {
    const char first = lines->cursor[strspn(lines->cursor, FORMAT_BLANKS)];
    return first == '\0' || first == '#';
}

Status format_lines_next_nonblank(FormatLines *lines) {
    do TRY(format_lines_next(lines));
    while (lines->cursor && format_lines_is_blank(lines));
    return STATUS_OK;
}

char *format_lines_word(FormatLines *lines) {
    return lines->cursor ? format_text_next_word(&lines->cursor) : NULL;
}

static Status copy_lines(FormatLines *lines, FILE *copy) {
    for (;;) {
        TRY(format_lines_next(lines));
        if (!lines->cursor) return STATUS_OK;
        if (fprintf(copy, "%s\n", lines->cursor) < 0)
            base_die("out of memory for '%s'", lines->name);
        if (ftell(copy) > FORMAT_MAX_TEXT_BYTES)
            return format_lines_locate(
                lines,
                BAD_INPUT("the file is larger than the limit of %d bytes", FORMAT_MAX_TEXT_BYTES));
    }
}

static Status read_text(const char *path, char **text, size_t *size) {
    FormatLines *lines = NULL;
    Status status = format_lines_open(path, &lines);
    if (!lines) return status;
    FILE *copy = format_text_stream(text, size);
    status = copy_lines(lines, copy);
    fclose(copy);
    format_lines_destroy(lines);
    return status;
}

Status format_text_clean(const char *name, const char *bytes, size_t size, int64_t *lines,
                         char **text) {
    FormatLines *reader = lines_of_bytes(name, bytes, size);
    reader->number = *lines;
    size_t length = 0;
    FILE *copy = format_text_stream(text, &length);
    Status status = copy_lines(reader, copy);
    fclose(copy);
    *lines = reader->number;
    format_lines_destroy(reader);
    return status;
}

Status format_text_load(Comm *comm, const char *path, char **text) {
    char *bytes = NULL;
    size_t size = 0;
    Status status = comm_agree(comm, comm_rank(comm) ? STATUS_OK : read_text(path, &bytes, &size));
    if (status) {
        free(bytes);
        return status;
    }
    comm_broadcast(comm, &size, sizeof size, 0);
    *text = bytes ? bytes : BASE_NEW(char, size + 1);
    comm_broadcast(comm, *text, size, 0);
    return STATUS_OK;
}
