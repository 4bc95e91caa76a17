#include "formats/potential/triplets.h"

#include "base/memory.h"
#include "formats/text/text.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    FormatLines *lines;
    const MdThreeBodyStyle *style;
    double energy_factor;
    int count; /* of the elements in use */
    const char *element[MD_MAX_TYPES];
    bool is_mentioned[MD_MAX_TYPES];
    MdTriplet *entries;
    int64_t *line; /* on which each entry starts, or 0 */
} Reader;

/* The index of an element in use, or their count. */
static int find_element(const Reader *reader, const char *name) {
    int k = 0;
    while (k < reader->count && strcmp(reader->element[k], name) != 0) k++;
    return k;
}

static int index_of(const Reader *reader, int i, int j, int k) {
    return (i * reader->count + j) * reader->count + k;
}

/* An entry may go on over several lines. The word is NULL at the end of the file. */
static Status next_word(Reader *reader, const char **word) {
    if ((*word = format_lines_word(reader->lines))) return STATUS_OK;
    TRY(format_lines_next_nonblank(reader->lines));
    if (reader->lines->cursor) format_text_cut_comment(reader->lines->cursor);
    *word = format_lines_word(reader->lines);
    return STATUS_OK;
}

static Status read_values(Reader *reader, MdTriplet *entry) {
    const MdThreeBodyStyle *style = reader->style;
    for (int c = 0; style->values[c].name; c++) {
        const char *word = NULL, *name = style->values[c].name;
        TRY(next_word(reader, &word));
        if (!word) return BAD_INPUT("the file ends within an entry, before its %s", name);
        TRY(format_text_double(word, name, &entry->value[c]));
        if (entry->value[c] < 0 && !(style->values[c].flags & MD_MAY_BE_NEGATIVE))
            return BAD_INPUT("%s must not be negative", name);
        if (style->values[c].flags & MD_IS_ENERGY) entry->value[c] *= reader->energy_factor;
    }
    if (format_lines_word(reader->lines))
        return BAD_INPUT(
            "the entry has too many values: is the file meant for another pair style?");
    return style->check ? style->check(entry->value) : STATUS_OK;
}

/* Reads the entry that starts with this word. Those of elements that are not in use are dropped. */
static Status read_entry(Reader *reader, const char *word) {
    const int64_t line = reader->lines->number;
    int element[3];
    bool is_used = true;
    for (int k = 0; k < 3; k++) {
        if (k) TRY(next_word(reader, &word));
        if (!word) return BAD_INPUT("the file ends within an entry, before its three elements");
        element[k] = find_element(reader, word);
        is_used &= element[k] < reader->count;
        if (element[k] < reader->count) reader->is_mentioned[element[k]] = true;
    }
    MdTriplet entry = {{0}};
    TRY(read_values(reader, &entry));
    if (!is_used) return STATUS_OK;
    const int index = index_of(reader, element[0], element[1], element[2]);
    if (reader->line[index])
        return BAD_INPUT("line %lld has an entry for the same elements",
                         (long long)reader->line[index]);
    reader->line[index] = line;
    reader->entries[index] = entry;
    return STATUS_OK;
}

static Status read_entries(Reader *reader) {
    for (;;) {
        const char *word = NULL;
        TRY(next_word(reader, &word));
        if (!word) return STATUS_OK;
        TRY(read_entry(reader, word));
    }
}

/* Gives two entries the mean of the values that they must share. Published files round some of
 * those differently, but a larger difference is a fault. */
static Status reconcile(Reader *reader, int one, int other, int flag) {
    double *a = reader->entries[one].value, *b = reader->entries[other].value;
    for (int c = 0; reader->style->values[c].name; c++) {
        if (!(reader->style->values[c].flags & flag)) continue;
        if (fabs(a[c] - b[c]) > 1e-3 * fabs(a[c]))
            return BAD_INPUT("%s: the entries on lines %lld and %lld must have the same %s",
                             reader->lines->name, (long long)reader->line[one],
                             (long long)reader->line[other], reader->style->values[c].name);
        a[c] = b[c] = (a[c] + b[c]) / 2;
    }
    return STATUS_OK;
}

static Status check_entries(Reader *reader) {
    const char *name = reader->lines->name, *const *element = reader->element;
    const int count = reader->count;
    for (int k = 0; k < count; k++)
        if (!reader->is_mentioned[k])
            return BAD_INPUT("%s has no element '%.80s'", name, element[k]);
    for (int n = 0; n < count * count * count; n++)
        if (!reader->line[n])
            return BAD_INPUT("%s has no entry for %s %s %s", name, element[n / count / count],
                             element[n / count % count], element[n % count]);
    for (int n = 0; n < count * count * count; n++) {
        const int i = n / count / count, j = n / count % count, k = n % count;
        TRY(j == k ? reconcile(reader, n, index_of(reader, j, i, i), MD_SAME_FOR_PAIR)
                   : reconcile(reader, n, index_of(reader, i, k, j), MD_SAME_FOR_ANGLE));
    }
    return STATUS_OK;
}

Status format_triplets_assign(MdSystem *system, MdThreeBody *pair, const char *name,
                              char *const *elements, const char *input) {
    Reader reader = {.style = pair->pair.style->three_body};
    int element_of[MD_MAX_TYPES] = {0};
    for (int type = 0; type < system->type_count; type++) {
        element_of[type] = elements[type] ? find_element(&reader, elements[type]) : MD_NO_ELEMENT;
        if (element_of[type] == reader.count) reader.element[reader.count++] = elements[type];
    }
    char *text = NULL;
    Status status = format_potential_load(system, name, input, &text, &reader.energy_factor);
    reader.lines = format_lines_create(name, text ? text : "");
    reader.entries = BASE_NEW(MdTriplet, index_of(&reader, reader.count, 0, 0));
    reader.line = BASE_NEW(int64_t, index_of(&reader, reader.count, 0, 0));
    if (!status) status = format_lines_locate(reader.lines, read_entries(&reader));
    if (!status) status = check_entries(&reader);
    format_lines_destroy(reader.lines);
    free(reader.line);
    free(text);
    free(status ? reader.entries : pair->entries);
    TRY(status);
    pair->entries = reader.entries;
    pair->elements = reader.count;
    memcpy(pair->element_of, element_of, sizeof element_of);
    return STATUS_OK;
}
