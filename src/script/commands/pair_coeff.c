/* pair_coeff. What follows its two ranges of types depends on the pair style. */
#include "script/commands/commands.h"

#include "formats/potential/table.h"
#include "formats/potential/triplets.h"
#include "md/force/two_body.h"
#include "md/pair/styles.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    DriverSession *session;
    ScriptWords *words;
    MdPair *pair;
    int part;           /* its index in a hybrid style, and else 0 */
    MdTypeMatrix pairs; /* those that the command names; a reader leaves those that it has set */
} Command;

/* Two ranges stand for their pairs I J with I <= J. Two single types may come in either order. */
static Status read_pairs(ScriptWords *words, int type_count, MdTypeMatrix *pairs) {
    int first[2], last[2];
    for (int k = 0; k < 2; k++) script_take_types(words, type_count, &first[k], &last[k]);
    TRY(script_words_check(words));
    const bool is_single = first[0] == last[0] && first[1] == last[1];
    if (first[0] > last[1] && !is_single)
        return BAD_INPUT("the ranges hold no pair I J with I <= J; swap them");
    for (int i = first[0]; i <= last[0]; i++)
        for (int j = first[1]; j <= last[1]; j++)
            if (i <= j || is_single) md_type_matrix_add(pairs, i, j);
    return STATUS_OK;
}

static Status set_coefficients(Command *command) {
    ScriptWords *words = command->words;
    MdTwoBody *two_body = md_two_body_of(command->pair);
    const MdTwoBodyStyle *style = command->pair->style->two_body;
    MdCoefficients given = {.given = true, .cutoff = two_body->default_cutoff};
    for (int k = 0; style->coefficients[k].name; k++) {
        const MdDimension dimension = style->coefficients[k].dimension;
        given.value[k] = (dimension == MD_LENGTH ? script_take_not_negative
                          : dimension == MD_ATOMIC_NUMBER
                              ? script_take_positive
                              : script_take_double)(words, style->coefficients[k].name);
    }
    if (two_body->ignores_coefficients) words->next = words->count;
    if (script_words_left(words) && !style->has_inner_cutoff)
        given.cutoff = script_take_not_negative(words, "the cutoff");
    TRY(script_words_end(words));
    for (int i = 0; i < MD_MAX_TYPES; i++)
        for (int j = i; j < MD_MAX_TYPES; j++)
            if (md_type_matrix_has(&command->pairs, i, j)) two_body->coefficients[i][j] = given;
    return STATUS_OK;
}

/* Only like pairs take a file. */
static Status set_funcfl(Command *command) {
    const char *name = script_take_text(command->words, "the potential file");
    TRY(script_words_check(command->words));
    if (script_words_left(command->words))
        return BAD_INPUT(
            "pair_style eam takes one file and no elements; a name with blanks needs quotes");
    int first = MD_MAX_TYPES, last = -1;
    for (int i = 0; i < MD_MAX_TYPES; i++) {
        if (!(command->pairs.row[i] &= (uint64_t)1 << i)) continue;
        first = first < i ? first : i;
        last = i;
    }
    if (first > last)
        return BAD_INPUT("pair_style eam takes files for pairs I I only, and mixes the others");
    Script *script = command->session->script;
    return format_eam_assign_funcfl(command->session->system, command->pair,
                                    &script->funcfl_files[command->part], first, last, name,
                                    script->input_path);
}

/* Takes an element for each type. In a hybrid style, NULL leaves a type and its pairs to the other
 * parts. */
static Status take_elements(Command *command, char *elements[MD_MAX_TYPES]) {
    ScriptWords *words = command->words;
    const int types = command->session->system->type_count;
    if (words->count - words->next != types)
        return BAD_INPUT("the file must be followed by one element for each atom type: %d, not %d",
                         types, words->count - words->next);
    uint64_t named = 0;
    for (int type = 0; type < types; type++, words->next++) {
        elements[type] = strcmp(script_words_peek(words), "NULL") ? words->word[words->next] : NULL;
        named |= (uint64_t)(elements[type] != NULL) << type;
        if (!elements[type] && command->pair == command->session->simulation->pair)
            return BAD_INPUT("a type without an element (NULL) needs pair_style hybrid");
    }
    for (int type = 0; type < types; type++) command->pairs.row[type] = elements[type] ? named : 0;
    return named ? STATUS_OK : BAD_INPUT("at least one type needs an element");
}

