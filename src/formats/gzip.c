#include "formats/gzip.h"

#include "base/memory.h"
#include "build_info.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool format_gzip_is_named(const char *path) {
    const char *ending = strrchr(path, '.');
    return ending && strcmp(ending, ".gz") == 0;
}

Status format_gzip_require(const char *path) {
    if (MINIMD_HAS_ZLIB) return STATUS_OK;
    return BAD_INPUT("'%s' is a gzip file, and this minimd was built without zlib: install its "
                     "headers (zlib1g-dev) and run make again",
                     path);
}

static bool holds_gzip(FILE *file) {
    char start[2];
    return pread(fileno(file), start, 2, 0) == 2 && !memcmp(start, "\x1F\x8B", 2);
}

#if MINIMD_HAS_ZLIB

#define ZLIB_CONST
#include <zlib.h>

enum { GZIP_WINDOW = MAX_WBITS + 16, DEFAULT_MEMORY = 8, CHUNK_BYTES = 1 << 16 };

/* ---- Packing ---- */

void format_gzip_pack(const char *text, size_t length, int level, FormatGzipPart *part) {
    enum { FLUSH_BYTES = 16 };
    FormatBytes *bytes = &part->bytes;
    bytes->length = 0;
    part->sum = (FormatGzipSum){0};
    if (!length) return;
    z_stream stream = {.next_in = (const Bytef *)text, .avail_in = (uInt)length};
    if (deflateInit2(&stream, level, Z_DEFLATED, -MAX_WBITS, DEFAULT_MEMORY, Z_DEFAULT_STRATEGY) !=
        Z_OK)
        base_die("out of memory: cannot start to compress");
    const size_t most = deflateBound(&stream, length) + FLUSH_BYTES;
    if (most > bytes->capacity) {
        bytes->capacity = most;
        bytes->start = base_reallocate(bytes->start, most, 1);
    }
    stream.next_out = (Bytef *)bytes->start;
    stream.avail_out = (uInt)most;
    if (deflate(&stream, Z_SYNC_FLUSH) != Z_OK || stream.total_in != length || !stream.avail_out)
        base_die("cannot compress %zu bytes at once", length);
    bytes->length = stream.total_out;
    part->sum =
        (FormatGzipSum){(int64_t)crc32(0, (const Bytef *)text, (uInt)length), (int64_t)length};
    deflateEnd(&stream);
}

FormatGzipSum format_gzip_join(FormatGzipSum first, FormatGzipSum second) {
    return (FormatGzipSum){(int64_t)crc32_combine(first.crc, second.crc, second.length),
                           first.length + second.length};
}

/* ---- Unpacking ---- */

/* zlib's own gzread would pass over all that follows a damaged header, without an error. */
typedef struct {
    FILE *file;
    z_stream stream;
    int64_t left; /* the bytes of the file that may still be read */
    bool is_in_member;
    const char *fault; /* or NULL */
    Bytef chunk[CHUNK_BYTES];
} Unpacker;

static const char cut_off[] = "the gzip data is cut off";

/* Returns false at the end of the file. */
static bool refill(Unpacker *unpacker) {
    z_stream *stream = &unpacker->stream;
    if (stream->avail_in) return true;
    stream->next_in = unpacker->chunk;
    stream->avail_in = (uInt)fread(
        unpacker->chunk, 1, unpacker->left < CHUNK_BYTES ? (size_t)unpacker->left : CHUNK_BYTES,
        unpacker->file);
    unpacker->left -= stream->avail_in;
    if (ferror(unpacker->file))
        unpacker->fault = strerror(errno);
    else if (!stream->avail_in && unpacker->is_in_member)
        unpacker->fault = cut_off;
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

/* Takes over the file, and reads through its first `bytes`. */
static Unpacker *read_through(FILE *file, int64_t bytes) {
    Unpacker *unpacker = BASE_NEW(Unpacker, 1);
    unpacker->file = file;
    unpacker->left = bytes;
    if (inflateInit2(&unpacker->stream, GZIP_WINDOW) != Z_OK)
        base_die("out of memory: cannot start to decompress");
    char text[CHUNK_BYTES];
    while (read_text(unpacker, text, sizeof text) > 0) continue;
    return unpacker;
}

Status format_gzip_unpack(FILE **file, const char *path) {
    if (!holds_gzip(*file)) return STATUS_OK;
    Unpacker *unpacker = read_through(*file, INT64_MAX);
    *file = fopencookie(unpacker, "r",
                        (cookie_io_functions_t){.read = read_text, .close = close_unpacker});
    if (!*file) base_die("out of memory: cannot start to decompress");
    if (!unpacker->fault && fseek(unpacker->file, 0, SEEK_SET) != 0)
        unpacker->fault = strerror(errno);
    return unpacker->fault ? BAD_INPUT("cannot read '%s': %s", path, unpacker->fault) : STATUS_OK;
}

Status format_gzip_check(const char *path, int64_t bytes, FormatGzipSum *unfinished) {
    FILE *file = fopen(path, "rb");
    if (!file) return BAD_INPUT("%s", strerror(errno));
    Unpacker *unpacker = read_through(file, bytes);
    const char *fault = unfinished && unpacker->fault == cut_off ? NULL : unpacker->fault;
    if (unfinished)
        *unfinished =
            (FormatGzipSum){(int64_t)unpacker->stream.adler, (int64_t)unpacker->stream.total_out};
    close_unpacker(unpacker);
    return fault ? BAD_INPUT("%s", fault) : STATUS_OK;
}

#else

void format_gzip_pack(const char *text, size_t length, int level, FormatGzipPart *part) {
    (void)text, (void)length, (void)level, (void)part;
    base_die("cannot compress without zlib");
}

FormatGzipSum format_gzip_join(FormatGzipSum first, FormatGzipSum second) {
    (void)first, (void)second;
    base_die("cannot compress without zlib");
}

Status format_gzip_check(const char *path, int64_t bytes, FormatGzipSum *unfinished) {
    (void)bytes, (void)unfinished;
    return format_gzip_require(path);
}

Status format_gzip_unpack(FILE **file, const char *path) {
    return holds_gzip(*file) ? format_gzip_require(path) : STATUS_OK;
}

#endif
