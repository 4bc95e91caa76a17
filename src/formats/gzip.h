/* Packs and unpacks gzip data (RFC 1952) through zlib, which a build may lack. gzip_writer.h makes
 * a file of the packed parts. */
#ifndef FORMATS_GZIP_H
#define FORMATS_GZIP_H

#include "base/status.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* Bytes that start zeroed and grow as they are needed. Release `start` with free(). */
typedef struct {
    char *start;
    size_t length, capacity;
} FormatBytes;

/* The quickest. For columns of numbers, the slower levels save only about a sixth more. */
enum { FORMAT_GZIP_LEVEL = 1 };

/* Whether the name ends in .gz, which makes an output a gzip file. */
bool format_gzip_is_named(const char *path);

/* Fails in a build without zlib. Nothing may be packed unless this has passed. */
MUST_USE Status format_gzip_require(const char *path);

/* The checksum and the length of some text. */
typedef struct {
    int64_t crc, length;
} FormatGzipSum;

typedef struct {
    FormatBytes bytes;
    FormatGzipSum sum;
} FormatGzipPart;

/* Replaces the part by this text, packed at a level from 0 to 9. */
void format_gzip_pack(const char *text, size_t length, int level, FormatGzipPart *part);

/* The sum of two texts, one after the other. */
FormatGzipSum format_gzip_join(FormatGzipSum first, FormatGzipSum second);

/* Fails, with only the reason, unless the file's first `bytes` are valid. They may end within a
 * member if `unfinished` is given, which gets the sum of that member so far. */
MUST_USE Status format_gzip_check(const char *path, int64_t bytes, FormatGzipSum *unfinished);

/* If the file, which nothing has read yet, holds gzip data, replaces it by a stream of its text
 * that cannot seek. It first checks all of the data, so damage never passes for a fault of the
 * text. */
MUST_USE Status format_gzip_unpack(FILE **file, const char *path);

#endif
