/* Checks and applies the printf formats that a user gives. */
#include "formats/text/text.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

/* The next '%' that is not half of a "%%", or NULL. */
static const char *next_conversion(const char *format) {
    const char *mark = strchr(format, '%');
    while (mark && mark[1] == '%') mark = strchr(mark + 2, '%');
    return mark;
}

static const char *skip_count(const char *text, bool *fits) {
    size_t digits = strspn(text, "0123456789");
    if (digits && strtol(text, NULL, 10) > FORMAT_MAX_PRINTF_WIDTH) *fits = false;
    return text + digits;
}

/* Skips a conversion's '%', flags, width and precision. */
static const char *skip_layout(const char *mark, bool *fits) {
    const char *rest = skip_count(mark + 1 + strspn(mark + 1, "-+ #0"), fits);
    return *rest == '.' ? skip_count(rest + 1, fits) : rest;
}

/* Skips the length modifier and the letter; NULL if they are not of this kind. */
static const char *skip_type(const char *type, FormatPrintfKind kind) {
    bool is_double = kind == FORMAT_PRINTF_DOUBLE;
    if (*type == 'l') type++;
    if (*type == 'l' && !is_double) type++;
    return *type && strchr(is_double ? "eEfFgG" : "di", *type) ? type + 1 : NULL;
}

Status format_printf_check(const char *format, FormatPrintfKind kind) {
    bool fits = true;
    const char *mark = next_conversion(format);
    const char *rest = mark ? skip_type(skip_layout(mark, &fits), kind) : NULL;
    if (!rest || next_conversion(rest))
        return BAD_INPUT("the format '%.80s' must have one conversion, such as %s", format,
                         kind == FORMAT_PRINTF_DOUBLE ? "%g, %.8f or %12.4e" : "%d or %8d");
    if (!fits)
        return BAD_INPUT("the format '%.80s' has a width or precision above the limit of %d",
                         format, FORMAT_MAX_PRINTF_WIDTH);
    return STATUS_OK;
}

#pragma GCC diagnostic ignored "-Wformat-nonliteral" /* format_printf_check vouches for them */

char *format_printf_text(const char *format, double value) {
    return base_format(format, value);
}

int format_printf_double(char *buffer, size_t size, const char *format, double value) {
    return snprintf(buffer, size, format, value);
}

int format_printf_long(char *buffer, size_t size, const char *format, int64_t value) {
    bool fits = true;
    const char *type = skip_layout(next_conversion(format), &fits);
    char *wide = base_format("%.*sll%s", (int)(type - format), format, type + strspn(type, "l"));
    int length = snprintf(buffer, size, wide, (long long)value);
    free(wide);
    return length;
}
