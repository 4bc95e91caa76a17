/* gzip files (RFC 1952), through zlib, which a build may lack. Such a file is a series of members.
 * Each is packed by itself, and readers see their texts joined. So ranks and threads can pack
 * their own parts, and a file can be appended to. */
#ifndef FORMATS_GZIP_H
#define FORMATS_GZIP_H

#include "comm/file.h"

#include <stdio.h>

/* Bytes that start zeroed and grow as they are needed. Release `start` with free(). */
typedef struct {
    char *start;
    size_t length, capacity;
} FormatBytes;

/* The quickest. For columns of numbers, level 6 saves a tenth more in five times the time. */
enum { FORMAT_GZIP_LEVEL = 1 };

/* Whether the name ends in .gz, which makes an output a gzip file. */
bool format_gzip_is_named(const char *path);

/* Fails in a build without zlib. Nothing may be packed unless this has passed. */
MUST_USE Status format_gzip_require(const char *path);

/* Replaces `member` by the text, packed at a level from 0 to 9. */
void format_gzip_pack(const char *text, size_t length, int level, FormatBytes *member);

/* As comm_file_append, but with `is_gzip` each rank that has any text packs it first. Collective. */
MUST_USE Status format_gzip_append(CommFile *file, bool is_gzip, const char *text, size_t length);

/* Two members without text. A writer puts them around members that belong together, so that it can
 * tell later whether all of those were written. */
typedef enum { FORMAT_GZIP_BEGINS, FORMAT_GZIP_ENDS } FormatGzipMark;
enum { FORMAT_GZIP_MARK_BYTES = 33 };
extern const char format_gzip_marks[2][FORMAT_GZIP_MARK_BYTES + 1];

/* If the file, which nothing has read yet, holds gzip data, replaces it by a stream of its text that
 * cannot seek. It first checks all of the data, so damage never passes for a fault of the text. */
MUST_USE Status format_gzip_unpack(FILE **file, const char *path);

#endif
