#include "formats/gzip.h"

#include "base/memory.h"
#include "build_info.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A header with a comment, an empty block, and a checksum and a length of 0. */
#define MARK(comment) "\x1F\x8B\x08\x10\0\0\0\0\0\xFF" comment "\0\x03\0\0\0\0\0\0\0\0\0"
const char format_gzip_marks[2][FORMAT_GZIP_MARK_BYTES + 1] = {MARK("minimd:begin"), MARK("minimd:whole")};
_Static_assert(sizeof MARK("minimd:begin") == FORMAT_GZIP_MARK_BYTES + 1, "the size of a mark");

bool format_gzip_is_named(const char *path) {
    const char *ending = strrchr(path, '.');
    return ending && strcmp(ending, ".gz") == 0;
}

Status format_gzip_require(const char *path) {
    if (MINIMD_HAS_ZLIB) return STATUS_OK;
    return BAD_INPUT("'%s' is a gzip file, and this minimd was built without zlib: install its headers (zlib1g-dev) and run make again", path);
}

Status format_gzip_append(CommFile *file, bool is_gzip, const char *text, size_t length) {
    if (!is_gzip || !length) return comm_file_append(file, text, length);
    FormatBytes member = {0};
    format_gzip_pack(text, length, FORMAT_GZIP_LEVEL, &member);
    Status status = comm_file_append(file, member.start, member.length);
    free(member.start);
    return status;
}

static bool holds_gzip(FILE *file) {
    char start[2];
    return pread(fileno(file), start, 2, 0) == 2 && !memcmp(start, "\x1F\x8B", 2);
}

#if MINIMD_HAS_ZLIB

#define ZLIB_CONST
#include <zlib.h>

enum { GZIP_WINDOW = MAX_WBITS + 16, DEFAULT_MEMORY = 8, CHUNK_BYTES = 1 << 16 };

void format_gzip_pack(const char *text, size_t length, int level, FormatBytes *member) {
    z_stream stream = {.next_in = (const Bytef *)text, .avail_in = (uInt)length};
    if (deflateInit2(&stream, level, Z_DEFLATED, GZIP_WINDOW, DEFAULT_MEMORY, Z_DEFAULT_STRATEGY) != Z_OK)
        base_die("out of memory: cannot start to compress");
    const size_t most = deflateBound(&stream, length);
    if (most > member->capacity) {
        member->capacity = most;
        member->start = base_reallocate(member->start, most, 1);
    }
    stream.next_out = (Bytef *)member->start;
    stream.avail_out = (uInt)most;
    if (deflate(&stream, Z_FINISH) != Z_STREAM_END || stream.total_in != length)
        base_die("cannot compress %zu bytes at once", length);
    member->length = stream.total_out;
    deflateEnd(&stream);
}

/* zlib's own gzread would pass over all that follows a damaged header, without an error. */
typedef struct {
    FILE *file;
    z_stream stream;
    bool is_in_member;
    const char *fault; /* or NULL */
    Bytef chunk[CHUNK_BYTES];
} Unpacker;

/* Returns false at the end of the file. */
static bool refill(Unpacker *unpacker) {
    z_stream *stream = &unpacker->stream;
    if (stream->avail_in) return true;
    stream->next_in = unpacker->chunk;
    stream->avail_in = (uInt)fread(unpacker->chunk, 1, CHUNK_BYTES, unpacker->file);
    if (ferror(unpacker->file))
        unpacker->fault = strerror(errno);
    else if (!stream->avail_in && unpacker->is_in_member)
        unpacker->fault = "the gzip data is cut off";
    return stream->avail_in > 0;
}

static ssize_t read_text(void *cookie, char *text, size_t room) {
    Unpacker *unpacker = cookie;
    z_stream *stream = &unpacker->stream;
    const uInt wanted = room < CHUNK_BYTES ? (uInt)room : CHUNK_BYTES;
    stream->next_out = (Bytef *)text;
    stream->avail_out = wanted;
    while (stream->avail_out && !unpacker->fault && refill(unpacker)) {
        const int outcome = inflate(stream, Z_NO_FLUSH);
        if (outcome == Z_MEM_ERROR) base_die("out of memory: cannot decompress");
        unpacker->is_in_member = outcome != Z_STREAM_END;
        if (outcome == Z_STREAM_END)
            inflateReset(stream);
        else if (outcome != Z_OK)
            unpacker->fault = "the gzip data is damaged";
    }
    if (!unpacker->fault) return wanted - stream->avail_out;
    errno = EIO;
    return -1;
}

static int close_unpacker(void *cookie) {
    Unpacker *unpacker = cookie;
    const int outcome = fclose(unpacker->file);
    inflateEnd(&unpacker->stream);
    free(unpacker);
    return outcome;
}

Status format_gzip_unpack(FILE **file, const char *path) {
    if (!holds_gzip(*file)) return STATUS_OK;
    Unpacker *unpacker = BASE_NEW(Unpacker, 1);
    unpacker->file = *file;
    *file = fopencookie(unpacker, "r", (cookie_io_functions_t){.read = read_text, .close = close_unpacker});
    if (!*file || inflateInit2(&unpacker->stream, GZIP_WINDOW) != Z_OK)
        base_die("out of memory: cannot start to decompress");
    char text[CHUNK_BYTES];
    while (read_text(unpacker, text, sizeof text) > 0) continue;
    if (unpacker->fault) return BAD_INPUT("cannot read '%s': %s", path, unpacker->fault);
    if (fseek(unpacker->file, 0, SEEK_SET) == 0) return STATUS_OK;
    return BAD_INPUT("cannot read '%s': %s", path, strerror(errno));
}

#else

void format_gzip_pack(const char *text, size_t length, int level, FormatBytes *member) {
    (void)text, (void)length, (void)level, (void)member;
    base_die("cannot compress without zlib");
}

Status format_gzip_unpack(FILE **file, const char *path) {
    return holds_gzip(*file) ? format_gzip_require(path) : STATUS_OK;
}

#endif
