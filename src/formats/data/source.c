/* Reads the lines of a data file, each on the rank whose part of the file it starts in. */
#include "formats/data/reader.h"

#include "base/memory.h"
#include "formats/gzip.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* --- Cutting the file into parts. */

/* Enough to tell a file from another of the same name. It is all 0 for what cannot be read in
 * parts, such as a pipe or the text of a gzip file. */
typedef struct {
    int64_t bytes, changed;
} Identity;

static Identity identify(const FormatLines *file) {
    struct stat about;
    if (!file || fstat(fileno(file->file), &about) < 0 || !S_ISREG(about.st_mode))
        return (Identity){0};
    return (Identity){about.st_size, about.st_mtime};
}

/* Returns the size of rank 0's file if all ranks could open that file, and else 0. Collective. */
static int64_t open_on_other_ranks(FormatDataSource *source) {
    Identity first = identify(source->file);
    comm_broadcast(source->comm, &first, sizeof first, 0);
    if (first.bytes && !source->file)
        base_status_destroy(format_lines_open(source->path, &source->file));
    const Identity own = identify(source->file);
    int64_t bytes = own.bytes == first.bytes && own.changed == first.changed ? own.bytes : 0;
    comm_reduce_longs(source->comm, COMM_MIN, &bytes, 1);
    return bytes;
}

static Status seek(const FormatDataSource *source, int64_t offset) {
    if (fseeko(source->file->file, offset, SEEK_SET) == 0) return STATUS_OK;
    return BAD_INPUT("cannot read '%s': %s", source->path, strerror(errno));
}

/* Moves to the first line that starts after the byte at `offset`. */
static Status seek_line_after(const FormatDataSource *source, int64_t offset) {
    TRY(seek(source, offset));
    format_lines_skip_rest(source->file);
    return STATUS_OK;
}

/* Counts the lines that start from here up to the byte at `last`, and the entries among them, and
 * then comes back. A line that cannot be read is the last entry, and fails when its turn comes. */
static Status count_part(const FormatDataSource *source, int64_t last, int64_t *lines,
                         int64_t *entries) {
    FormatLines *file = source->file;
    const int64_t start = ftello(file->file), number = file->number;
    Status fault = STATUS_OK;
    while (!fault && ftello(file->file) <= last) {
        fault = format_lines_next(file);
        if (!fault && !file->cursor) break;
        *entries += fault || !format_lines_is_blank(file);
    }
    base_status_destroy(fault);
    *lines = file->number;
    file->number = number;
    return seek(source, start);
}

/* Gives each rank the lines that start in an equal share of the bytes. The last part runs to the
 * end of the file and needs no counting, so a lone reader reads the file only once. Collective. */
static Status find_parts(FormatDataSource *source) {
    Comm *comm = source->comm;
    const int64_t bytes = open_on_other_ranks(source);
    const int rank = comm_rank(comm), readers = bytes ? comm_size(comm) : 1;
    const int64_t share = bytes / readers;
    int64_t lines = 0, entries = 0;
    Status status = rank > 0 && rank < readers ? seek_line_after(source, rank * share) : STATUS_OK;
    if (!status && rank < readers - 1)
        status = count_part(source, (rank + 1) * share, &lines, &entries);
    TRY(comm_agree(comm, status));
    const int64_t lines_before = comm_prefix_sum(comm, lines);
    const int64_t entries_before = comm_prefix_sum(comm, entries);
    if (rank >= readers) return STATUS_OK;
    source->file->number += lines_before;
    source->own_next = entries_before;
    source->own_end = rank < readers - 1 ? entries_before + entries : INT64_MAX;
    return STATUS_OK;
}

static Status open_past_title(FormatDataSource *source) {
    TRY(format_lines_open(source->path, &source->file));
    TRY(format_gzip_unpack(&source->file->file, source->path));
    TRY(format_lines_next(source->file));
    return source->file->cursor ? STATUS_OK : BAD_INPUT("%s is empty", source->path);
}

Status format_data_source_open(FormatDataSource *source, Comm *comm, const char *path) {
    *source = (FormatDataSource){.path = path, .comm = comm};
    TRY(comm_agree(comm, comm_rank(comm) == 0 ? open_past_title(source) : STATUS_OK));
    TRY(find_parts(source));
    return format_data_source_move_to(source, 0);
}

void format_data_source_close(FormatDataSource *source) {
    format_lines_destroy(source->file);
    free(source->shared_line);
}

/* --- Reading entries. */

/* Makes this the present line. It is NULL at the end of the file. */
static void cut_into_words(FormatDataSource *source, char *line, int64_t number) {
    source->number = number;
    source->count = 0;
    memset((void *)source->word, 0, sizeof source->word);
    if (!line) return;
    source->comment = format_text_cut_comment(line);
    for (char *word = NULL; (word = format_text_next_word(&line)); source->count++)
        if (source->count < FORMAT_DATA_MAX_WORDS) source->word[source->count] = word;
}

bool format_data_source_has_own(const FormatDataSource *source, int64_t end) {
    return source->own_next < source->own_end && source->own_next < end;
}

static Status read_own(FormatDataSource *source) {
    source->entry = source->own_next++;
    return format_lines_next_nonblank(source->file);
}

Status format_data_source_next_own(FormatDataSource *source) {
    TRY(read_own(source));
    cut_into_words(source, source->file->cursor, source->file->number);
    source->is_own = true;
    return STATUS_OK;
}

Status format_data_source_move_to(FormatDataSource *source, int64_t entry) {
    Comm *comm = source->comm;
    source->is_own = format_data_source_has_own(source, entry + 1);
    TRY(comm_agree(comm, source->is_own ? read_own(source) : STATUS_OK));
    source->entry = entry;

    const char *own = source->is_own ? source->file->cursor : NULL;
    enum { RANK, NUMBER, BYTES, FACTS };
    int64_t line[FACTS] = {0};
    if (source->is_own) {
        line[RANK] = comm_rank(comm);
        line[NUMBER] = source->file->number;
        line[BYTES] = own ? (int64_t)strlen(own) + 1 : 0;
    }
    comm_reduce_longs(comm, COMM_MAX, line, FACTS);
    source->shared_line = base_reallocate(source->shared_line, (size_t)line[BYTES], 1);
    if (own) memcpy(source->shared_line, own, (size_t)line[BYTES]);
    comm_broadcast(comm, source->shared_line, (size_t)line[BYTES], (int)line[RANK]);
    cut_into_words(source, line[BYTES] ? source->shared_line : NULL, line[NUMBER]);
    return STATUS_OK;
}

Status format_data_source_next(FormatDataSource *source) {
    return format_data_source_move_to(source, source->entry + 1);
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
