/* Reads the arguments of a pair style, a fix or a compute by the table that the style declares. */
#include "script/commands/commands.h"

#include "driver/values.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    ScriptWords *words;
    char *self;
    int type_count;
    int element;                /* of an array, as the row before has picked it */
    const char *temperature_id; /* to be checked once the words are known to be right */
} Reader;

static const MdArgument *first_row(const MdSyntax *syntax) {
    static const MdArgument none = {0};
    return syntax->arguments ? syntax->arguments : &none;
}

/* The row after those of this row's keyword, or after all those without a keyword. */
static const MdArgument *next_keyword(const MdArgument *row) {
    const char *keyword = row->keyword;
    while (row->kind && (keyword ? row->keyword && !strcmp(row->keyword, keyword) : !row->keyword))
        row++;
    return row;
}

static void store_integer(char *member, size_t size, int64_t value) {
    if (size == sizeof(int))
        *(int *)member = (int)value;
    else
        *(int64_t *)member = value;
}

static void set_default(const MdArgument *row, char *member) {
    if (row->kind == MD_INTEGER) store_integer(member, row->size, (int64_t)row->initial);
    if (row->kind == MD_YES_NO) *(bool *)member = row->initial != 0;
    if (row->kind == MD_NUMBER || row->kind == MD_POSITIVE || row->kind == MD_NOT_NEGATIVE)
        for (size_t k = 0; k < row->size / sizeof(double); k++)
            ((double *)member)[k] = row->initial;
}

static Status read_type_pairs(Reader *reader, MdTypePairs *pairs) {
    ScriptWords *words = reader->words;
    while (script_words_left(words) && !isalpha((unsigned char)script_words_peek(words)[0])) {
        if (pairs->count == MD_MAX_TYPE_PAIRS)
            return BAD_INPUT("there may be at most %d pairs of types", MD_MAX_TYPE_PAIRS);
        MdTypePair *pair = &pairs->pair[pairs->count++];
        for (int k = 0; k < 2; k++)
            TRY(script_words_types(words, reader->type_count, &pair->first[k], &pair->last[k]));
    }
    return STATUS_OK;
}

static Status read_value(Reader *reader, const MdArgument *row) {
    ScriptWords *words = reader->words;
    char *member = reader->self + row->offset + (size_t)reader->element * sizeof(double);
    int64_t integer = 0;
    reader->element = 0;
    switch (row->kind) {
    case MD_NUMBER:
        return script_words_double(words, row->name, (double *)member);
    case MD_POSITIVE:
        return script_words_positive(words, row->name, (double *)member);
    case MD_NOT_NEGATIVE:
        return script_words_not_negative(words, row->name, (double *)member);
    case MD_INTEGER:
        TRY(script_words_long(words, row->name, row->least, row->most, &integer));
        store_integer(member, row->size, integer);
        return STATUS_OK;
    case MD_YES_NO:
        return script_words_yes_no(words, row->keyword ? row->keyword : row->name, (bool *)member);
    case MD_FLAG:
        if (row->size) *(bool *)member = true;
        return STATUS_OK;
    case MD_ONLY_NO:
        if (script_words_left(words) &&
            format_text_is_among(words->word[words->next++], "no off false 0"))
            return STATUS_OK;
        return script_words_refuse(words, "'%s' other than 'no'", row->keyword);
    case MD_TYPE:
        TRY(script_words_long(words, "the atom type", 1, reader->type_count, &integer));
        reader->element = (int)integer - 1;
        return STATUS_OK;
    case MD_TYPE_PAIRS:
        return read_type_pairs(reader, (MdTypePairs *)member);
    case MD_GROUP_ID:
        return script_words_group(words);
    default:
        if (script_words_accept(words, "NULL"))
            return script_words_refuse(words, "NULL in place of a temperature compute");
        return script_words_text(words, "the ID of a temperature compute", &reader->temperature_id);
    }
}

/* Reads the values of this row's keyword, or all those without a keyword. */
static Status read_values(Reader *reader, const MdArgument *row) {
    for (const MdArgument *end = next_keyword(row); row < end; row++) TRY(read_value(reader, row));
    return STATUS_OK;
}

/* Appends a word to a new string, with a blank between them. */
static void append(char **text, const char *word) {
    char *longer = base_format("%s%s%s", *text, **text ? " " : "", word);
    free(*text);
    *text = longer;
}

/* Appends the row's keyword and the names of its values. */
static void describe(char **text, const MdArgument *row) {
    if (row->keyword) append(text, row->keyword);
    for (const MdArgument *end = next_keyword(row); row < end; row++)
        if (row->name) append(text, row->name);
}

static Status refuse_missing(const MdArgument *row) {
    char *text = base_format("%s", "");
    describe(&text, row);
    Status status = BAD_INPUT("'%s' is missing", text);
    free(text);
    return status;
}

static Status read_keywords(Reader *reader, const MdArgument *row, const char *unsupported) {
    enum { MOST = 64 };
    const MdArgument *rows[MOST] = {NULL};
    const char *names[MOST + 1] = {NULL};
    bool given[MOST] = {false};
    int count = 0;
    for (; row->kind && count < MOST; row = next_keyword(row), count++)
        names[count] = (rows[count] = row)->keyword;
    while ((count || unsupported) && script_words_left(reader->words)) {
        int k = 0;
        TRY(script_words_listed(reader->words, "keyword", names, unsupported, &k));
        TRY(read_values(reader, rows[k]));
        given[k] = true;
    }
    for (int k = 0; k < count; k++)
        if (rows[k]->required && !given[k]) return refuse_missing(rows[k]);
    return STATUS_OK;
}

Status script_arguments_read(DriverSession *session, ScriptWords *words, const MdSyntax *syntax,
                             void *self) {
    const int types = session->system->type_count;
    Reader reader = {words, self, .type_count = types ? types : MD_MAX_TYPES};
    const MdArgument *row = first_row(syntax);
    for (const MdArgument *each = row; each->kind; each++)
        set_default(each, reader.self + each->offset);
    if (row->kind && !row->keyword) {
        TRY(read_values(&reader, row));
        row = next_keyword(row);
    }
    TRY(read_keywords(&reader, row, syntax->unsupported));
    if (syntax->check) TRY(syntax->check(self));
    TRY(script_words_end(words));
    if (!reader.temperature_id) return STATUS_OK;
    return driver_compute_require(session, reader.temperature_id, "temp");
}

char *script_arguments_usage(const MdSyntax *syntax) {
    char *text = base_format("%s", "");
    bool has_more = false;
    for (const MdArgument *row = first_row(syntax); row->kind; row = next_keyword(row)) {
        if (!row->keyword || row->required) describe(&text, row);
        has_more |= row->keyword && !row->required;
    }
    if (has_more) append(&text, "...");
    return text;
}
