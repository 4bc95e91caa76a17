/* pair_style, pair_modify and pair_write. */
#include "script/commands/commands.h"

#include "formats/potential/table.h"
#include "md/force/two_body.h"
#include "md/pair/styles.h"

#include <string.h>

/* No argument has a slash, so such a word is a style, if only one that minimd lacks. */
static bool names_style(ScriptWords *words) {
    script_words_drop_suffix(words);
    return md_pair_find(script_words_peek(words)) || strchr(script_words_peek(words), '/');
}

/* A part's arguments end at the next word that names a style. */
static Status read_part(DriverSession *session, ScriptWords *words, MdHybrid *hybrid) {
    script_words_drop_suffix(words);
    const char *name = script_take_text(words, "a style");
    const MdPairStyle *style = md_pair_find(name);
    if (!style || style->input == MD_FROM_PARTS || style == &md_pair_none)
        script_words_refuse(words, "the style '%.80s' within a hybrid", name);
    if (hybrid->count == MD_MAX_PAIR_PARTS)
        script_words_reject(words, "a hybrid has at most %d styles", MD_MAX_PAIR_PARTS);
    TRY(script_words_check(words));
    ScriptWords own = {.word = words->word + words->next};
    for (; script_words_left(words) && !names_style(words); words->next++) own.count++;
    MdPair *part = hybrid->part[hybrid->count++] = md_pair_create(style);
    Status status = script_arguments_read(session, &own, &style->syntax, part);
    words->at_fault |= own.at_fault;
    return base_status_prefix(status, "%s: ", name);
}

static Status read_style(DriverSession *session, ScriptWords *words, MdPair *pair) {
    if (!md_hybrid_of(pair)) return script_arguments_read(session, words, words->syntax, pair);
    do TRY(read_part(session, words, md_hybrid_of(pair)));
    while (script_words_left(words));
    return script_words_end(words);
}

/* Naming the same style again keeps its coefficients, but gives them all the new cutoff. Returns
 * false if the style starts afresh. */
static bool renew_style(MdPair *pair, const MdPair *named) {
    if (!pair || pair->style != named->style) return false;
    MdTwoBody *two_body = md_two_body_of(pair);
    if (!two_body) return !pair->style->syntax.arguments;
    two_body->default_cutoff = md_two_body_of(named)->default_cutoff;
    two_body->inner_cutoff = md_two_body_of(named)->inner_cutoff;
    two_body->ignores_coefficients = md_two_body_of(named)->ignores_coefficients;
    for (int i = 0; i < MD_MAX_TYPES; i++)
        for (int j = i; j < MD_MAX_TYPES; j++)
            if (two_body->coefficients[i][j].given)
                two_body->coefficients[i][j].cutoff = two_body->default_cutoff;
    return true;
}

Status script_command_pair_style(DriverSession *session, ScriptWords *words) {
    MdPair *named = md_pair_create((const MdPairStyle *)words->syntax);
    Status status = read_style(session, words, named);
    if (status || renew_style(md_simulation_pair(session->simulation), named)) {
        md_pair_destroy(named);
        return status;
    }
    md_simulation_adopt_pair(session->simulation, named);
    for (int k = 0; k < MD_MAX_PAIR_PARTS; k++)
        format_eam_funcfl_set_clear(&session->script->funcfl_files[k]);
    return STATUS_OK;
}

Status script_require_pair_style(const DriverSession *session) {
    if (md_simulation_pair(session->simulation)) return STATUS_OK;
    return BAD_INPUT("pair_style must come first");
}

int script_take_part(ScriptWords *words, const MdHybrid *hybrid) {
    script_words_drop_suffix(words);
    const char *name = script_take_text(words, "the style");
    int found[MD_MAX_PAIR_PARTS] = {0}, count = 0;
    for (int k = 0; k < hybrid->count; k++)
        if (!strcmp(hybrid->part[k]->style->syntax.name, name)) found[count++] = k;
    if (count == 0) script_words_reject(words, "'%.80s' is not one of the hybrid's styles", name);
    return found[count > 1 ? script_take_int(words, "which of those styles", 1, count) - 1 : 0];
}

