/* pair_style, pair_coeff and pair_modify. */
#include "script/commands/commands.h"

#include "md/force/two_body.h"

/* Naming the same style again keeps its coefficients, but gives them all the new cutoff. */
static void use_style(DriverSession *session, const MdPair *named) {
    MdPair *pair = md_simulation_pair(session->simulation);
    if (!pair || pair->style != named->style) {
        pair = md_simulation_set_pair(session->simulation, named->style);
        format_eam_funcfl_set_clear(&session->script->funcfl_files);
    }
    MdTwoBody *two_body = md_two_body_of(pair);
    if (!two_body) return;
    two_body->default_cutoff = md_two_body_of(named)->default_cutoff;
    for (int i = 0; i < MD_MAX_TYPES; i++)
        for (int j = i; j < MD_MAX_TYPES; j++)
            if (two_body->coefficients[i][j].given)
                two_body->coefficients[i][j].cutoff = two_body->default_cutoff;
}

Status script_command_pair_style(DriverSession *session, ScriptWords *words) {
    MdPair *named = md_pair_create((const MdPairStyle *)words->syntax);
    Status status = script_arguments_read(session, words, words->syntax, named);
    if (!status) use_style(session, named);
    md_pair_destroy(named);
    return status;
}

/* The pairs (i, j) with i <= j in two ranges of types. */
typedef struct {
    int i_first, i_last, j_first, j_last;
} TypePairs;

static Status read_pairs(ScriptWords *words, int type_count, TypePairs *pairs) {
    script_take_types(words, type_count, &pairs->i_first, &pairs->i_last);
    script_take_types(words, type_count, &pairs->j_first, &pairs->j_last);
    TRY(script_words_check(words));
    if (pairs->i_first <= pairs->j_last) return STATUS_OK;
    if (pairs->i_first < pairs->i_last || pairs->j_first < pairs->j_last)
        return BAD_INPUT("the ranges hold no pair I J with I <= J; swap them");
    *pairs = (TypePairs){pairs->j_first, pairs->j_last, pairs->i_first, pairs->i_last};
    return STATUS_OK;
}

static Status set_coefficients(DriverSession *session, const TypePairs *pairs, ScriptWords *words) {
    MdTwoBody *two_body = md_two_body_of(session->simulation->pair);
    const MdTwoBodyStyle *style = two_body->pair.style->two_body;
    MdCoefficients given = {.given = true, .cutoff = two_body->default_cutoff};
    for (int k = 0; style->coefficients[k].name; k++) {
        const bool is_length = style->coefficients[k].dimension == MD_LENGTH;
        const char *name = style->coefficients[k].name;
        given.value[k] =
            is_length ? script_take_not_negative(words, name) : script_take_double(words, name);
    }
    if (script_words_left(words)) given.cutoff = script_take_not_negative(words, "the cutoff");
    TRY(script_words_end(words));
    for (int i = pairs->i_first; i <= pairs->i_last; i++)
        for (int j = i > pairs->j_first ? i : pairs->j_first; j <= pairs->j_last; j++)
            two_body->coefficients[i][j] = given;
    return STATUS_OK;
}

/* Only like pairs take a file. */
static Status set_funcfl(DriverSession *session, const TypePairs *pairs, ScriptWords *words) {
    const char *name = script_take_text(words, "the potential file");
    TRY(script_words_check(words));
    if (script_words_left(words))
        return BAD_INPUT(
            "pair_style eam takes one file and no elements; a name with blanks needs quotes");
    int first = pairs->i_first > pairs->j_first ? pairs->i_first : pairs->j_first;
    int last = pairs->i_last < pairs->j_last ? pairs->i_last : pairs->j_last;
    if (first > last)
        return BAD_INPUT("pair_style eam takes files for pairs I I only, and mixes the others");
    Script *script = session->script;
    return format_eam_assign_funcfl(session->simulation, &script->funcfl_files, first, last, name,
                                    script->input_path);
}

static Status set_setfl(DriverSession *session, const TypePairs *pairs, ScriptWords *words) {
    int types = session->system->type_count;
    if (pairs->i_first || pairs->j_first || pairs->i_last < types - 1 || pairs->j_last < types - 1)
        return BAD_INPUT("this pair style needs the types * *");
    const char *name = script_take_text(words, "the potential file");
    TRY(script_words_check(words));
    char *const *elements = words->word + words->next;
    if (words->count - words->next != types)
        return BAD_INPUT("the file must be followed by one element for each atom type: %d, not %d",
                         types, words->count - words->next);
    words->next = words->count;
    const Script *script = session->script;
    return format_eam_assign_setfl(session->simulation, name, elements, script->input_path);
}

/* How the words after the types are read, for each MdPairInput. */
static Status (*const readers[])(DriverSession *, const TypePairs *,
                                 ScriptWords *) = {[MD_FROM_COEFFICIENTS] = set_coefficients,
                                                   [MD_FROM_FUNCFL] = set_funcfl,
                                                   [MD_FROM_SETFL] = set_setfl,
                                                   [MD_FROM_FINNIS_SINCLAIR] = set_setfl};

static Status need_pair_style(const DriverSession *session) {
    if (md_simulation_pair(session->simulation)) return STATUS_OK;
    return BAD_INPUT("pair_style must come first");
}

Status script_command_pair_coeff(DriverSession *session, ScriptWords *words) {
    if (words->next + 2 < words->count)
        format_eam_add_input(session->files, words->word[words->next + 2],
                             session->script->input_path, words->looking_ahead);
    if (words->looking_ahead) return STATUS_OK; /* the words depend on a style yet to be set */
    MdSystem *system = session->system;
    TRY(script_require_box(session));
    TRY(need_pair_style(session));
    TypePairs pairs = {0};
    TRY(read_pairs(words, system->type_count, &pairs));
    return readers[session->simulation->pair->style->input](session, &pairs, words);
}

/* EAM has nothing to mix, shift or add a tail to, so as in LAMMPS it is left as it is. */
Status script_command_pair_modify(DriverSession *session, ScriptWords *words) {
    MdTwoBody *two_body = md_two_body_of(md_simulation_pair(session->simulation));
    enum { MIX, SHIFT, TAIL };
    static const char lacking[] = "pair table table/disp tabinner tabinner/disp compute nofdotr "
                                  "special compute/tally neigh/trim";
    int mix = two_body ? (int)two_body->mix : 0;
    bool shift = two_body && two_body->shift, tail = two_body && two_body->tail;
    do {
        const int keyword = script_take_keyword(words, "the keyword", "mix shift tail", lacking);
        if (keyword == MIX)
            mix = script_take_keyword(words, "the mixing rule", "geometric arithmetic sixthpower",
                                      NULL);
        if (keyword == SHIFT) shift = script_take_yes_no(words, "shift");
        if (keyword == TAIL) tail = script_take_yes_no(words, "tail");
    } while (script_words_left(words));
    TRY(script_words_end(words));
    if (!two_body) return need_pair_style(session);
    if (shift && tail) /* the tail is that of the potential as it was before the shift */
        return BAD_INPUT("shift and tail cannot both be on; turn one off first");
    two_body->mix = (MdMixRule)mix;
    two_body->shift = shift;
    two_body->tail = tail;
    return STATUS_OK;
}
