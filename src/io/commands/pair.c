/* pair_style, pair_coeff and pair_modify. */
#include "io/commands.h"
#include "io/eam_file.h"
#include "io/geometry.h"
#include "io/script/state.h"
#include "md/pair_lj.h"
#include "md/pair_none.h"

#include <string.h>

/* NULL unless the pair style is lj/cut. */
static MdPairLj *lj_of(const MdSystem *system) {
    return system->pair && system->pair->style == &md_pair_lj_style ? (MdPairLj *)system->pair
                                                                    : NULL;
}

/* Naming the same style again keeps its coefficients, but gives them all the new cutoff. */
Status io_command_pair_style_lj_cut(IoSession *session, IoWords *words) {
    double cutoff = 0;
    TRY(io_words_positive(words, "the cutoff", &cutoff));
    TRY(io_words_end(words));
    if (!lj_of(session->system))
        md_system_set_pair(session->system, &md_pair_lj_create(cutoff)->pair);
    MdPairLj *lj = lj_of(session->system);
    lj->default_cutoff = cutoff;
    for (int i = 0; i < MD_MAX_TYPES; i++)
        for (int j = i; j < MD_MAX_TYPES; j++)
            if (lj->coefficients[i][j].given) lj->coefficients[i][j].cutoff = cutoff;
    return STATUS_OK;
}

Status io_command_pair_style_eam(IoSession *session, IoWords *words) {
    TRY(io_words_end(words));
    IoEamFormat format = IO_EAM_FUNCFL;
    if (!strcmp(words->style, "eam/alloy")) format = IO_EAM_SETFL;
    if (!strcmp(words->style, "eam/fs")) format = IO_EAM_FINNIS_SINCLAIR;
    IoScript *script = session->script;
    const MdPair *old = session->system->pair;
    if (old && old->style == &md_pair_eam_style && script->eam_format == format) return STATUS_OK;
    md_system_set_pair(session->system, md_pair_eam_create());
    script->eam_format = format;
    io_eam_funcfl_set_clear(&script->funcfl_files);
    return STATUS_OK;
}

/* The pairs (i, j) with i <= j in two ranges of types. */
typedef struct {
    int i_first, i_last, j_first, j_last;
} TypePairs;

static Status read_pairs(IoWords *words, int type_count, TypePairs *pairs) {
    TRY(io_words_types(words, type_count, &pairs->i_first, &pairs->i_last));
    TRY(io_words_types(words, type_count, &pairs->j_first, &pairs->j_last));
    if (pairs->i_first <= pairs->j_last) return STATUS_OK;
    if (pairs->i_first < pairs->i_last || pairs->j_first < pairs->j_last)
        return base_fail(STATUS_BAD_INPUT, "the ranges hold no pair I J with I <= J; swap them");
    *pairs = (TypePairs){pairs->j_first, pairs->j_last, pairs->i_first, pairs->i_last};
    return STATUS_OK;
}

static Status set_lj(MdPairLj *lj, const TypePairs *pairs, IoWords *words) {
    MdLjCoefficients given = {.given = true, .cutoff = lj->default_cutoff};
    TRY(io_words_double(words, "epsilon", &given.epsilon));
    TRY(io_words_not_negative(words, "sigma", &given.sigma));
    if (io_words_left(words)) TRY(io_words_not_negative(words, "the cutoff", &given.cutoff));
    TRY(io_words_end(words));
    for (int i = pairs->i_first; i <= pairs->i_last; i++)
        for (int j = i > pairs->j_first ? i : pairs->j_first; j <= pairs->j_last; j++)
            lj->coefficients[i][j] = given;
    return STATUS_OK;
}

