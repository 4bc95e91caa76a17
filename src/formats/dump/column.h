/* What a dump can show of an atom. */
#ifndef FORMATS_DUMP_COLUMN_H
#define FORMATS_DUMP_COLUMN_H

#include "script/language/words.h"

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
    FORMAT_COLUMN_FORCE
} FormatColumnQuantity;

typedef struct {
    const char *name;
    FormatColumnQuantity quantity;
    int axis;
} FormatColumn;

enum { FORMAT_MAX_COLUMNS = 128 };

typedef struct {
    const FormatColumn *column[FORMAT_MAX_COLUMNS];
    int count;
} FormatColumns;

/* Adds the quantity's column, or its three. */
void format_columns_add(FormatColumns *columns, FormatColumnQuantity quantity);

/* Takes names, at least one, up to the end of the words or to `stop`, which may be NULL. */
MUST_USE Status format_columns_take(ScriptWords *words, const char *stop, FormatColumns *columns);

static inline bool format_column_is_integer(const FormatColumn *column) {
    return column->quantity < FORMAT_COLUMN_ELEMENT;
}

int64_t format_column_integer(const FormatColumn *column, const MdAtom *atom);
double format_column_real(const FormatColumn *column, const MdAtom *atom, const MdSystem *system);

#endif
