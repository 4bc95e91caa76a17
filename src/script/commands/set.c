#include "script/commands/commands.h"

#include "md/math/random.h"
#include "md/setup/fill.h"
#include "md/setup/retype.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Reads N, M*N, M*, *N or *, and may change the text. */
static Status read_id_range(char *first, MdSelection *selection) {
    char *star = strchr(first, '*');
    const char *last = star ? star + 1 : first;
    if (star) *star = '\0';
    if (*first || !star)
        TRY(format_text_long(first, "an atom id", 1, MD_MAX_ID, &selection->first_id));
    if (!*last) return STATUS_OK;
    return format_text_long(last, "the last id", selection->first_id, MD_MAX_ID,
                            &selection->last_id);
}

static Status take_selection(DriverSession *session, ScriptWords *words, MdSelection *selection,
                             const char **region) {
    enum { GROUP, TYPE, REGION, ATOM };
    int style = 0;
    TRY(script_words_keyword(words, "the style", "group type region atom", "mol", &style));
    if (style == GROUP) return script_words_group(words);
    if (style == REGION) return script_words_text(words, "the region", region);
    if (style == TYPE)
        return script_words_types(words, session->system->type_count, &selection->first_type,
                                  &selection->last_type);
    const char *ids = NULL;
    TRY(script_words_text(words, "the atom id", &ids));
    char *copy = base_format("%s", ids);
    Status status = read_id_range(copy, selection);
    free(copy);
    return status;
}

static Status take_fraction(ScriptWords *words, MdSelection *selection) {
    int seed = 0;
    TRY(script_words_double(words, "the fraction", &selection->fraction));
    if (selection->fraction < 0 || selection->fraction > 1)
        return BAD_INPUT("the fraction must be from 0 to 1, not %g", selection->fraction);
    TRY(script_words_int(words, "the seed", 1, MD_PARK_MILLER_MODULUS - 1, &seed));
    selection->seed = (uint32_t)seed;
    return STATUS_OK;
}

Status script_command_set(DriverSession *session, ScriptWords *words) {
    static const char *const keywords[] = {"type", "type/fraction", NULL};
    static const char lacking[] = "type/ratio type/subset mol x y z vx vy vz charge dipole quat "
                                  "diameter density mass image omega angmom";
    MdSelection selection = md_selection_all();
    const char *region = NULL;
    int is_fraction = 0, type = 0;
    TRY(script_require_box(session));
    TRY(take_selection(session, words, &selection, &region));
    TRY(script_words_listed(words, "the keyword", keywords, lacking, &is_fraction));
    TRY(script_take_type(session, words, &type));
    if (is_fraction) TRY(take_fraction(words, &selection));
    if (script_words_left(words))
        return script_words_refuse(words, "a second keyword, '%s',", script_words_peek(words));
    TRY(script_words_end(words));

    TRY(script_find_region(session, region, &selection.region));
    const int64_t count = md_retype(session->system, &selection, type);
    driver_log_printf(session->log, "  %" PRId64 " settings made for %s\n", count,
                      keywords[is_fraction]);
    return STATUS_OK;
}
