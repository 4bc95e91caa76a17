/* Divides a script's text into commands, and a command into words. */
#include "script/language/words.h"

#include "base/memory.h"
#include "formats/text/text.h"

#include <string.h>

#define TRIPLE_QUOTE "\"\"\""

/* The quote that `text` starts with, or "". */
static const char *opening_quote(const char *text) {
    if (*text == '\'') return "'";
    if (*text != '"') return "";
    return strncmp(text, TRIPLE_QUOTE, 3) ? "\"" : TRIPLE_QUOTE;
}

size_t script_syntax_scan_quotation(const char *text) {
    const char *quote = opening_quote(text);
    const char *end = *quote ? strstr(text + strlen(quote), quote) : NULL;
    return end ? (size_t)(end - text) + strlen(quote) : 0;
}

static bool toggles_triple_quote(const char *line, size_t length) {
    bool toggles = false;
    const char *end = line + length;
    for (; (line = memmem(line, (size_t)(end - line), TRIPLE_QUOTE, 3)); line += 3)
        toggles = !toggles;
    return toggles;
}

static size_t without_trailing_blanks(const char *line, size_t length) {
    while (length && strchr(FORMAT_BLANKS, line[length - 1])) length--;
    return length;
}

/* A command goes on after a line that ends in '&', and within triple quotes. */
static Status write_joined_lines(const char **cursor, int *line, FILE *joined) {
    const char *start = *cursor;
    for (bool quoted = false; **cursor;) {
        const char *text = *cursor;
        size_t length = strcspn(text, "\n");
        *cursor += length + (text[length] == '\n');
        ++*line;
        if (*cursor - start > FORMAT_MAX_LINE_BYTES + 1)
            return BAD_INPUT("the command is longer than the limit of %d bytes",
                             FORMAT_MAX_LINE_BYTES);
        quoted ^= toggles_triple_quote(text, length);
        size_t visible = without_trailing_blanks(text, length);
        bool continued = visible && text[visible - 1] == '&';
        fwrite(text, 1, continued ? visible - 1 : length, joined);
        if (!continued && !quoted) return STATUS_OK;
        if (!continued) fputc('\n', joined);
    }
    return BAD_INPUT("the file ends within this command: the line after a '&' or a "
                     "closing " TRIPLE_QUOTE " is missing");
}

Status script_syntax_join_lines(const char **cursor, int *line, char **command) {
    size_t size = 0;
    FILE *joined = format_text_stream(command, &size);
    Status status = write_joined_lines(cursor, line, joined);
    fclose(joined);
    return status;
}

void script_syntax_cut_comment(char *command) {
    while (*command && *command != '#') {
        size_t quotation = script_syntax_scan_quotation(command);
        command += quotation ? quotation : 1;
    }
    *command = '\0';
}

static bool starts_with_curly_quote(const char *text) {
    return !strncmp(text, "\xE2\x80", 2) && text[2] && strchr("\x98\x99\x9C\x9D\x9E", text[2]);
}

/* Cuts out the word that starts at *cursor. */
static Status cut_word(char **cursor, char **word) {
    char *text = *cursor;
    if (starts_with_curly_quote(text))
        return BAD_INPUT("%.3s is a typographic quote; type a plain \" or '", text);
    const char *quote = opening_quote(text);
    if (!*quote) {
        *word = format_text_next_word(cursor);
        return STATUS_OK;
    }
    char *end = text + script_syntax_scan_quotation(text);
    if (end == text) return BAD_INPUT("a closing %s is missing", quote);
    if (!strchr(FORMAT_BLANKS, *end))
        return BAD_INPUT("a blank is missing after a closing %s", quote);
    *(end - strlen(quote)) = '\0';
    *word = text + strlen(quote);
    *cursor = end;
    return STATUS_OK;
}

Status script_syntax_split(char *command, ScriptWords *words) {
    *words = (ScriptWords){.word = BASE_NEW(char *, strlen(command) / 2 + 1)};
    while (command && *(command += strspn(command, FORMAT_BLANKS)))
        TRY(cut_word(&command, &words->word[words->count++]));
    return STATUS_OK;
}
