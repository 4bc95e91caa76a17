/* Gives every rank the lines of a data file, cut into words. */
#include "formats/data/reader.h"

#include "base/memory.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* A piece ends with the line that takes it past this size. */
enum { PIECE_BYTES = 1 << 18 };

static Status read_piece(FormatDataSource *source, size_t *size) {
    while (*size < PIECE_BYTES) {
        TRY(format_lines_next(source->file));
        if (!source->file->cursor) break;
        char *end = stpcpy(source->piece + *size, source->file->cursor);
        *end = '\n';
        *size = (size_t)(end + 1 - source->piece);
    }
    return STATUS_OK;
}

/* Gives NULL at the end of the file. */
static Status next_line(FormatDataSource *source, char **line) {
    if (!*source->cursor) {
        size_t size = 0;
        TRY(comm_agree(source->comm, source->file ? read_piece(source, &size) : STATUS_OK));
        comm_broadcast(source->comm, &size, sizeof size, 0);
        comm_broadcast(source->comm, source->piece, size, 0);
        source->piece[size] = '\0';
        source->cursor = source->piece;
    }
    *line = *source->cursor ? strsep(&source->cursor, "\n") : NULL;
    source->number += *line != NULL;
    return STATUS_OK;
}

Status format_data_source_open(FormatDataSource *source, Comm *comm, const char *path) {
    *source = (FormatDataSource){.path = path, .comm = comm};
    source->cursor = source->piece = BASE_NEW(char, PIECE_BYTES + FORMAT_MAX_LINE_BYTES + 2);
    TRY(comm_agree(comm,
                   comm_rank(comm) == 0 ? format_lines_open(path, &source->file) : STATUS_OK));
    char *title = NULL;
    TRY(next_line(source, &title));
    if (!title) return BAD_INPUT("%s is empty", path);
    return format_data_source_next(source);
}

void format_data_source_close(FormatDataSource *source) {
    format_lines_destroy(source->file);
    free(source->piece);
}

Status format_data_source_next(FormatDataSource *source) {
    source->count = 0;
    memset((void *)source->word, 0, sizeof source->word);
    while (source->count == 0) {
        char *line = NULL;
        TRY(next_line(source, &line));
        if (!line) break;
        source->comment = format_text_cut_comment(line);
        for (char *word = NULL; (word = format_text_next_word(&line)); source->count++)
            if (source->count < FORMAT_DATA_MAX_WORDS) source->word[source->count] = word;
    }
    return STATUS_OK;
}

bool format_data_source_says(const FormatDataSource *source, int first, const char *phrase) {
    for (; source->word[first]; first++) {
        const size_t length = strcspn(phrase, " ");
        if (strlen(source->word[first]) != length) return false;
        if (strncmp(source->word[first], phrase, length) != 0) return false;
        phrase += length + (phrase[length] == ' ');
    }
    return !*phrase;
}

Status format_data_source_locate(const FormatDataSource *source, Status status) {
    return base_status_prefix(status, "%s:%" PRId64 ": ", source->path, source->number);
}
