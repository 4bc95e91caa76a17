#include "formats/restart/format.h"

#include "base/memory.h"
#include "md/compute/digest.h"

#include <math.h>
#include <string.h>

/* Between the file's byte order and the machine's, either way. */
static uint64_t reorder(uint64_t word) {
    return __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? word : __builtin_bswap64(word);
}

static int64_t words_for(int64_t bytes) {
    return (bytes + FORMAT_RESTART_WORD - 1) / FORMAT_RESTART_WORD;
}

static uint64_t *extend(FormatRestartWords *words, int64_t count) {
    if (words->count + count >= words->capacity) {
        words->capacity = 2 * words->count + count + 1;
        words->word = base_reallocate(words->word, (size_t)words->capacity, FORMAT_RESTART_WORD);
    }
    words->count += count;
    return words->word + words->count - count;
}

void format_restart_words_resize(FormatRestartWords *words, int64_t count) {
    words->count = words->next = 0;
    words->invalid = false;
    extend(words, count);
}

uint64_t format_restart_checksum(const FormatRestartWords *words, int64_t position) {
    uint64_t sum = 0;
    for (int64_t i = 0; i < words->count; i++)
        sum += md_digest_mix(reorder(words->word[i]) ^ md_digest_mix((uint64_t)(position + i)));
    return sum;
}

static void put(FormatRestartWords *words, uint64_t word) {
    *extend(words, 1) = reorder(word);
}

static uint64_t take(FormatRestartWords *words) {
    if (words->next < words->count) return reorder(words->word[words->next++]);
    words->invalid = true;
    return 0;
}

void format_restart_put_tag(FormatRestartWords *words, const char *tag) {
    const size_t length = strlen(tag);
    const int64_t count = words_for((int64_t)length);
    uint64_t *room = extend(words, count);
    memset(room, 0, (size_t)count * FORMAT_RESTART_WORD);
    memcpy(room, tag, length);
}

void format_restart_take_tag(FormatRestartWords *words, char tag[FORMAT_RESTART_WORD + 1]) {
    const uint64_t word = reorder(take(words));
    memcpy(tag, &word, FORMAT_RESTART_WORD);
    tag[FORMAT_RESTART_WORD] = '\0';
}

void format_restart_put_long(FormatRestartWords *words, int64_t value) {
    put(words, (uint64_t)value);
}

int64_t format_restart_take_long(FormatRestartWords *words) {
    return (int64_t)take(words);
}

int64_t format_restart_take_between(FormatRestartWords *words, int64_t least, int64_t most) {
    const int64_t value = format_restart_take_long(words);
    if (value >= least && value <= most) return value;
    words->invalid = true;
    return least;
}

void format_restart_put_doubles(FormatRestartWords *words, const double *values, int count) {
    for (int i = 0; i < count; i++) put(words, md_digest_bits(values[i]));
}

void format_restart_take_doubles(FormatRestartWords *words, double *values, int count) {
    for (int i = 0; i < count; i++) {
        const uint64_t bits = take(words);
        memcpy(&values[i], &bits, sizeof bits);
        if (!isfinite(values[i])) words->invalid = true;
    }
}

void format_restart_put_text(FormatRestartWords *words, const char *text) {
    put(words, strlen(text));
    format_restart_put_tag(words, text);
}

char *format_restart_take_text(FormatRestartWords *words) {
    const int64_t room = (words->count - words->next - 1) * FORMAT_RESTART_WORD;
    const int64_t length = format_restart_take_between(words, 0, room);
    char *text = BASE_NEW(char, length + 1);
    if (length) memcpy(text, words->word + words->next, (size_t)length);
    words->next += words_for(length);
    for (int64_t i = 0; i < length; i++)
        if ((unsigned char)text[i] < ' ') words->invalid = true;
    return text;
}

static uint64_t pair_of(int32_t low, int32_t high) {
    return (uint32_t)low | (uint64_t)(uint32_t)high << 32;
}

void format_restart_put_atom(FormatRestartWords *words, const MdAtom *atom) {
    format_restart_put_long(words, atom->id);
    put(words, pair_of(atom->type + 1, atom->image[0]));
    put(words, pair_of(atom->image[1], atom->image[2]));
    format_restart_put_doubles(words, atom->x, 3);
    format_restart_put_doubles(words, atom->v, 3);
}

MdAtom format_restart_take_atom(FormatRestartWords *words) {
    MdAtom atom = {.id = format_restart_take_long(words)};
    const uint64_t first = take(words), second = take(words);
    atom.type = (int32_t)(uint32_t)(first - 1);
    atom.image[0] = (int32_t)(first >> 32);
    atom.image[1] = (int32_t)(uint32_t)second;
    atom.image[2] = (int32_t)(second >> 32);
    format_restart_take_doubles(words, atom.x, 3);
    format_restart_take_doubles(words, atom.v, 3);
    return atom;
}
