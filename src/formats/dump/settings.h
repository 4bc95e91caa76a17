/* What `dump` and `dump_modify` say about a dump. It owns no memory, and so can be copied. */
#ifndef FORMATS_DUMP_SETTINGS_H
#define FORMATS_DUMP_SETTINGS_H

#include "driver/schedule.h"
#include "formats/dump/column.h"

typedef enum {
    FORMAT_DUMP_ATOM,
    FORMAT_DUMP_CUSTOM,
    FORMAT_DUMP_XYZ,
    FORMAT_DUMP_EXTXYZ
} FormatDumpStyle;

/* An element's name or a column's format; empty if it was not given. */
enum { FORMAT_DUMP_WORD_BYTES = 64 };
typedef char FormatDumpWord[FORMAT_DUMP_WORD_BYTES];

/* A column takes its own format, else that of its kind, else its part of the line's. */
typedef struct {
    FormatDumpWord own[FORMAT_MAX_COLUMNS];
    FormatDumpWord integer, real;
    FormatDumpWord line[FORMAT_MAX_COLUMNS];
} FormatDumpFormats;

typedef struct {
    FormatDumpStyle style;
    FormatColumns custom;
    DriverSchedule schedule;
    int64_t delay;
    int pad;
    FormatDumpFormats formats;
    FormatDumpWord elements[MD_MAX_TYPES];
    /* Each is the keyword of dump_modify with the same name. */
    bool sort, append, first, header, pbc, time, units, scale, image, unwrap, vel, forces, mass;
} FormatDumpSettings;

/* Takes the next word, the name of a style. */
MUST_USE Status format_dump_take_style(ScriptWords *words, const char **name);

/* The defaults of the style with this name. */
FormatDumpSettings format_dump_settings_create(const char *name);

/* Takes all the words left as keywords of dump_modify, and ends the words. With NULL for the
 * system, it checks only what is wrong in any dump. */
MUST_USE Status format_dump_settings_modify(ScriptWords *words, const MdSystem *system,
                                            FormatDumpSettings *settings);

FormatColumns format_dump_settings_columns(const FormatDumpSettings *settings);
const char *format_dump_settings_format(const FormatDumpSettings *settings,
                                        const FormatColumns *columns, int index);

#endif
