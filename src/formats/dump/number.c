/* Prints numbers as printf does, but faster. A value is scaled by a power of ten that a double
 * holds exactly, and rounded to an integer. The scaling also rounds, but it cannot carry a fraction
 * across one half, which a double holds exactly. So only a fraction of exactly one half is in
 * doubt. That case goes to printf, as do values out of range. */
#include "formats/dump/dump.h"

#include "base/memory.h"
#include "formats/text/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_DIGITS = 15 };

static const double powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

static int take_digits(const char **text) {
    int value = 0;
    for (; **text >= '0' && **text <= '9'; ++*text) value = 10 * value + (**text - '0');
    return value;
}

FormatNumberStyle format_number_style(const char *text) {
    FormatNumberStyle format = {.text = text, .precision = 6};
    if (text[0] != '%' || text[1] == '0') return format;
    const char *rest = text + 1;
    format.width = take_digits(&rest);
    if (strcmp(rest + strspn(rest, "l"), "d") == 0) format.conversion = 'd';
    if (*rest == '.') {
        rest++;
        format.precision = take_digits(&rest);
    }
    if (format.precision < 1 || format.precision > MAX_DIGITS) return format;
    if (strcmp(rest, "f") == 0 || strcmp(rest, "g") == 0) format.conversion = *rest;
    return format;
}

/* Writes digits / 10^decimals. */
static char *write_decimal(char *out, uint64_t digits, int decimals) {
    int length = 1;
    for (uint64_t bound = 10; digits >= bound; bound *= 10) length++;
    if (length <= decimals) length = decimals + 1;
    char *const end = out + length + (decimals > 0), *cursor = end;
    for (int place = 1; place <= length; place++, digits /= 10) {
        *--cursor = (char)('0' + digits % 10);
        if (place == decimals) *--cursor = '.';
    }
    return end;
}

/* NaN if the power is not in the table. */
static double scale(double size, int power) {
    if (abs(power) >= BASE_LENGTH(powers)) return (double)NAN;
    return power < 0 ? size / powers[-power] : size * powers[power];
}

static bool round_if_certain(double scaled, uint64_t *digits) {
    if (!(scaled < powers[MAX_DIGITS])) return false;
    const int64_t whole = (int64_t)scaled;
    const double fraction = scaled - (double)whole;
    *digits = (uint64_t)whole + (fraction > 0.5);
    return fraction != 0.5;
}

/* write_fixed and write_general take an absolute value, and return NULL to leave it to printf. */
static char *write_fixed(char *out, double size, int decimals) {
    uint64_t digits = 0;
    return round_if_certain(scale(size, decimals), &digits) ? write_decimal(out, digits, decimals)
                                                            : NULL;
}

static char *write_exponent(char *out, int exponent) {
    *out++ = 'e';
    *out++ = exponent < 0 ? '-' : '+';
    *out++ = (char)('0' + abs(exponent) / 10);
    *out++ = (char)('0' + abs(exponent) % 10);
    return out;
}

static char *write_general(char *out, double size, int precision) {
    if (size == 0) return write_decimal(out, 0, 0);
    if (!isfinite(size)) return NULL;
    /* The binary exponent gives the decimal one, or one less. */
    int exponent = (int)(ilogb(size) * 0.30102999566398120 + 400) - 400;
    double scaled = scale(size, precision - 1 - exponent);
    if (scaled >= powers[precision]) scaled = scale(size, precision - 1 - ++exponent);
    uint64_t digits = 0;
    if (!round_if_certain(scaled, &digits)) return NULL;
    if ((double)digits == powers[precision]) {
        digits /= 10;
        exponent++;
    }
    const bool plain = exponent >= -4 && exponent < precision;
    int decimals = precision - 1 - (plain ? exponent : 0);
    for (; decimals > 0 && digits % 10 == 0; decimals--) digits /= 10;
    out = write_decimal(out, digits, decimals);
    return plain ? out : write_exponent(out, exponent);
}

static char *pad(char *start, char *end, int width) {
    const size_t length = (size_t)(end - start);
    if (length >= (size_t)width) return end;
    memmove(start + width - length, start, length);
    memset(start, ' ', (size_t)width - length);
    return start + width;
}

static size_t room_for(const FormatNumberStyle *format) {
    return FORMAT_NUMBER_BYTES + strlen(format->text);
}

char *format_number_write_long(char *out, const FormatNumberStyle *format, int64_t value) {
    if (!format->conversion)
        return out + format_printf_long(out, room_for(format), format->text, value);
    *out = '-';
    const uint64_t size = value < 0 ? -(uint64_t)value : (uint64_t)value;
    return pad(out, write_decimal(out + (value < 0), size, 0), format->width);
}

char *format_number_write_double(char *out, const FormatNumberStyle *format, double value) {
    *out = '-';
    char *const digits = out + (signbit(value) != 0), *end = NULL;
    if (format->conversion == 'g') end = write_general(digits, fabs(value), format->precision);
    if (format->conversion == 'f') end = write_fixed(digits, fabs(value), format->precision);
    if (end) return pad(out, end, format->width);
    return out + format_printf_double(out, room_for(format), format->text, value);
}
