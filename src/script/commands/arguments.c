/* Reads the arguments of a pair style, a fix or a compute by the table that the style declares. */
#include "script/commands/commands.h"

#include "driver/atom_values.h"
#include "driver/values.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* A word that names a group, a region or a compute. */
typedef struct {
    const MdArgument *row;
    const char *name;
    int first, count; /* the words of an MD_NAMES */
} Reference;

enum { MOST_KEYWORDS = 64, MOST_REFERENCES = 8 };

typedef struct {
    DriverSession *session;
    ScriptWords *words;
    const MdSyntax *syntax;
    char *self;
    int type_count;
    int element;        /* of an array, as a row of this keyword has picked it */
    const char *choice; /* the word of the last MD_CHOICE */
    /* These are looked up once the words are known to be right. */
    Reference references[MOST_REFERENCES];
    int reference_count;
} Reader;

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

static void set_default(const Reader *reader, const MdArgument *row) {
    char *member = reader->self + row->offset;
    if (row->kind == MD_UNITS || row->kind == MD_SPACING)
        memcpy(member, reader->session->lattice.spacing, row->size);
    if (row->kind == MD_INTEGER || row->kind == MD_CHOICE)
        store_integer(member, row->size, (int64_t)row->initial);
    if (row->kind == MD_YES_NO) *(bool *)member = row->initial != 0;
    if (row->kind == MD_NUMBER || row->kind == MD_POSITIVE || row->kind == MD_NOT_NEGATIVE)
        for (size_t k = 0; k < row->size / sizeof(double); k++)
            ((double *)member)[k] = row->initial;
}

static void take_type_pairs(ScriptWords *words, int type_count, int halves, MdTypePairs *pairs) {
    while (script_words_left(words) && !isalpha((unsigned char)*script_words_peek(words))) {
        if (pairs->count == MD_MAX_TYPE_PAIRS) {
            script_words_reject(words, "there may be at most %d %s of types", MD_MAX_TYPE_PAIRS,
                                halves == 2 ? "pairs" : "ranges");
            return;
        }
        MdTypePair *pair = &pairs->pair[pairs->count++];
        for (int k = 0; k < halves; k++)
            script_take_types(words, type_count, &pair->first[k], &pair->last[k]);
    }
}

static void take_number_or_word(ScriptWords *words, const MdArgument *row, MdValue *value) {
    free(value->variable);
    *value = (MdValue){.is_given = true, .word = words->next};
    value->is_word = row->words && format_is_among(script_words_peek(words), row->words);
    if (value->is_word) {
        value->choice = script_take_keyword(words, row->name, row->words, NULL);
    } else if (row->kind == MD_CONSTANT) {
        value->number = script_take_double(words, row->name);
    } else {
        const ScriptNumber taken = script_take_number(words, row->name);
        value->number = taken.number;
        value->variable = taken.variable ? base_format("%s", taken.variable) : NULL;
    }
}

/* A keyword that is given again takes the place of its earlier word. */
static void take_reference(Reader *reader, const MdArgument *row) {
    int k = 0;
    while (k < reader->reference_count && reader->references[k].row != row) k++;
    if (k == reader->reference_count) reader->reference_count++;
    reader->references[k] = (Reference){row, .name = script_take_text(reader->words, row->name)};
}

static bool is_keyword(const MdSyntax *syntax, const char *word) {
    for (const MdArgument *row = md_syntax_rows(syntax); row->kind; row++)
        if (row->keyword && !strcmp(row->keyword, word)) return true;
    return syntax->unsupported && format_is_among(word, syntax->unsupported);
}

static void take_names(Reader *reader, const MdArgument *row) {
    ScriptWords *words = reader->words;
    const int first = words->next;
    while (script_words_left(words) && !is_keyword(reader->syntax, script_words_peek(words)))
        words->next++;
    if (words->next == first) script_words_reject(words, "a value such as vx is missing");
    reader->references[reader->reference_count++] =
        (Reference){row, .first = first, .count = words->next - first};
}

static Status look_up_names(const Reader *reader, Reference reference, MdNames *names) {
    for (int k = 0; k < reference.count; k++)
        TRY(driver_names_expand(reader->session, reader->words->word[reference.first + k], names));
    for (int k = 0; k < names->count; k++)
        TRY(driver_atom_column(reader->session, names->name[k], NULL));
    return STATUS_OK;
}

static Status look_up(const Reader *reader, Reference reference) {
    DriverSession *session = reader->session;
    void *member = reader->self + reference.row->offset;
    if (reference.row->kind == MD_NAMES) return look_up_names(reader, reference, member);
    if (reference.row->kind == MD_GROUP_ID)
        return md_group_find(&session->system->groups, reference.name, member);
    if (reference.row->kind == MD_TEMPERATURE_ID)
        return md_computes_choose(session->simulation->computes, reference.name, MD_THERMOMETER,
                                  member);
    MdRegion region;
    TRY(driver_region_find(session, reference.name, &region));
    *(MdRegion *)member = md_region_copy(session->system->exec, &region, reference.name);
    return STATUS_OK;
}

