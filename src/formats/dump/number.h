/* Numbers as text, with printf's result at several times its speed for the usual formats. */
#ifndef FORMATS_DUMP_NUMBER_H
#define FORMATS_DUMP_NUMBER_H

#include <stdint.h>

/* Room for any number in a checked format, besides the format's own text. */
enum { FORMAT_NUMBER_BYTES = 512 };

typedef struct {
    const char *text;
    char conversion; /* 'd', 'f' or 'g' if the text is only %[width][.precision] and that; else 0 */
    int width, precision;
} FormatNumberStyle;

/* Borrows a format that has passed format_printf_check. */
FormatNumberStyle format_number_style(const char *text);

/* Each returns the end of what it wrote, which need not be terminated. */
char *format_number_write_long(char *out, const FormatNumberStyle *format, int64_t value);
char *format_number_write_double(char *out, const FormatNumberStyle *format, double value);

#endif
