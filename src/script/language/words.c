#include "script/language/words.h"

#include "base/memory.h"
#include "formats/text/text.h"

#include <stdlib.h>
#include <string.h>

static Status blame(ScriptWords *words, Status status) {
    if (status) words->at_fault = true;
    return status;
}

static const char *take(ScriptWords *words) {
    return script_words_left(words) ? words->word[words->next++] : NULL;
}

Status script_words_text(ScriptWords *words, const char *what, const char **text) {
    *text = take(words);
    return *text ? STATUS_OK : blame(words, BAD_INPUT("%s is missing", what));
}

/* Where LAMMPS would evaluate a variable at every step, minimd takes only a constant. */
static Status take_number(ScriptWords *words, const char *what, const char **word) {
    *word = take(words);
    if (!*word || strncmp(*word, "v_", 2) != 0) return STATUS_OK;
    return blame(words, BAD_INPUT("a variable ('%.80s') as %s is not supported; "
                                  "write ${%.80s} for its present value",
                                  *word, what, *word + 2));
}

Status script_words_double(ScriptWords *words, const char *what, double *value) {
    const char *word = NULL;
    TRY(take_number(words, what, &word));
    return blame(words, format_text_double(word, what, value));
}

static Status refuse_sign(ScriptWords *words, const char *what, const char *rule) {
    return blame(words,
                 BAD_INPUT("%s must %s, not '%.80s'", what, rule, words->word[words->next - 1]));
}

Status script_words_positive(ScriptWords *words, const char *what, double *value) {
    TRY(script_words_double(words, what, value));
    return *value > 0 ? STATUS_OK : refuse_sign(words, what, "be positive");
}

Status script_words_not_negative(ScriptWords *words, const char *what, double *value) {
    TRY(script_words_double(words, what, value));
    return *value >= 0 ? STATUS_OK : refuse_sign(words, what, "be zero or more");
}

Status script_words_long(ScriptWords *words, const char *what, int64_t least, int64_t most,
                         int64_t *value) {
    const char *word = NULL;
    TRY(take_number(words, what, &word));
    TRY(blame(words, format_text_long(word, what, INT64_MIN, INT64_MAX, value)));
    return format_text_long(word, what, least, most,
                            value); /* the bounds may depend on the session */
}

Status script_words_int(ScriptWords *words, const char *what, int least, int most, int *value) {
    int64_t wide = 0;
    TRY(script_words_long(words, what, least, most, &wide));
    *value = (int)wide;
    return STATUS_OK;
}

Status script_words_yes_no(ScriptWords *words, const char *what, bool *value) {
    const char *word = NULL;
    TRY(script_words_text(words, what, &word));
    *value = format_text_is_among(word, "yes on true 1");
    if (*value || format_text_is_among(word, "no off false 0")) return STATUS_OK;
    return blame(words, BAD_INPUT("%s must be yes or no (or on or off), not '%.80s'", what, word));
}

Status script_words_listed(ScriptWords *words, const char *what, const char *const *names,
                           const char *lacking, int *index) {
    const char *word = NULL;
    TRY(script_words_text(words, what, &word));
    for (*index = 0; names[*index]; ++*index)
        if (!strcmp(word, names[*index])) return STATUS_OK;
    *index = 0;
    if (lacking && format_text_is_among(word, lacking))
        return script_words_refuse(words, "%s '%s'", what, word);
    return blame(words, format_text_unknown(what, word, names));
}

Status script_words_keyword(ScriptWords *words, const char *what, const char *names,
                            const char *lacking, int *index) {
    char *copy = base_format("%s", names), *cursor = copy;
    const char **list = BASE_NEW(const char *, strlen(names) + 1);
    for (int k = 0; (list[k] = format_text_next_word(&cursor)); k++) continue;
    Status status = script_words_listed(words, what, list, lacking, index);
    free((void *)list);
    free(copy);
    return status;
}

Status script_words_choice(ScriptWords *words, const char *what, const char *names, int *index) {
    return script_words_keyword(words, what, names, NULL, index);
}

Status script_words_only(ScriptWords *words, const char *what, const char *names,
                         const char *lacking) {
    return script_words_keyword(words, what, names, lacking, &(int){0});
}

static Status read_type_range(char *range, int type_count, int *first, int *last) {
    char *star = strchr(range, '*');
    if (star) *star = '\0';
    const char *upper = star ? star + 1 : range;
    *first = 0;
    *last = type_count - 1;
    if (!star || *range) TRY(format_text_type(range, type_count, first));
    if (*upper) TRY(format_text_type(upper, type_count, last));
    if (*first <= *last) return STATUS_OK;
    return BAD_INPUT("the range of types '%s*%s' is empty", range, upper);
}

Status script_words_types(ScriptWords *words, int type_count, int *first, int *last) {
    const char *word = NULL;
    TRY(script_words_text(words, "the atom type", &word));
    char *range = base_format("%s", word);
    Status status = read_type_range(range, type_count, first, last);
    free(range);
    return status;
}

Status script_words_group(ScriptWords *words) {
    const char *group = NULL;
    TRY(script_words_text(words, "the group", &group));
    if (!strcmp(group, "all")) return STATUS_OK;
    return script_words_refuse(words, "a group other than 'all' ('%.80s')", group);
}

bool script_words_accept(ScriptWords *words, const char *word) {
    bool matches = script_words_left(words) && !strcmp(words->word[words->next], word);
    words->next += matches;
    return matches;
}

void script_words_drop_suffix(ScriptWords *words) {
    if (!script_words_left(words)) return;
    for (char *slash = strchr(words->word[words->next], '/'); slash; slash = strchr(slash + 1, '/'))
        if (format_text_is_among(slash, "/kk /kk/device /kk/host /omp /opt /gpu /intel")) {
            *slash = '\0';
            return;
        }
}

Status script_words_refuse(ScriptWords *words, const char *format, ...) {
    va_list values;
    va_start(values, format);
    char *feature = base_vformat(format, values);
    va_end(values);
    Status status = BAD_INPUT("%s is not supported", feature);
    free(feature);
    return blame(words, status);
}

Status script_words_end(ScriptWords *words) {
    if (script_words_left(words))
        return blame(words, BAD_INPUT("unexpected word '%.80s'", take(words)));
    return words->looking_ahead ? BAD_INPUT("only looking ahead") : STATUS_OK;
}
