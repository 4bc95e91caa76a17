/* The dumps' own number formatting against printf's. */
#include "base/memory.h"
#include "check.h"
#include "formats/dump/dump.h"
#include "formats/text/text.h"
#include "md/compute/digest.h"

#include <float.h>

static void check_double(const FormatNumberStyle *format, double value) {
    char text[2 * FORMAT_NUMBER_BYTES], expected[2 * FORMAT_NUMBER_BYTES];
    *format_number_write_double(text, format, value) = '\0';
    format_printf_double(expected, sizeof expected, format->text, value);
    CHECK_THAT(strcmp(text, expected) == 0, "%a in %s is %s, not %s", value, format->text, text,
               expected);
}

static void check_around(const FormatNumberStyle *format, double value) {
    check_double(format, nextafter(value, -HUGE_VAL));
    check_double(format, value);
    check_double(format, -nextafter(value, HUGE_VAL));
}

static void test_doubles(const char *text) {
    const FormatNumberStyle format = format_number_style(text);
    const double odd[] = {0, -0.0, DBL_MAX, DBL_MIN, HUGE_VAL, (double)NAN, 0.5, 1234565, 0.125};
    for (int i = 0; i < BASE_LENGTH(odd); i++) check_around(&format, odd[i]);
    for (int exponent = -30; exponent <= 40; exponent++)
        for (int nines = 1; nines <= 17; nines++)
            check_around(&format, pow(10, exponent) * (1 - 0.5 * pow(10, -nines)));
    for (int exponent = -100; exponent <= 140; exponent++)
        check_around(&format, ldexp(1, exponent));
    for (uint64_t seed = 0; seed < 4000; seed++) {
        const uint64_t bits = md_digest_mix(seed);
        const double scale = pow(10, (int)(bits % 40) - 28);
        check_double(&format, (double)(int64_t)bits * 0x1p-40 * scale);
        /* As near to a tie as a double can be. */
        check_around(
            &format,
            (floor(fmod((double)(bits >> 11), pow(10, fmin(format.precision, 15)))) + 0.5) * scale);
    }
}

static void check_long(const FormatNumberStyle *format, int64_t value) {
    char actual[2 * FORMAT_NUMBER_BYTES], expected[2 * FORMAT_NUMBER_BYTES];
    *format_number_write_long(actual, format, value) = '\0';
    format_printf_long(expected, sizeof expected, format->text, value);
    CHECK_TEXT(actual, expected);
}

static void test_longs(const char *text) {
    const FormatNumberStyle format = format_number_style(text);
    check_long(&format, INT64_MAX);
    check_long(&format, INT64_MIN);
    for (int offset = -1; offset <= 1; offset++) {
        for (int k = 0; k <= 18; k++) check_long(&format, (int64_t)pow(10, k) + offset);
        for (int k = 0; k <= 62; k++) check_long(&format, offset - (INT64_C(1) << k));
    }
    /* Every group of four digits, in each of its places. */
    for (int64_t group = 0; group < 10000; group++) check_long(&format, group * 100010001);
}

int main(void) {
    const char *const reals[] = {"%g",   "%.1g",   "%12.8g", "%.15g",  "%20.17g", "%f",
                                 "%.0f", "%10.3f", "%.15f",  "%08.2f", "%99.99f", "%+e,"};
    const char *const integers[] = {"%d", "%8d", "%ld", "%03d", "%-5d", "%.4d", "#%d"};
    for (int i = 0; i < BASE_LENGTH(reals); i++) test_doubles(reals[i]);
    for (int i = 0; i < BASE_LENGTH(integers); i++) test_longs(integers[i]);
    CHECK(format_number_style("%g").conversion && format_number_style("%d").conversion);
    return 0;
}