static void take_value(Reader *reader, const MdArgument *row) {
    ScriptWords *words = reader->words;
    const size_t stride = row->stride ? row->stride : sizeof(double);
    char *member = reader->self + row->offset + (size_t)reader->element * stride;
    const int kind = row->kind;
    if (row->is_optional && !script_words_left(words)) return;
    if (kind == MD_TYPE)
        reader->element = script_take_int(words, "the atom type", 1, reader->type_count) - 1;
    if (kind == MD_INDEX)
        reader->element = script_take_int(words, row->name, 1, (int)row->most) - 1;
    if (kind == MD_AXIS) *(row->size ? (int *)member : &reader->element) = script_take_axis(words);
    if (kind == MD_WORD) *(char **)member = base_format("%s", script_take_text(words, row->name));
    if (kind == MD_NAMES) take_names(reader, row);
    if (kind == MD_NUMBER) *(double *)member = script_take_double(words, row->name);
    if (kind == MD_POSITIVE) *(double *)member = script_take_positive(words, row->name);
    if (kind == MD_NOT_NEGATIVE) *(double *)member = script_take_not_negative(words, row->name);
    if (kind == MD_INTEGER)
        store_integer(member, row->size, script_take_long(words, row->name, row->least, row->most));
    if (kind == MD_YES_NO) /* a value that the help shows as yes|no goes by its keyword */
        *(bool *)member =
            script_take_yes_no(words, strchr(row->name, '|') ? row->keyword : row->name);
    if (kind == MD_FLAG && row->size) *(bool *)member = true;
    if (kind == MD_TYPE_PAIRS || kind == MD_TYPE_RANGES)
        take_type_pairs(words, reader->type_count, kind == MD_TYPE_PAIRS ? 2 : 1,
                        (MdTypePairs *)member);
    if (kind == MD_CHOICE) {
        reader->choice = script_words_peek(words);
        *(int *)member = script_take_keyword(words, row->name, row->words, row->lacking);
    }
    if (kind == MD_VALUE || kind == MD_CONSTANT) take_number_or_word(words, row, (MdValue *)member);
    if (kind == MD_UNITS) script_take_units(words, reader->session, (double *)member);
    if (kind == MD_ONLY_NO) {
        if (!format_is_among(script_words_peek(words), "no off false 0"))
            script_words_refuse(words, "'%s' other than 'no'", row->keyword);
        script_take_text(words, row->keyword);
    }
    if (kind == MD_TEMPERATURE_ID && script_words_accept(words, "NULL")) return;
    if (kind == MD_GROUP_ID && !row->size)
        script_take_group_all(words);
    else if (kind == MD_GROUP_ID || kind == MD_REGION_ID || kind == MD_TEMPERATURE_ID)
        take_reference(reader, row);
}

/* Takes the values of this row's keyword, or all those without a keyword. */
static void take_values(Reader *reader, const MdArgument *row) {
    reader->element = 0;
    for (const MdArgument *end = next_keyword(row); row < end; row++)
        if (!row->after || format_is_among(reader->choice, row->after)) take_value(reader, row);
}

/* Appends a word to a string on the heap, with a blank between them. */
static void append(char **text, const char *word) {
    base_append(text, "%s%s", **text ? " " : "", word);
}

/* Appends the row's keyword and the names of its values. */
static void describe(char **text, const MdArgument *row) {
    if (row->keyword) append(text, row->keyword);
    for (const MdArgument *end = next_keyword(row); row < end; row++)
        if (row->is_optional)
            base_append(text, " [%s]", row->name);
        else if (row->name && !row->after)
            append(text, row->name);
}

static Status take_keywords(Reader *reader, const MdArgument *row, const char *unsupported) {
    const MdArgument *rows[MOST_KEYWORDS] = {NULL};
    const char *names[MOST_KEYWORDS + 1] = {NULL};
    bool given[MOST_KEYWORDS] = {false};
    int count = 0;
    for (; row->kind && count < MOST_KEYWORDS; row = next_keyword(row), count++)
        names[count] = (rows[count] = row)->keyword;
    while ((count || unsupported) && script_words_left(reader->words)) {
        const int k = script_take_listed(reader->words, "keyword", names, unsupported);
        TRY(script_words_check(reader->words));
        take_values(reader, rows[k]);
        given[k] = true;
    }
    for (int k = 0; k < count; k++) {
        if (!rows[k]->required || given[k]) continue;
        char *text = base_format("%s", "");
        describe(&text, rows[k]);
        script_words_reject(reader->words, "'%s' is missing", text);
        free(text);
    }
    return script_words_check(reader->words);
}

Status script_arguments_read(DriverSession *session, ScriptWords *words, const MdSyntax *syntax,
                             void *self) {
    const int types = session->system->type_count;
    Reader reader = {session, words, syntax, self, .type_count = types ? types : MD_MAX_TYPES};
    const MdArgument *row = md_syntax_rows(syntax);
    for (const MdArgument *each = row; each->kind; each++) set_default(&reader, each);
    if (row->kind && !row->keyword) {
        take_values(&reader, row);
        row = next_keyword(row);
    }
    TRY(take_keywords(&reader, row, syntax->unsupported));
    if (syntax->check) TRY(syntax->check(self));
    TRY(script_words_end(words));
    for (int k = 0; k < reader.reference_count; k++) TRY(look_up(&reader, reader.references[k]));
    return STATUS_OK;
}

char *script_arguments_usage(const MdSyntax *syntax) {
    char *text = base_format("%s", "");
    bool has_more = false;
    for (const MdArgument *row = md_syntax_rows(syntax); row->kind; row = next_keyword(row)) {
        if (!row->keyword || row->required) describe(&text, row);
        has_more |= row->keyword && !row->required;
    }
    if (has_more) append(&text, "...");
    return text;
}
