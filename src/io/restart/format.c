#include "io/restart/format.h"

#include "base/memory.h"
#include "md/compute/digest.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Between the file's byte order and the machine's, either way. */
static uint64_t reorder(uint64_t word) {
    return __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? word : __builtin_bswap64(word);
}

static int64_t words_for(int64_t bytes) {
    return (bytes + IO_RESTART_WORD - 1) / IO_RESTART_WORD;
}

static uint64_t *extend(IoRestartWords *words, int64_t count) {
    if (words->count + count >= words->capacity) {
        words->capacity = 2 * words->count + count + 1;
        words->word = base_reallocate(words->word, (size_t)words->capacity, IO_RESTART_WORD);
    }
    words->count += count;
    return words->word + words->count - count;
}

void io_restart_words_resize(IoRestartWords *words, int64_t count) {
    words->count = words->next = 0;
    words->spoilt = false;
    extend(words, count);
}

void io_restart_words_destroy(IoRestartWords *words) {
    free(words->word);
    *words = (IoRestartWords){0};
}

uint64_t io_restart_checksum(const IoRestartWords *words, int64_t position) {
    uint64_t sum = 0;
    for (int64_t i = 0; i < words->count; i++)
        sum += md_digest_mix(reorder(words->word[i]) ^ md_digest_mix((uint64_t)(position + i)));
    return sum;
}

static void put(IoRestartWords *words, uint64_t word) {
    *extend(words, 1) = reorder(word);
}

static uint64_t take(IoRestartWords *words) {
    if (words->next < words->count) return reorder(words->word[words->next++]);
    words->spoilt = true;
    return 0;
}

static void put_bytes(IoRestartWords *words, const char *bytes, size_t length) {
    const int64_t count = words_for((int64_t)length);
    uint64_t *room = extend(words, count);
    memset(room, 0, (size_t)count * IO_RESTART_WORD);
    memcpy(room, bytes, length);
}

void io_restart_put_tag(IoRestartWords *words, const char *tag) {
    put_bytes(words, tag, strlen(tag));
}

void io_restart_take_tag(IoRestartWords *words, char tag[IO_RESTART_WORD + 1]) {
    const uint64_t word = reorder(take(words));
    memcpy(tag, &word, IO_RESTART_WORD);
    tag[IO_RESTART_WORD] = '\0';
}

void io_restart_put_long(IoRestartWords *words, int64_t value) {
    put(words, (uint64_t)value);
}

int64_t io_restart_take_long(IoRestartWords *words) {
    return (int64_t)take(words);
}

int64_t io_restart_take_between(IoRestartWords *words, int64_t least, int64_t most) {
    const int64_t value = io_restart_take_long(words);
    if (value >= least && value <= most) return value;
    words->spoilt = true;
    return least;
}

void io_restart_put_doubles(IoRestartWords *words, const double *values, int count) {
    for (int i = 0; i < count; i++) put(words, md_digest_bits(values[i]));
}

void io_restart_take_doubles(IoRestartWords *words, double *values, int count) {
    for (int i = 0; i < count; i++) {
        const uint64_t bits = take(words);
        memcpy(&values[i], &bits, sizeof bits);
        if (!isfinite(values[i])) words->spoilt = true;
    }
}

void io_restart_put_text(IoRestartWords *words, const char *text) {
    put(words, strlen(text));
    put_bytes(words, text, strlen(text));
}

char *io_restart_take_text(IoRestartWords *words) {
    const int64_t room = (words->count - words->next - 1) * IO_RESTART_WORD;
    const int64_t length = io_restart_take_between(words, 0, room);
    char *text = BASE_NEW(char, length + 1);
    if (length) memcpy(text, words->word + words->next, (size_t)length);
    words->next += words_for(length);
    for (int64_t i = 0; i < length; i++)
        if ((unsigned char)text[i] < ' ') words->spoilt = true;
    return text;
}

static uint64_t pair_of(int32_t low, int32_t high) {
    return (uint32_t)low | (uint64_t)(uint32_t)high << 32;
}

void io_restart_put_atom(IoRestartWords *words, const MdAtom *atom) {
    io_restart_put_long(words, atom->id);
    put(words, pair_of(atom->type + 1, atom->image[0]));
    put(words, pair_of(atom->image[1], atom->image[2]));
    io_restart_put_doubles(words, atom->x, 3);
    io_restart_put_doubles(words, atom->v, 3);
}

MdAtom io_restart_take_atom(IoRestartWords *words) {
    MdAtom atom = {.id = io_restart_take_long(words)};
    const uint64_t first = take(words), second = take(words);
    atom.type = (int32_t)(uint32_t)(first - 1);
    atom.image[0] = (int32_t)(first >> 32);
    atom.image[1] = (int32_t)(uint32_t)second;
    atom.image[2] = (int32_t)(second >> 32);
    io_restart_take_doubles(words, atom.x, 3);
    io_restart_take_doubles(words, atom.v, 3);
    return atom;
}