/* A file of several elements takes the place of any earlier one. */
static Status set_elements(Command *command) {
    MdSystem *system = command->session->system;
    for (int i = 0; i < system->type_count; i++)
        if (command->pairs.row[i] != UINT64_MAX >> (MD_MAX_TYPES - system->type_count))
            return BAD_INPUT("this pair style needs the types * *");
    const char *name = script_take_text(command->words, "the potential file");
    const char *input = command->session->script->input_path;
    char *elements[MD_MAX_TYPES] = {NULL};
    TRY(script_words_check(command->words));
    TRY(take_elements(command, elements));
    TRY(command->pair->style->three_body
            ? format_triplets_assign(system, (MdThreeBody *)command->pair, name, elements, input)
            : format_eam_assign_setfl(system, command->pair, name, elements, input));
    MdHybrid *hybrid = md_hybrid_of(command->session->simulation->pair);
    if (hybrid) md_hybrid_withdraw(hybrid, command->part);
    return STATUS_OK;
}

static Status add_table(Command *command, const MdTableSamples *samples, double cutoff,
                        const char *name) {
    const double inner = samples->r[0], outer = samples->r[samples->count - 1];
    if (cutoff != 0 && (cutoff <= inner || cutoff > outer))
        return BAD_INPUT("the cutoff %g is not within the table %s, from %g to %g", cutoff, name,
                         inner, outer);
    md_pair_table_add(command->pair, &command->pairs, samples, cutoff != 0 ? cutoff : outer, name);
    return STATUS_OK;
}

static Status set_table(Command *command) {
    ScriptWords *words = command->words;
    const char *file = script_take_text(words, "the table's file");
    const char *keyword = script_take_text(words, "the table's keyword");
    const double cutoff = script_words_left(words) ? script_take_positive(words, "the cutoff") : 0;
    TRY(script_words_end(words));
    MdTableSamples samples = {0};
    char *name = base_format("%s of %s", keyword, file);
    Status status = format_table_read(command->session->system, file, keyword,
                                      command->session->script->input_path, &samples);
    if (!status) status = add_table(command, &samples, cutoff, name);
    format_table_destroy(&samples);
    free(name);
    return status;
}

/* How the rest of the words are read, for each MdPairInput but the hybrids'. */
static Status (*const readers[])(Command *) = {[MD_FROM_COEFFICIENTS] = set_coefficients,
                                               [MD_FROM_FUNCFL] = set_funcfl,
                                               [MD_FROM_SETFL] = set_elements,
                                               [MD_FROM_FINNIS_SINCLAIR] = set_elements,
                                               [MD_FROM_TRIPLETS] = set_elements,
                                               [MD_FROM_TABLE] = set_table};

static Status set_part(Command *command, MdHybrid *hybrid) {
    command->part =
        script_words_accept(command->words, "none") ? -1 : script_take_part(command->words, hybrid);
    TRY(script_words_check(command->words));
    if (command->part >= 0) command->pair = hybrid->part[command->part];
    TRY(command->part >= 0 ? readers[command->pair->style->input](command)
                           : script_words_end(command->words));
    md_hybrid_assign(hybrid, command->part, &command->pairs);
    return STATUS_OK;
}

/* Any file is the first word after the types that is neither a style nor a number. */
static void note_file(DriverSession *session, const ScriptWords *words) {
    ScriptWords rest = {words->count, words->word, .next = words->next + 2};
    script_words_drop_suffix(&rest);
    if (md_pair_find(script_words_peek(&rest))) rest.next++;
    if (rest.next > words->next + 2 &&
        !script_words_peek(&rest)[strspn(script_words_peek(&rest), "0123456789")])
        rest.next++;
    if (script_words_left(&rest))
        format_potential_add_input(session->files, script_words_peek(&rest),
                                   session->script->input_path, words->looking_ahead);
}

Status script_command_pair_coeff(DriverSession *session, ScriptWords *words) {
    note_file(session, words);
    if (words->looking_ahead) return STATUS_OK; /* the words depend on a style yet to be set */
    TRY(script_require_box(session));
    TRY(script_require_pair_style(session));
    Command command = {session, words, .pair = session->simulation->pair};
    TRY(read_pairs(words, session->system->type_count, &command.pairs));
    MdHybrid *hybrid = md_hybrid_of(command.pair);
    return hybrid ? set_part(&command, hybrid) : readers[command.pair->style->input](&command);
}
