/* The restart format, which docs/restarts.md specifies: little-endian words of 8 bytes.
 *
 *     file    = magic, version, section..., the section END
 *     section = tag, number of payload words, payload, checksum
 *
 * A reader skips a section that it does not know if the tag starts in lower case. */
#ifndef FORMATS_RESTART_FORMAT_H
#define FORMATS_RESTART_FORMAT_H

#include "formats/restart/restart.h"
#include "md/atoms/atoms.h"

#define FORMAT_RESTART_MAGIC "\x89minimd\n"

enum {
    FORMAT_RESTART_VERSION = 1,
    FORMAT_RESTART_WORD = 8,
    FORMAT_RESTART_ATOM_WORDS = 9,
    FORMAT_RESTART_MAX_COLUMNS = 64, /* of one property */
    FORMAT_RESTART_MAX_SECTIONS = 1024,
    FORMAT_RESTART_MAX_SETTING_WORDS = 1 << 20 /* in a section that every rank holds whole */
};

/* Words in file order, added at the end or taken from the front. The owner frees `word`. */
typedef struct {
    uint64_t *word;
    int64_t count, capacity, next;
    bool invalid; /* a value was missing or impossible */
} FormatRestartWords;

/* Makes room for exactly `count` words, for the caller to fill in, and goes back to the front. */
void format_restart_words_resize(FormatRestartWords *words, int64_t count);

/* The part of a checksum that comes from words that lie from `position` on in the file. The parts
 * add up modulo 2^64, so ranks can share the work in any way. */
uint64_t format_restart_checksum(const FormatRestartWords *words, int64_t position);

/* Pads the text with zeros to whole words. A tag has up to 8 characters, so it takes one word. */
void format_restart_put_tag(FormatRestartWords *words, const char *tag);
void format_restart_put_long(FormatRestartWords *words, int64_t value);
void format_restart_put_doubles(FormatRestartWords *words, const double *values, int count);
void format_restart_put_text(FormatRestartWords *words, const char *text);
void format_restart_put_atom(FormatRestartWords *words, const MdAtom *atom);

void format_restart_take_tag(FormatRestartWords *words, char tag[FORMAT_RESTART_WORD + 1]);
int64_t format_restart_take_long(FormatRestartWords *words);
/* Marks the words invalid unless the value is in range, and returns one that is. */
int64_t format_restart_take_between(FormatRestartWords *words, int64_t least, int64_t most);
/* Marks the words invalid unless all values are finite. */
void format_restart_take_doubles(FormatRestartWords *words, double *values, int count);
/* A new string. Marks the words invalid if it holds a control character. */
char *format_restart_take_text(FormatRestartWords *words);
MdAtom format_restart_take_atom(FormatRestartWords *words);

/* A small section, which every rank holds whole. */
typedef struct {
    const char *tag;
    /* Returns false if there is nothing to save. */
    bool (*put)(FormatRestartWords *words, const FormatRestart *restart);
    /* Collective. */
    Status (*take)(FormatRestartWords *words, FormatRestart *restart);
} FormatRestartSetting;

/* In the order of the file. The first is in every file, and the last row has no tag. */
extern const FormatRestartSetting format_restart_settings[];

/* Whether a file keeps this per-atom property, and how many kept values an atom has.
 */
bool format_restart_keeps(const MdProperty *property, const MdAtoms *atoms);
int64_t format_restart_property_columns(const MdAtoms *atoms);

#endif