/* Only like pairs take a file. */
static Status set_funcfl(IoSession *session, const TypePairs *pairs, IoWords *words) {
    const char *name = NULL;
    TRY(io_words_text(words, "the potential file", &name));
    if (io_words_left(words))
        return base_fail(
            STATUS_BAD_INPUT,
            "pair_style eam takes one file and no elements; a name with blanks needs quotes");
    int first = pairs->i_first > pairs->j_first ? pairs->i_first : pairs->j_first;
    int last = pairs->i_last < pairs->j_last ? pairs->i_last : pairs->j_last;
    if (first > last)
        return base_fail(STATUS_BAD_INPUT,
                         "pair_style eam takes files for pairs I I only, and mixes the others");
    IoScript *script = session->script;
    return io_eam_assign_funcfl(session->system, &script->funcfl_files, first, last, name,
                                script->input->path);
}

static Status set_setfl(IoSession *session, const TypePairs *pairs, IoWords *words) {
    int types = session->system->type_count;
    if (pairs->i_first || pairs->j_first || pairs->i_last < types - 1 || pairs->j_last < types - 1)
        return base_fail(STATUS_BAD_INPUT, "this pair style needs the types * *");
    const char *name = NULL;
    TRY(io_words_text(words, "the potential file", &name));
    char *const *elements = words->word + words->next;
    if (words->count - words->next != types)
        return base_fail(STATUS_BAD_INPUT,
                         "the file must be followed by one element for each atom type: %d, not %d",
                         types, words->count - words->next);
    words->next = words->count;
    const IoScript *script = session->script;
    return io_eam_assign_setfl(session->system, script->eam_format, name, elements,
                               script->input->path);
}

static Status need_pair_style(const MdSystem *system) {
    return md_pair_is_given(system->pair)
               ? STATUS_OK
               : base_fail(STATUS_BAD_INPUT, "pair_style must come first");
}

Status io_command_pair_coeff(IoSession *session, IoWords *words) {
    if (words->next + 2 < words->count)
        io_eam_add_input(session->files, words->word[words->next + 2], session->script->input->path,
                         words->looking_ahead);
    if (words->looking_ahead) return STATUS_OK; /* the words depend on a style yet to be set */
    MdSystem *system = session->system;
    TRY(io_geometry_require_box(session));
    TRY(need_pair_style(system));
    TypePairs pairs = {0};
    TRY(read_pairs(words, system->type_count, &pairs));
    if (lj_of(system)) return set_lj(lj_of(system), &pairs, words);
    return (session->script->eam_format == IO_EAM_FUNCFL ? set_funcfl : set_setfl)(session, &pairs,
                                                                                   words);
}

static Status read_modification(IoWords *words, int *mix, bool *shift, bool *tail) {
    enum { MIX, SHIFT, TAIL };
    static const char *const keywords[] = {"mix", "shift", "tail", NULL};
    static const char *const rules[] = {"geometric", "arithmetic", "sixthpower", NULL};
    int keyword = 0;
    TRY(io_words_keyword(words, "the keyword", keywords,
                         "pair table table/disp tabinner tabinner/disp compute nofdotr special "
                         "compute/tally neigh/trim",
                         &keyword));
    if (keyword == MIX) return io_words_choice(words, "the mixing rule", rules, mix);
    return io_words_yes_no(words, keywords[keyword], keyword == SHIFT ? shift : tail);
}

/* EAM has nothing to mix, shift or add a tail to, so as in LAMMPS it is left as it is. */
Status io_command_pair_modify(IoSession *session, IoWords *words) {
    MdPairLj *lj = lj_of(session->system);
    int mix = lj ? (int)lj->mix : 0;
    bool shift = lj && lj->shift, tail = lj && lj->tail;
    do TRY(read_modification(words, &mix, &shift, &tail));
    while (io_words_left(words));
    TRY(io_words_end(words));
    if (!lj) return need_pair_style(session->system);
    if (shift && tail) /* the tail is that of the potential as it was before the shift */
        return base_fail(STATUS_BAD_INPUT, "shift and tail cannot both be on; turn one off first");
    lj->mix = (MdMixRule)mix;
    lj->shift = shift;
    lj->tail = tail;
    return STATUS_OK;
}
