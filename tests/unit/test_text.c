/* Lines, numbers, names and formats, as people type them. */
#include "check.h"

#include "base/memory.h"
#include "formats/text/text.h"

/* The lines of a text, each followed by '|'. */
static void check_lines(const char *text, const char *expected) {
    char joined[200] = "";
    FormatLines *lines = format_lines_create("text", text);
    for (;;) {
        CHECK_OK(format_lines_next(lines));
        if (!lines->cursor) break;
        snprintf(joined + strlen(joined), sizeof joined - strlen(joined), "%s|", lines->cursor);
    }
    format_lines_destroy(lines);
    CHECK_TEXT(joined, expected);
}

static void check_second_line_fails(const char *second, const char *part) {
    char *text = base_format("first\n%s", second);
    FormatLines *lines = format_lines_create("text", text);
    CHECK_OK(format_lines_next(lines));
    CHECK_FAILS(format_lines_next(lines), part);
    format_lines_destroy(lines);
    free(text);
}

static void test_lines(void) {
    check_lines("", "");
    check_lines("a\nb\n", "a|b|");
    check_lines("a\r\n\r\nb", "a||b|");
    check_lines("a\rb\r", "a|b|");
    check_lines("\xEF\xBB\xBFx\xC2\xA0y # caf\xC3\xA9 caf\xE9\n", "x y # caf\xC3\xA9 caf\xE9|");
    check_second_line_fails("\x1F\x8B\x08", "text:2: the file is compressed");
    check_second_line_fails("ab\x02", "binary");

    char *longest = BASE_NEW(char, FORMAT_MAX_LINE_BYTES + 2);
    memset(longest, 'x', FORMAT_MAX_LINE_BYTES);
    FormatLines *lines = format_lines_create("text", longest);
    CHECK_OK(format_lines_next(lines));
    CHECK_EQUAL(strlen(lines->cursor), FORMAT_MAX_LINE_BYTES);
    format_lines_destroy(lines);
    longest[FORMAT_MAX_LINE_BYTES] = 'x';
    check_second_line_fails(longest, "text:2: the line is longer than the limit");
    free(longest);
}

static void test_blank_lines_are_skipped(void) {
    FormatLines *lines = format_lines_create("text", "\n \t\n  # note\n a b#c\n#\n");
    CHECK_OK(format_lines_next_nonblank(lines));
    CHECK_TEXT(format_lines_word(lines), "a");
    CHECK_TEXT(format_lines_word(lines), "b#c");
    CHECK(!format_lines_word(lines));
    CHECK_OK(format_lines_next_nonblank(lines));
    CHECK(!lines->cursor && !format_lines_word(lines));
    format_lines_destroy(lines);
}

static void test_doubles(void) {
    static const struct {
        const char *word;
        double value;
    } good[] = {{"0.8442", 0.8442}, {"+.5", 0.5},        {"5.", 5},
                {"-1E+3", -1000},   {"1.0D-3", 1e-3},    {"1e-999", 0},
                {"007", 7},         {"\u22122.5", -2.5}, {"1e\u22122", 0.01}};
    static const char *const bad[] = {"0,8442", "2.5x",  "",    "-",   ".",   "1e",
                                      "1e+",    "0x10",  "nan", "inf", "1_0", "--1",
                                      "1.2.3",  "1e999", "1 2", "1-3"};
    double value = 0;
    for (int i = 0; i < BASE_LENGTH(good); i++) {
        CHECK_OK(format_text_double(good[i].word, "it", &value));
        CHECK_CLOSE(value, good[i].value, 0);
    }
    for (int i = 0; i < BASE_LENGTH(bad); i++)
        CHECK_FAILS(format_text_double(bad[i], "it", &value), bad[i]);
    CHECK_FAILS(format_text_double(NULL, "it", &value), "it is missing");
    char *endless = base_format("0.%0999d", 1);
    CHECK_FAILS(format_text_double(endless, "it", &value), "must be a number");
    free(endless);
}

static void test_longs(void) {
    int64_t value = 0;
    CHECK_OK(format_text_long("9007199254740993", "it", 0, INT64_MAX, &value));
    CHECK_EQUAL(value, 9007199254740993);
    CHECK_OK(format_text_long("1e6", "it", 0, INT64_MAX, &value));
    CHECK_EQUAL(value, 1000000);
    CHECK_FAILS(format_text_long("2.5", "it", 0, 9, &value), "whole number");
    CHECK_FAILS(format_text_long("10", "it", 0, 9, &value), "at most 9");
    CHECK_FAILS(format_text_long("-1", "it", 0, 9, &value), "at least 0");
    CHECK_FAILS(format_text_long("9223372036854775808", "it", 0, INT64_MAX, &value), "at most");
    CHECK_FAILS(format_text_long("-1e30", "it", INT64_MIN, 0, &value), "at least");
}

static void test_names(void) {
    static const char *const names[] = {"thermo", "timestep", "run", NULL};
    CHECK_TEXT(format_text_nearest("tehrmo", names), "thermo");
    CHECK_TEXT(format_text_nearest("TIMESTEP", names), "timestep");
    CHECK(!format_text_nearest("fix", names));
    CHECK_FAILS(format_text_unknown("the name", "x", names),
                "unknown name 'x'; expected thermo, timestep or run");
    CHECK(format_is_among("on", "yes on") && !format_is_among("o", "yes on"));
}

static void test_formats(void) {
    static const char *const bad[] = {"%s",    "%n", "%g%g",  "%g%",
                                      "plain", "%%", "%*g",   "%1$g",
                                      "%Lg",   "%d", "%100g", "%.99999999999999999999g",
                                      "%"};
    for (int i = 0; i < BASE_LENGTH(bad); i++)
        CHECK_FAILS(format_printf_check(bad[i], FORMAT_PRINTF_DOUBLE), bad[i]);
    CHECK_FAILS(format_printf_check("%g", FORMAT_PRINTF_LONG), "%g");
    char text[40];
    CHECK_OK(format_printf_check("%%%+8.2lf%%", FORMAT_PRINTF_DOUBLE));
    format_printf_double(text, sizeof text, "%%%+8.2lf%%", 1.5);
    CHECK_TEXT(text, "%   +1.50%");
    CHECK_OK(format_printf_check("n=%12d;", FORMAT_PRINTF_LONG));
    format_printf_long(text, sizeof text, "n=%12d;", 5000000000);
    CHECK_TEXT(text, "n=  5000000000;");
}

int main(void) {
    test_lines();
    test_blank_lines_are_skipped();
    test_doubles();
    test_longs();
    test_names();
    test_formats();
    return 0;
}
