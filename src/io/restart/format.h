/* The restart format, which docs/restarts.md specifies: little-endian words of 8 bytes.
 *
 *     file    = magic, version, section..., the section END
 *     section = tag, number of payload words, payload, checksum
 *
 * A reader skips a section that it does not know if the tag starts in lower case. */
#ifndef IO_RESTART_FORMAT_H
#define IO_RESTART_FORMAT_H

#include "md/atoms/atoms.h"

#define IO_RESTART_MAGIC "\x89minimd\n"

enum {
    IO_RESTART_VERSION = 1,
    IO_RESTART_WORD = 8,
    IO_RESTART_ATOM_WORDS = 9,
    IO_RESTART_MAX_COLUMNS = 64, /* of one property */
    IO_RESTART_MAX_SECTIONS = 1024,
    IO_RESTART_MAX_SETTING_WORDS = 1 << 20 /* in a section that every rank holds whole */
};

/* Words as they lie in the file, to be added at the end or taken from the front. */
typedef struct {
    uint64_t *word;
    int64_t count, capacity, next;
    bool spoilt; /* something was taken that is not there; it came out as zero */
} IoRestartWords;

/* Makes the count this, for the caller to fill in, and goes back to the front. */
void io_restart_words_resize(IoRestartWords *words, int64_t count);
void io_restart_words_destroy(IoRestartWords *words);

/* The part of a checksum that comes from words that lie from `position` on in the file. The parts
 * add up modulo 2^64, so ranks can share the work in any way. */
uint64_t io_restart_checksum(const IoRestartWords *words, int64_t position);

/* A tag is up to 8 characters in one word. */
void io_restart_put_tag(IoRestartWords *words, const char *tag);
void io_restart_put_long(IoRestartWords *words, int64_t value);
void io_restart_put_doubles(IoRestartWords *words, const double *values, int count);
void io_restart_put_text(IoRestartWords *words, const char *text);
void io_restart_put_atom(IoRestartWords *words, const MdAtom *atom);

void io_restart_take_tag(IoRestartWords *words, char tag[IO_RESTART_WORD + 1]);
int64_t io_restart_take_long(IoRestartWords *words);
/* Spoils the words unless the value is in range, and returns one that is. */
int64_t io_restart_take_between(IoRestartWords *words, int64_t least, int64_t most);
/* Spoils the words unless all values are finite. */
void io_restart_take_doubles(IoRestartWords *words, double *values, int count);
/* A new string. Spoils the words if it holds a control character. */
char *io_restart_take_text(IoRestartWords *words);
MdAtom io_restart_take_atom(IoRestartWords *words);

#endif