/* -1 stands for a setting that stays as it is. */
typedef struct {
    int mix, shift, tail;
} Changes;

/* Only the two-body styles have anything to mix, shift or add a tail to. As in LAMMPS, the others
 * are left as they are. */
static Status modify(MdPair *pair, Changes changes) {
    MdTwoBody *two_body = md_two_body_of(pair);
    if (!two_body) return STATUS_OK;
    const bool shift = changes.shift < 0 ? two_body->shift : changes.shift;
    const bool tail = changes.tail < 0 ? two_body->tail : changes.tail;
    if (shift && tail) /* the tail is that of the potential as it was before the shift */
        return BAD_INPUT("shift and tail cannot both be on; turn one off first");
    if (changes.mix >= 0) two_body->mix = (MdMixRule)changes.mix;
    two_body->shift = shift;
    two_body->tail = tail;
    return STATUS_OK;
}

Status script_command_pair_modify(DriverSession *session, ScriptWords *words) {
    enum { MIX, SHIFT, TAIL };
    static const char lacking[] = "table table/disp tabinner tabinner/disp compute nofdotr "
                                  "special compute/tally neigh/trim";
    MdPair *pair = md_simulation_pair(session->simulation);
    if (script_words_accept(words, "pair")) {
        if (words->looking_ahead) return STATUS_OK; /* the words depend on a style yet to be set */
        if (!md_hybrid_of(pair)) return BAD_INPUT("the keyword 'pair' needs a hybrid style");
        pair = md_hybrid_of(pair)->part[script_take_part(words, md_hybrid_of(pair))];
    }
    Changes changes = {-1, -1, -1};
    do {
        const int keyword = script_take_keyword(words, "the keyword", "mix shift tail", lacking);
        if (keyword == MIX)
            changes.mix = script_take_keyword(words, "the mixing rule",
                                              "geometric arithmetic sixthpower", NULL);
        if (keyword == SHIFT) changes.shift = script_take_yes_no(words, "shift");
        if (keyword == TAIL) changes.tail = script_take_yes_no(words, "tail");
    } while (script_words_left(words));
    TRY(script_words_end(words));
    TRY(script_require_pair_style(session));
    const MdHybrid *hybrid = md_hybrid_of(pair);
    for (int k = 0; hybrid && k < hybrid->count; k++) TRY(modify(hybrid->part[k], changes));
    return modify(pair, changes);
}

/* The file is noted as one that is printed to, so a later pair_coeff may read it. */
Status script_command_pair_write(DriverSession *session, ScriptWords *words) {
    const int types = words->looking_ahead ? MD_MAX_TYPES : session->system->type_count;
    if (!words->looking_ahead) TRY(script_require_box(session));
    int type[2];
    for (int k = 0; k < 2; k++) type[k] = script_take_int(words, "the atom type", 1, types) - 1;
    FormatTableRange range = {.count = script_take_int(words, "N", 2, MD_MAX_TABLE_POINTS)};
    range.is_squared = script_take_keyword(words, "the spacing", "r rsq", "bitmap");
    range.inner = script_take_positive(words, "the inner distance");
    range.outer = script_take_positive(words, "the outer distance");
    if (range.inner >= range.outer)
        script_words_reject(words, "the inner distance must be the less");
    const char *path = script_take_text(words, "the file");
    const char *keyword = script_take_text(words, "the keyword");
    if (!*keyword || keyword[strcspn(keyword, FORMAT_BLANKS "#")])
        script_words_reject(words, "the keyword must be one word, without '#'");
    script_check_output(words, session->files, FORMAT_FILE_PRINT_APPEND, path);
    TRY(script_words_end(words));
    TRY(script_require_pair_style(session));

    MdPair *pair = session->simulation->pair;
    TRY(pair->style->prepare(pair, session->system));
    FormatTextFile file;
    Status status =
        format_text_file_open(&file, session->files, path, FORMAT_FILE_PRINT_APPEND, true);
    if (!status) status = format_table_write(&file, session->system, pair, type, range, keyword);
    format_text_file_close(&file);
    return status;
}
