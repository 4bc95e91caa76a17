/* What a dump shows of the atoms, in LAMMPS's formats, CFG, XYZ or extended XYZ. writer.h writes
 * it. */
#ifndef FORMATS_DUMP_DUMP_H
#define FORMATS_DUMP_DUMP_H

#include "md/domain/region.h"
#include "md/domain/system.h"

typedef enum {
    /* Integers. */
    FORMAT_COLUMN_ID,
    FORMAT_COLUMN_TYPE,
    FORMAT_COLUMN_IMAGE,
    /* Text. */
    FORMAT_COLUMN_ELEMENT,
    /* Real numbers. */
    FORMAT_COLUMN_MASS,
    FORMAT_COLUMN_POSITION,
    FORMAT_COLUMN_SCALED,
    FORMAT_COLUMN_UNWRAPPED,
    FORMAT_COLUMN_SCALED_UNWRAPPED,
    FORMAT_COLUMN_VELOCITY,
    FORMAT_COLUMN_FORCE,
    FORMAT_COLUMN_NAMED /* such as c_ID[2], whose values the caller looks up */
} FormatColumnQuantity;

/* A name or a format; empty if it was not given. */
enum { FORMAT_DUMP_WORD_BYTES = 64 };
typedef char FormatDumpWord[FORMAT_DUMP_WORD_BYTES];

typedef struct {
    FormatDumpWord name;
    FormatColumnQuantity quantity;
    int axis;
} FormatColumn;

enum { FORMAT_MAX_COLUMNS = 128, FORMAT_MAX_THRESHOLDS = 16 };
enum { FORMAT_MAX_VALUES = FORMAT_MAX_COLUMNS + FORMAT_MAX_THRESHOLDS };

typedef struct {
    FormatColumn column[FORMAT_MAX_VALUES];
    int count;
} FormatColumns;

/* Every column but the named ones. The last row's name is empty. */
extern const FormatColumn format_column_table[];

static inline bool format_column_is_integer(const FormatColumn *column) {
    return column->quantity < FORMAT_COLUMN_ELEMENT;
}

typedef enum {
    FORMAT_LESS,
    FORMAT_LESS_OR_EQUAL,
    FORMAT_GREATER,
    FORMAT_GREATER_OR_EQUAL,
    FORMAT_EQUAL,
    FORMAT_UNEQUAL,
    FORMAT_EXCLUSIVE_OR /* just one of the two is 0 */
} FormatComparison;

/* A condition that an atom must meet to be shown. */
typedef struct {
    FormatColumn column;
    FormatComparison comparison;
    double value;
} FormatThreshold;

typedef enum {
    FORMAT_DUMP_ATOM,
    FORMAT_DUMP_CUSTOM,
    FORMAT_DUMP_CFG,
    FORMAT_DUMP_XYZ,
    FORMAT_DUMP_EXTXYZ
} FormatDumpStyle;

/* A column takes its own format, else that of its kind, else its part of the line's. */
typedef struct {
    FormatDumpWord own[FORMAT_MAX_COLUMNS];
    FormatDumpWord integer, real;
    FormatDumpWord line[FORMAT_MAX_COLUMNS];
} FormatDumpFormats;

/* What a frame shows. The struct owns no memory, so it can be copied. */
typedef struct {
    FormatDumpStyle style;
    MdGroup group;
    FormatColumns custom;
    FormatThreshold thresholds[FORMAT_MAX_THRESHOLDS];
    int threshold_count;
    bool is_gzip, is_binary;
    int compression_level;
    FormatDumpFormats formats;
    FormatDumpWord elements[MD_MAX_TYPES];
    /* Each is the keyword of dump_modify with the same name. */
    bool sort, header, pbc, time, units, scale, image, unwrap, vel, forces, mass;
} FormatDumpSettings;

/* What the caller has looked up for one frame. */
typedef struct {
    /* Device memory, with a value for each atom, for each of format_dump_values that is named. */
    PortDoublesLean named[FORMAT_MAX_VALUES];
    MdRegion region; /* only its atoms are shown */
} FormatDumpInputs;

/* The columns that a frame shows; and those, followed by the column of each threshold. */
FormatColumns format_dump_columns(const FormatDumpSettings *settings);
FormatColumns format_dump_values(const FormatDumpSettings *settings);
/* Fails unless they start with mass, type and three scaled coordinates, as a CFG file must. */
MUST_USE Status format_dump_check_cfg(const FormatColumns *columns);
/* Fails unless a binary file can hold what the frame shows. */
MUST_USE Status format_dump_check_binary(const FormatDumpSettings *settings);
/* The printf format of the column at `index`. */
const char *format_dump_column_format(const FormatDumpSettings *settings,
                                      const FormatColumns *columns, int index);
/* Fails unless each column's format suits its values. */
MUST_USE Status format_dump_check_formats(const FormatDumpSettings *settings);

/* A job that is killed while it writes leaves an incomplete frame at the end of the file. Returns
 * the size of the file without that frame, or `size` if the file ends in any other way. `xyz` is
 * true for XYZ and extended XYZ. */
int64_t format_dump_complete_size(const char *path, int64_t size, bool xyz);

/* ---- number.c ----
 * Numbers as text, with printf's result at several times its speed for the usual formats. */

/* Room for any number in a checked format, besides the format's own text. */
enum { FORMAT_NUMBER_BYTES = 512 };

typedef struct {
    const char *text;
    char conversion; /* 'd', 'f' or 'g' if the text is only %[width][.precision] and that; else 0 */
    int width, precision;
} FormatNumberStyle;

/* Borrows a format that has passed format_printf_check. */
FormatNumberStyle format_number_style(const char *text);

/* Each returns the end of the number. The rest of the room may hold anything afterwards. */
char *format_number_write_long(char *out, const FormatNumberStyle *format, int64_t value);
char *format_number_write_double(char *out, const FormatNumberStyle *format, double value);

#endif
