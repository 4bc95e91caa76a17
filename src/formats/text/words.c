/* Reads words, and the numbers and names that they spell. */
#include "formats/text/text.h"

#include "base/memory.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

char *format_text_next_word(char **cursor) {
    return strtok_r(*cursor, FORMAT_BLANKS, cursor);
}

char *format_text_cut_comment(char *line) {
    char *mark = strchr(line, '#');
    if (!mark) return NULL;
    *mark = '\0';
    return mark + 1;
}

size_t format_text_scan_minus(const char *text) {
    /* Typeset pages have the minus sign U+2212 or the en dash U+2013. */
    if (!strncmp(text, "\xE2\x88\x92", 3) || !strncmp(text, "\xE2\x80\x93", 3)) return 3;
    return *text == '-';
}

/* A number in the spelling that strtod wants, and how far the user's spelling has been read. */
enum { MAX_NUMBER_BYTES = 400 };
typedef struct {
    const char *from;
    char text[MAX_NUMBER_BYTES + 8];
    int length;
} Spelling;

static void copy_sign(Spelling *number) {
    size_t minus = format_text_scan_minus(number->from);
    if (minus) number->text[number->length++] = '-';
    number->from += minus ? minus : (size_t)(*number->from == '+');
}

static int copy_digits(Spelling *number) {
    int before = number->length;
    while (isdigit((unsigned char)*number->from) && number->length < MAX_NUMBER_BYTES)
        number->text[number->length++] = *number->from++;
    return number->length - before;
}

static void copy_exponent(Spelling *number) {
    const char *letter = number->from;
    if (!*letter || !strchr("eEdD", *letter)) return;
    number->text[number->length++] = 'e';
    number->from++;
    copy_sign(number);
    if (!copy_digits(number)) number->from = letter; /* strtod stops at a bare 'e' too */
}

size_t format_text_scan_double(const char *text, double *value) {
    Spelling number;
    number.from = text;
    number.length = 0;
    copy_sign(&number);
    int digits = copy_digits(&number);
    if (*number.from == '.') {
        number.text[number.length++] = *number.from++;
        digits += copy_digits(&number);
    }
    if (!digits) return 0;
    copy_exponent(&number);
    number.text[number.length] = '\0';
    *value = strtod(number.text, NULL);
    return (size_t)(number.from - text);
}

Status format_text_double(const char *word, const char *what, double *value) {
    if (!word) return BAD_INPUT("%s is missing", what);
    size_t length = format_text_scan_double(word, value);
    if (!length || word[length])
        return BAD_INPUT("%s must be a number, not '%.80s'%s", what, word,
                         word[length] == ',' ? " (write a decimal point, and no commas)" : "");
    if (!isfinite(*value)) return BAD_INPUT("%s is too large: '%.80s'", what, word);
    return STATUS_OK;
}

/* Plain digits go through strtoll, which unlike a double is exact beyond 2^53. */
static bool read_plain_long(const char *word, int64_t *value) {
    char *end = NULL;
    errno = 0;
    *value = strtoll(word, &end, 10);
    return end != word && !*end && !errno;
}

Status format_text_long(const char *word, const char *what, int64_t least, int64_t most,
                        int64_t *value) {
    bool exact = word && read_plain_long(word, value);
    if (!exact) {
        double real = 0;
        TRY(format_text_double(word, what, &real));
        if (real != floor(real))
            return BAD_INPUT("%s must be a whole number, not '%.80s'", what, word);
        exact = fabs(real) < 0x1p63;
        *value = exact ? (int64_t)real : (real < 0 ? INT64_MIN : INT64_MAX);
    }
    if (exact && least <= *value && *value <= most) return STATUS_OK;
    bool low = *value < least || *value == INT64_MIN;
    return BAD_INPUT("%s must be at %s %" PRId64 ", not '%.80s'", what, low ? "least" : "most",
                     low ? least : most, word);
}

Status format_text_int(const char *word, const char *what, int least, int most, int *value) {
    int64_t wide = 0;
    TRY(format_text_long(word, what, least, most, &wide));
    *value = (int)wide;
    return STATUS_OK;
}

Status format_text_type(const char *word, int type_count, int *type) {
    TRY(format_text_int(word, "the atom type", 1, type_count, type));
    --*type;
    return STATUS_OK;
}

enum { MAX_NAME_BYTES = 63 };

/* How many letters must be added, dropped, changed or swapped, whatever their case. */
static int edit_distance(const char *a, int a_length, const char *b, int b_length) {
    int cost[MAX_NAME_BYTES + 1][MAX_NAME_BYTES + 1] = {{0}};
    for (int i = 0; i <= a_length; i++) cost[i][0] = i;
    for (int j = 0; j <= b_length; j++) cost[0][j] = j;
    for (int i = 1; i <= a_length; i++)
        for (int j = 1; j <= b_length; j++) {
            int differs = tolower((unsigned char)a[i - 1]) != tolower((unsigned char)b[j - 1]);
            int best = MIN(cost[i - 1][j - 1] + differs, 1 + MIN(cost[i - 1][j], cost[i][j - 1]));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                best = MIN(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = best;
        }
    return cost[a_length][b_length];
}

const char *format_text_nearest(const char *word, const char *const *names) {
    int length = (int)strnlen(word, MAX_NAME_BYTES);
    int best = 2 + length / 4; /* a word this far off is not a misspelling */
    const char *nearest = NULL;
    for (; *names; names++) {
        int distance = edit_distance(word, length, *names, (int)strnlen(*names, MAX_NAME_BYTES));
        if (distance >= best) continue;
        best = distance;
        nearest = *names;
    }
    return nearest;
}

Status format_text_offer(Status failure, const char *const *names) {
    for (int i = 0; names[i]; i++)
        base_append(&failure->message, "%s%s", !i ? "" : names[i + 1] ? ", " : " or ", names[i]);
    return failure;
}

Status format_text_unknown(const char *what, const char *word, const char *const *names) {
    enum { FEW = 12 };
    if (!strncmp(what, "the ", 4)) what += 4;
    const char *nearest = format_text_nearest(word, names);
    if (nearest) return BAD_INPUT("unknown %s '%.80s'; did you mean '%s'?", what, word, nearest);
    int count = 0;
    while (names[count]) count++;
    if (!count || count > FEW) return BAD_INPUT("unknown %s '%.80s'", what, word);
    return format_text_offer(BAD_INPUT("unknown %s '%.80s'; expected ", what, word), names);
}

bool format_is_among(const char *word, const char *list) {
    size_t length = strlen(word);
    for (; *list; list += strspn(list, " ")) {
        size_t size = strcspn(list, " ");
        if (size == length && !strncmp(list, word, size)) return true;
        list += size;
    }
    return false;
}

size_t format_text_scan_name(const char *text) {
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_') length++;
    return length;
}

FILE *format_text_stream(char **text, size_t *size) {
    FILE *stream = open_memstream(text, size);
    if (!stream) base_die("out of memory: cannot hold a text");
    return stream;
}
