/* set, which changes the types, positions and velocities of atoms. */
#include "script/commands/commands.h"

#include "md/setup/distribute.h"
#include "md/setup/edit.h"
#include "md/setup/fill.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* The first seven are in the order of MdEditColumn. */
static const char *const keywords[] = {
    "x", "y", "z", "type", "vx", "vy", "vz", "type/fraction", "type/ratio", "type/subset", NULL};
enum { FRACTION = MD_EDIT_VX + 3, RATIO, SUBSET };

typedef struct {
    int keyword;
    ScriptNumber value;
    double fraction;
    int64_t count;
    uint32_t seed;
} Setting;

typedef struct {
    MdCriterion criterion;
    const char *group, *region;
} Choice;

/* Reads N, M*N, M*, *N or *, and may change the text. */
static Status read_id_range(char *first, MdSequence *ids) {
    char *star = strchr(first, '*');
    const char *last = star ? star + 1 : first;
    if (star) *star = '\0';
    if (*first || !star) TRY(format_text_long(first, "an atom id", 1, MD_MAX_ID, &ids->first));
    if (!*last) return STATUS_OK;
    return format_text_long(last, "the last id", ids->first, MD_MAX_ID, &ids->last);
}

static Choice take_choice(ScriptWords *words, int type_count) {
    enum { GROUP, TYPE, REGION, ATOM };
    Choice choice = {md_criterion_of(md_subset_of(MD_ALL)), "all", NULL};
    const int style = script_take_keyword(words, "the style", "group type region atom", "mol");
    if (style == GROUP) choice.group = script_take_text(words, "the group");
    if (style == REGION) choice.region = script_take_text(words, "the region");
    if (style == TYPE) {
        int first = 0, last = 0;
        script_take_types(words, type_count, &first, &last);
        choice.criterion.by_type = true;
        choice.criterion.sequence = (MdSequence){first + 1, last + 1, 1};
    }
    if (style == ATOM) {
        char *ids = base_format("%s", script_take_text(words, "the atom id"));
        script_words_fail(words, read_id_range(ids, &choice.criterion.sequence));
        free(ids);
    }
    return choice;
}

static Setting take_setting(DriverSession *session, ScriptWords *words) {
    static const char lacking[] = "mol charge dipole quat diameter density mass image omega angmom";
    Setting setting = {.keyword = script_take_listed(words, "the keyword", keywords, lacking)};
    const int keyword = setting.keyword;
    const bool is_variable = !strncmp(script_words_peek(words), "v_", 2);
    if ((keyword == MD_EDIT_TYPE && !is_variable) || keyword >= FRACTION)
        setting.value.number = script_take_type(words, session) + 1;
    else
        setting.value = script_take_number(words, keywords[keyword]);
    if (keyword < FRACTION) return setting;
    if (keyword == SUBSET)
        setting.count = script_take_long(words, "the number of atoms", 0, MD_MAX_ID);
    else
        setting.fraction = script_take_double(words, "the fraction");
    if (setting.fraction < 0 || setting.fraction > 1)
        script_words_reject(words, "the fraction must be from 0 to 1, not %g", setting.fraction);
    setting.seed = script_take_seed(words);
    return setting;
}

static Status apply(DriverSession *session, const MdSelection *all, Setting setting,
                    MdAssignment value) {
    const int keyword = setting.keyword;
    const int64_t eligible = md_selection_count(all);
    const int64_t id =
        keyword == MD_EDIT_TYPE && setting.value.variable ? md_edit_find_bad_type(all, value) : 0;
    if (id)
        return BAD_INPUT("v_%.80s gives atom %" PRId64 " a type that is not from 1 to %d",
                         setting.value.variable, id, session->system->type_count);
    if (setting.count > eligible)
        return BAD_INPUT("type/subset asks for %" PRId64 " of only %" PRId64 " atoms",
                         setting.count, eligible);
    if (keyword == RATIO) setting.count = (int64_t)(setting.fraction * (double)eligible);

    MdSelection chosen = md_selection_copy(all);
    if (keyword == FRACTION) md_select_by_chance(&chosen, setting.fraction, setting.seed);
    if (keyword > FRACTION) md_select_exactly(&chosen, setting.count, setting.seed);
    md_edit_set(&chosen, keyword < FRACTION ? keyword : MD_EDIT_TYPE, value);
    const int64_t count = md_selection_count(&chosen);
    md_selection_destroy(&chosen);
    driver_log_printf(session->log, "  %" PRId64 " settings made for %s\n", count,
                      keywords[keyword]);
    return STATUS_OK;
}

static Status apply_all(DriverSession *session, Choice choice, const Setting *settings, int count) {
    MdSystem *system = session->system;
    TRY(md_group_find(&system->groups, choice.group, &choice.criterion.subset.group));
    TRY(driver_region_find(session, choice.region, &choice.criterion.subset.region));
    MdSelection selection = md_selection_create(system);
    md_select(&selection, MD_SELECT_ALSO, choice.criterion);
    Status status = STATUS_OK;
    bool moves = false;
    MdAtomColumn column = {0};
    for (int k = 0; k < count && !status; k++) {
        MdAssignment value;
        status = script_number_assignment(session, settings[k].value, 1,
                                          choice.criterion.subset.group, &column, &value);
        if (!status) status = apply(session, &selection, settings[k], value);
        moves |= settings[k].keyword < MD_EDIT_TYPE;
    }
    md_atom_column_destroy(&column);
    md_selection_destroy(&selection);
    return status || !moves ? status : md_distribute_atoms(system);
}

Status script_command_set(DriverSession *session, ScriptWords *words) {
    TRY(script_require_box(session));
    const Choice choice = take_choice(words, session->system->type_count);
    Setting *settings = BASE_NEW(Setting, words->count);
    int count = 0;
    do settings[count++] = take_setting(session, words);
    while (script_words_left(words));
    Status status = script_words_end(words);
    if (!status) status = apply_all(session, choice, settings, count);
    free(settings);
    return status;
}
