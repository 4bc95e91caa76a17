#include "formats/gzip_writer.h"

#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define EMPTY_BLOCK "\0\0\0\xFF\xFF"
#define MARK EMPTY_BLOCK EMPTY_BLOCK EMPTY_BLOCK EMPTY_BLOCK
#define HEADER "\x1F\x8B\x08\0\0\0\0\0\0\xFF"
#define LAST_BLOCK "\x03\0"

/* The trailer is the last block, and then the checksum and the length in four bytes each. */
enum { MARK_BYTES = sizeof MARK - 1, CRC_AT = 2, LENGTH_AT = 6, TRAILER_BYTES = 10 };

static Status append_once(const FormatGzipWriter *writer, const void *bytes, size_t count) {
    return comm_file_append(writer->file, bytes, comm_rank(writer->comm) ? 0 : count);
}

static Status append_trailer(const FormatGzipWriter *writer, FormatGzipSum sum) {
    uint8_t trailer[TRAILER_BYTES] = LAST_BLOCK;
    for (int k = 0; k < 4; k++) {
        trailer[CRC_AT + k] = (uint8_t)(sum.crc >> 8 * k);
        trailer[LENGTH_AT + k] = (uint8_t)(sum.length >> 8 * k);
    }
    return append_once(writer, trailer, sizeof trailer);
}

static FormatGzipSum read_trailer(const uint8_t *trailer) {
    FormatGzipSum sum = {0};
    for (int k = 0; k < 4; k++) {
        sum.crc |= (int64_t)trailer[CRC_AT + k] << 8 * k;
        sum.length |= (int64_t)trailer[LENGTH_AT + k] << 8 * k;
    }
    return sum;
}

/* A file that cannot be truncated, such as a device, gets a new member for each section. */
Status format_gzip_begin_section(FormatGzipWriter *writer) {
    const int64_t size = comm_file_size(writer->file);
    if (writer->has_trailer) comm_file_rewind(writer->file, size - TRAILER_BYTES);
    writer->start = comm_file_size(writer->file);
    writer->has_trailer = writer->start < size;
    writer->sum = writer->has_trailer ? writer->whole : (FormatGzipSum){0};
    return writer->has_trailer ? STATUS_OK
                               : append_once(writer, HEADER MARK, sizeof HEADER MARK - 1);
}

Status format_gzip_append_parts(FormatGzipWriter *writer, const FormatGzipPart *parts, int count) {
    const int ranks = comm_size(writer->comm);
    FormatGzipSum *sums = BASE_NEW(FormatGzipSum, ranks), *own = &sums[comm_rank(writer->comm)];
    struct iovec bytes[FORMAT_GZIP_MOST_PARTS];
    for (int k = 0; k < count; k++) {
        *own = format_gzip_join(*own, parts[k].sum);
        bytes[k] = (struct iovec){parts[k].bytes.start, parts[k].bytes.length};
    }
    comm_reduce_longs(writer->comm, COMM_SUM, (int64_t *)sums, 2 * ranks);
    for (int rank = 0; rank < ranks; rank++)
        writer->sum = format_gzip_join(writer->sum, sums[rank]);
    free(sums);
    return comm_file_append_parts(writer->file, bytes, count);
}

Status format_gzip_append(FormatGzipWriter *writer, const char *text, size_t length) {
    FormatGzipPart part = {0};
    format_gzip_pack(text, length, FORMAT_GZIP_LEVEL, &part);
    Status status = format_gzip_append_parts(writer, &part, 1);
    free(part.bytes.start);
    return status;
}

Status format_gzip_end_section(FormatGzipWriter *writer, Status status) {
    if (!status) status = append_once(writer, MARK, MARK_BYTES);
    if (!status) status = append_trailer(writer, writer->sum);
    if (!status) {
        writer->has_trailer = true;
        writer->whole = writer->sum;
        return STATUS_OK;
    }
    comm_file_rewind(writer->file, writer->start);
    if (writer->has_trailer) base_status_destroy(append_trailer(writer, writer->whole));
    return status;
}

/* ---- Adding to an old file ---- */

typedef struct {
    enum { WHOLE, TORN, FOREIGN } kind;
    int64_t mark_end;  /* of the last mark, or 0 */
    FormatGzipSum sum; /* up to there */
} Ending;

static Status examine(const char *path, const uint8_t *bytes, int64_t size, Ending *ending) {
    int64_t end = size;
    while (end >= MARK_BYTES && memcmp(bytes + end - MARK_BYTES, MARK, MARK_BYTES) != 0) end--;
    const bool has_mark = end >= MARK_BYTES;
    if (has_mark && end + TRAILER_BYTES == size && !memcmp(bytes + end, LAST_BLOCK, CRC_AT)) {
        *ending = (Ending){WHOLE, end, read_trailer(bytes + end)};
        return STATUS_OK;
    }
    *ending = (Ending){.kind = FOREIGN};
    Status fault = format_gzip_check(path, size, NULL);
    if (!fault || !has_mark) return fault;
    base_status_destroy(fault);
    *ending = (Ending){TORN, .mark_end = end};
    return format_gzip_check(path, end, &ending->sum);
}

static Status find_ending(const char *path, int64_t size, Ending *ending) {
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return BAD_INPUT("%s", strerror(errno));
    uint8_t *bytes = mmap(NULL, (size_t)size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    Status status =
        bytes == MAP_FAILED ? BAD_INPUT("%s", strerror(errno)) : examine(path, bytes, size, ending);
    if (bytes != MAP_FAILED) munmap(bytes, (size_t)size);
    close(descriptor);
    return status;
}

Status format_gzip_resume(FormatGzipWriter *writer, const char *path, int64_t *cut) {
    const int64_t size = comm_file_size(writer->file);
    Ending ending = {0};
    Status status = comm_rank(writer->comm) ? STATUS_OK : find_ending(path, size, &ending);
    TRY(comm_agree(writer->comm, base_status_prefix(status, "cannot append to '%s': ", path)));
    comm_broadcast(writer->comm, &ending, sizeof ending, 0);
    writer->has_trailer = ending.kind != FOREIGN;
    writer->whole = ending.sum;
    *cut = ending.kind == TORN ? size - ending.mark_end : 0;
    if (ending.kind != TORN) return STATUS_OK;
    comm_file_rewind(writer->file, ending.mark_end);
    if (comm_file_size(writer->file) == ending.mark_end)
        return append_trailer(writer, writer->whole);
    return RUN_FAILED("cannot append to '%s': its incomplete end cannot be cut off", path);
}
