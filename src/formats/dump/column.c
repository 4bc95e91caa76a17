/* Which columns a dump has, and the printf format of each. */
#include "formats/dump/dump.h"

#include "formats/text/text.h"

#include <string.h>

#define AXES(before, after, quantity)                                   \
    {before "x" after, quantity, 0}, {before "y" after, quantity, 1}, { \
        before "z" after, quantity, 2                                   \
    }

const FormatColumn format_column_table[] = {
    {"id", FORMAT_COLUMN_ID, 0},
    {"type", FORMAT_COLUMN_TYPE, 0},
    {"element", FORMAT_COLUMN_ELEMENT, 0},
    {"mass", FORMAT_COLUMN_MASS, 0},
    AXES("", "", FORMAT_COLUMN_POSITION),
    AXES("", "s", FORMAT_COLUMN_SCALED),
    AXES("", "u", FORMAT_COLUMN_UNWRAPPED),
    AXES("", "su", FORMAT_COLUMN_SCALED_UNWRAPPED),
    AXES("i", "", FORMAT_COLUMN_IMAGE),
    AXES("v", "", FORMAT_COLUMN_VELOCITY),
    AXES("f", "", FORMAT_COLUMN_FORCE),
    {"", FORMAT_COLUMN_ID, 0},
};

/* Adds the quantity's column, or its three. */
static void add(FormatColumns *columns, FormatColumnQuantity quantity) {
    for (const FormatColumn *column = format_column_table; *column->name; column++)
        if (column->quantity == quantity) columns->column[columns->count++] = *column;
}

static void add_xyz_columns(const FormatDumpSettings *settings, FormatColumns *columns) {
    add(columns, FORMAT_COLUMN_ELEMENT);
    add(columns, settings->unwrap ? FORMAT_COLUMN_UNWRAPPED : FORMAT_COLUMN_POSITION);
    if (settings->style != FORMAT_DUMP_EXTXYZ) return;
    if (settings->vel) add(columns, FORMAT_COLUMN_VELOCITY);
    if (settings->forces) add(columns, FORMAT_COLUMN_FORCE);
    if (settings->mass) add(columns, FORMAT_COLUMN_MASS);
    /* Without names of elements, nothing else would tell the types apart. */
    if (!*settings->elements[0]) add(columns, FORMAT_COLUMN_TYPE);
}

FormatColumns format_dump_columns(const FormatDumpSettings *settings) {
    FormatColumns columns = settings->custom;
    if (settings->style == FORMAT_DUMP_ATOM) {
        add(&columns, FORMAT_COLUMN_ID);
        add(&columns, FORMAT_COLUMN_TYPE);
        add(&columns, settings->scale ? FORMAT_COLUMN_SCALED : FORMAT_COLUMN_POSITION);
    }
    if (settings->style >= FORMAT_DUMP_XYZ) add_xyz_columns(settings, &columns);
    if (settings->image) add(&columns, FORMAT_COLUMN_IMAGE);
    return columns;
}

FormatColumns format_dump_values(const FormatDumpSettings *settings) {
    FormatColumns values = format_dump_columns(settings);
    for (int k = 0; k < settings->threshold_count; k++)
        values.column[values.count++] = settings->thresholds[k].column;
    return values;
}

Status format_dump_check_cfg(const FormatColumns *columns) {
    const FormatColumn *column = columns->column;
    const FormatColumnQuantity place = column[2].quantity;
    bool fits = columns->count >= 5 && column[0].quantity == FORMAT_COLUMN_MASS &&
                column[1].quantity == FORMAT_COLUMN_TYPE &&
                (place == FORMAT_COLUMN_SCALED || place == FORMAT_COLUMN_SCALED_UNWRAPPED);
    for (int d = 0; d < 3; d++) fits &= column[2 + d].quantity == place && column[2 + d].axis == d;
    if (fits) return STATUS_OK;
    return BAD_INPUT("the columns of a cfg dump must start with 'mass type xs ys zs' or 'mass type "
                     "xsu ysu zsu'");
}

const char *format_dump_column_format(const FormatDumpSettings *settings,
                                      const FormatColumns *columns, int index) {
    const FormatDumpFormats *formats = &settings->formats;
    const bool text = columns->column[index].quantity == FORMAT_COLUMN_ELEMENT;
    const bool integer = format_column_is_integer(&columns->column[index]);
    const char *of_kind = integer ? formats->integer : formats->real;
    if (*formats->own[index]) return formats->own[index];
    if (!text && *of_kind) return of_kind;
    if (*formats->line[index]) return formats->line[index];
    if (text) return "%s";
    return integer ? "%d" : "%g";
}

static Status check_format(const char *format, const FormatColumn *column) {
    if (column->quantity != FORMAT_COLUMN_ELEMENT)
        return format_printf_check(format, format_column_is_integer(column) ? FORMAT_PRINTF_LONG
                                                                            : FORMAT_PRINTF_DOUBLE);
    const char *width = format + 1 + (format[1] == '-');
    const size_t digits = strspn(width, "0123456789");
    if (*format == '%' && digits <= 2 && strcmp(width + digits, "s") == 0) return STATUS_OK;
    return BAD_INPUT("the format '%s' must be one such as %%s or %%-3s", format);
}

Status format_dump_check_formats(const FormatDumpSettings *settings) {
    const FormatColumns columns = format_dump_columns(settings);
    for (int c = 0; c < columns.count; c++)
        TRY(base_status_prefix(
            check_format(format_dump_column_format(settings, &columns, c), &columns.column[c]),
            "column %d (%s): ", c + 1, columns.column[c].name));
    return STATUS_OK;
}
