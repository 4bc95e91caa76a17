/* set, which changes the types of atoms. */
#include "script/commands/commands.h"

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

/* Returns the name of a region, or NULL. */
static const char *take_selection(ScriptWords *words, int type_count, MdSelection *selection) {
    enum { GROUP, TYPE, REGION, ATOM };
    const int style = script_take_keyword(words, "the style", "group type region atom", "mol");
    if (style == GROUP) script_take_group(words);
    if (style == TYPE)
        script_take_types(words, type_count, &selection->first_type, &selection->last_type);
    if (style == ATOM) {
        char *ids = base_format("%s", script_take_text(words, "the atom id"));
        script_words_fail(words, read_id_range(ids, selection));
        free(ids);
    }
    return style == REGION ? script_take_text(words, "the region") : NULL;
}

Status script_command_set(DriverSession *session, ScriptWords *words) {
    static const char *const keywords[] = {"type", "type/fraction", NULL};
    static const char lacking[] = "type/ratio type/subset mol x y z vx vy vz charge dipole quat "
                                  "diameter density mass image omega angmom";
    MdSelection selection = md_selection_all();
    TRY(script_require_box(session));
    const char *region = take_selection(words, session->system->type_count, &selection);
    const int is_fraction = script_take_listed(words, "the keyword", keywords, lacking);
    const int type = script_take_type(words, session);
    if (is_fraction) {
        selection.fraction = script_take_double(words, "the fraction");
        if (selection.fraction < 0 || selection.fraction > 1)
            return BAD_INPUT("the fraction must be from 0 to 1, not %g", selection.fraction);
        selection.seed = script_take_seed(words);
    }
    if (script_words_left(words))
        script_words_refuse(words, "a second keyword, '%s',", script_words_peek(words));
    TRY(script_words_end(words));

    TRY(script_find_region(session, region, &selection.region));
    const int64_t count = md_retype(session->system, &selection, type);
    driver_log_printf(session->log, "  %" PRId64 " settings made for %s\n", count,
                      keywords[is_fraction]);
    return STATUS_OK;
}
