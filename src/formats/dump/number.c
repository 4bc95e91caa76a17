/* Prints numbers as printf does, but faster. A value is scaled by a power of ten that a double
 * holds exactly, and rounded to an integer. The scaling also rounds, but it cannot carry a fraction
 * across one half, which a double holds exactly. So only a fraction of exactly one half is in
 * doubt. That case goes to printf, as do values out of range. */
#include "formats/dump/dump.h"

#include "base/memory.h"
#include "formats/text/text.h"

#include <endian.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_DIGITS = 15, E8 = 100000000 };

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

/* The eight digits of a number below 10^8, as characters, with the first in the lowest byte. The
 * number is split into halves, quarters and eighths, which lie side by side in one word. So one
 * multiplication and shift divides them all, by 100 and then by 10. */
static inline uint64_t eight_digits(uint64_t number) {
    const uint64_t halves = (number / 10000) | ((number % 10000) << 32);
    const uint64_t hundreds = ((halves * 10486) >> 20) & 0x0000007f0000007f;
    const uint64_t quarters = hundreds | ((halves - 100 * hundreds) << 16);
    const uint64_t tens = ((quarters * 103) >> 10) & 0x000f000f000f000f;
    const uint64_t eighths = tens | ((quarters - 10 * tens) << 8);
    return eighths + '0' * UINT64_C(0x0101010101010101);
}

/* Writes the lowest `length` characters of a word, and spoils the rest of 8 bytes. */
static inline char *write_word(char *out, uint64_t characters, int length) {
    characters = htole64(characters);
    memcpy(out, &characters, sizeof characters);
    return out + length;
}

/* Writes the last `length` digits, from 1 to 16, of a number below 10^16. */
static inline char *write_digits(char *out, uint64_t number, int length) {
    const uint64_t low = eight_digits(number % E8);
    if (length <= 8) return write_word(out, low >> 8 * (8 - length), length);
    out = write_word(out, eight_digits(number / E8) >> 8 * (16 - length), length - 8);
    return write_word(out, low, 8);
}

/* The decimal exponent of a normal double above 0, or one less. 1233 / 2^12 is about log10(2). */
static inline int estimate_exponent(double size) {
    uint64_t bits = 0;
    memcpy(&bits, &size, sizeof bits);
    const int binary_exponent = (int)(bits >> 52) - 1023;
    return (binary_exponent * 1233) >> 12;
}

/* For a number up to 10^MAX_DIGITS. */
static inline int count_digits(uint64_t number) {
    const double size = (double)(int64_t)(number | 1);
    const int length = estimate_exponent(size) + 1;
    return length + (size >= powers[length]);
}

/* Writes digits / 10^decimals, where `digits` has that length. */
static inline char *write_decimal(char *out, uint64_t digits, int length, int decimals) {
    if (length <= decimals) {
        memset(out, '0', 2 + MAX_DIGITS);
        out[1] = '.';
        return write_digits(out + 2 + decimals - length, digits, length);
    }
    char *const point = write_digits(out, digits, length) - decimals;
    if (!decimals) return point;
    *point = '.';
    /* Writing the decimals again, one place on, is quicker than reading them back to move them. */
    return write_digits(point + 1, digits, decimals);
}

/* NaN if the power is not in the table. */
static inline double scale(double size, int power) {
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
    if (!round_if_certain(scale(size, decimals), &digits)) return NULL;
    return write_decimal(out, digits, count_digits(digits), decimals);
}

static char *write_exponent(char *out, int exponent) {
    *out++ = 'e';
    *out++ = exponent < 0 ? '-' : '+';
    *out++ = (char)('0' + abs(exponent) / 10);
    *out++ = (char)('0' + abs(exponent) % 10);
    return out;
}

static char *write_general(char *out, double size, int precision) {
    if (size == 0) return write_digits(out, 0, 1);
    int exponent = estimate_exponent(size);
    exponent += scale(size, precision - 1 - exponent) >= powers[precision];
    uint64_t digits = 0;
    if (!round_if_certain(scale(size, precision - 1 - exponent), &digits)) return NULL;
    if ((int64_t)digits == (int64_t)powers[precision]) {
        digits /= 10;
        exponent++;
    }
    const bool plain = exponent >= -4 && exponent < precision;
    int length = precision, decimals = precision - 1 - (plain ? exponent : 0);
    for (; decimals > 0 && digits % 10 == 0; decimals--, length--) digits /= 10;
    out = write_decimal(out, digits, length, decimals);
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
    const uint64_t size = value < 0 ? -(uint64_t)value : (uint64_t)value;
    if (!format->conversion || size > (uint64_t)powers[MAX_DIGITS])
        return out + format_printf_long(out, room_for(format), format->text, value);
    *out = '-';
    return pad(out, write_digits(out + (value < 0), size, count_digits(size)), format->width);
}

char *format_number_write_double(char *out, const FormatNumberStyle *format, double value) {
    *out = '-';
    char *const digits = out + (signbit(value) != 0), *end = NULL;
    if (format->conversion == 'g') end = write_general(digits, fabs(value), format->precision);
    if (format->conversion == 'f') end = write_fixed(digits, fabs(value), format->precision);
    if (end) return pad(out, end, format->width);
    return out + format_printf_double(out, room_for(format), format->text, value);
}
