/* group. */
#include "script/commands/commands.h"

#include "driver/dump.h"
#include "md/setup/edit.h"
#include "md/setup/fill.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { REGION, TYPE, ID, VARIABLE, UNION, INTERSECT, SUBTRACT, EMPTY, CLEAR, DELETE };

static bool takes_out(int style) {
    return style == CLEAR || style == DELETE;
}

/* The atoms that the words after the style name. */
typedef struct {
    int style;
    MdSequence *sequences; /* of types or ids */
    int sequence_count;
    char *const *names; /* of the groups, or of the region or the variable */
    int name_count;
} Request;

static void add_sequence(Request *request, MdSequence sequence) {
    request->sequences[request->sequence_count++] = sequence;
}

/* Reads A, A:B or A:B:STRIDE, and changes the text. */
static Status read_sequence(char *rest, MdSequence *sequence) {
    const char *first = strsep(&rest, ":"), *last = strsep(&rest, ":");
    TRY(format_text_long(first, "a type or an id", 1, MD_MAX_ID, &sequence->first));
    TRY(format_text_long(last ? last : first, "the end of a range", sequence->first, MD_MAX_ID,
                         &sequence->last));
    return format_text_long(rest ? rest : "1", "the stride", 1, MD_MAX_ID, &sequence->stride);
}

static void take_list(ScriptWords *words, Request *request) {
    do {
        MdSequence sequence = {0};
        char *text = base_format("%s", script_take_text(words, "a type or an id"));
        script_words_fail(words, read_sequence(text, &sequence));
        free(text);
        add_sequence(request, sequence);
    } while (script_words_left(words));
}

static void take_comparison(ScriptWords *words, Request *request) {
    const char *sign = script_take_text(words, "the comparison");
    const int64_t value = script_take_long(words, "a type or an id", -MD_MAX_ID, MD_MAX_ID);
    if (strcmp(sign, "<>") == 0) {
        add_sequence(request,
                     (MdSequence){value,
                                  script_take_long(words, "the upper end", -MD_MAX_ID, MD_MAX_ID),
                                  1});
        return;
    }
    if (format_is_among(sign, "< <= !=")) add_sequence(request, (MdSequence){1, value - 1, 1});
    if (format_is_among(sign, "<= == >=")) add_sequence(request, (MdSequence){value, value, 1});
    if (format_is_among(sign, "> >= !="))
        add_sequence(request, (MdSequence){value + 1, INT64_MAX, 1});
}

static void take_atoms(ScriptWords *words, Request *request) {
    const int style = request->style;
    request->names = words->word + words->next;
    if (style == REGION || style == VARIABLE) {
        script_take_text(words, style == REGION ? "the region" : "the variable");
    } else if (style == TYPE || style == ID) {
        const bool compares = format_is_among(script_words_peek(words), "< <= > >= == != <>");
        (compares ? take_comparison : take_list)(words, request);
    } else if (style == UNION || style == INTERSECT || style == SUBTRACT) {
        const int least = style == UNION ? 1 : 2;
        while (request->name_count < least || script_words_left(words))
            script_take_text(words, request->name_count++ ? "a second group" : "a group");
    }
}

static Status select_by_variable(DriverSession *session, const char *name, MdSelection *selection) {
    MdAtomColumn column = {.user = ++session->script->assignments};
    Status status = script_atom_variable(session, name, &column);
    MdCriterion criterion = md_criterion_of(md_subset_of(MD_ALL));
    criterion.test = column.values;
    if (!status) md_select(selection, MD_SELECT_ALSO, criterion);
    md_atom_column_destroy(&column);
    return status;
}

static Status select_atoms(DriverSession *session, const Request *request, MdSelection *selection) {
    const int style = request->style;
    if (style == VARIABLE) return select_by_variable(session, request->names[0], selection);
    MdSubset subset = md_subset_of(MD_ALL);
    if (style == REGION) TRY(driver_region_find(session, request->names[0], &subset.region));
    if (style == REGION || takes_out(style))
        md_select(selection, MD_SELECT_ALSO, md_criterion_of(subset));
    for (int k = 0; k < request->sequence_count; k++)
        md_select(selection, MD_SELECT_ALSO,
                  (MdCriterion){.sequence = request->sequences[k], .by_type = style == TYPE});
    for (int k = 0; k < request->name_count; k++) {
        TRY(md_group_find(&session->system->groups, request->names[k], &subset.group));
        const MdSelectMode mode = k == 0 || style == UNION ? MD_SELECT_ALSO
                                  : style == INTERSECT     ? MD_SELECT_ONLY
                                                           : MD_SELECT_NOT;
        md_select(selection, mode, md_criterion_of(subset));
    }
    return STATUS_OK;
}

static Status check_unused(const DriverSession *session, const char *name, MdGroup group) {
    const char *kind = NULL, *id = NULL;
    if (md_exclusions_groups_named(&session->system->exclusions) & group)
        kind = "neigh_modify", id = "exclude";
    for (const MdFix *fix = session->simulation->fixes; fix; fix = fix->next)
        if (md_arguments_use_group(&fix->style->syntax, fix, fix->group, group))
            kind = "fix", id = fix->id;
    for (const MdCompute *compute = session->simulation->computes; compute; compute = compute->next)
        if (md_arguments_use_group(&compute->style->syntax, compute, compute->group, group))
            kind = "compute", id = compute->id;
    for (const DriverOutput *output = session->outputs; output; output = output->next)
        if (!strcmp(output->style->kind, DRIVER_DUMP) &&
            ((const DriverDump *)output)->settings.frame.group == group)
            kind = "dump", id = output->id;
    return kind ? BAD_INPUT("group '%.80s' is in use by %s %.80s", name, kind, id) : STATUS_OK;
}

static Status change(DriverSession *session, const char *name, MdGroup group, int style,
                     const MdSelection *selection) {
    MdSystem *system = session->system;
    if (!takes_out(style)) {
        md_edit_group(selection, group, true);
        const int64_t count = md_group_count(system, md_subset_of(group));
        driver_log_printf(session->log, "%" PRId64 " atoms in group %s\n", count, name);
        return STATUS_OK;
    }
    if (group == MD_ALL) return BAD_INPUT("the group 'all' cannot lose its atoms");
    if (style == DELETE) TRY(check_unused(session, name, group));
    md_edit_group(selection, group, false);
    if (style == DELETE) md_group_delete(&system->groups, &system->atoms, group);
    return STATUS_OK;
}

static Status carry_out(DriverSession *session, const char *name, const Request *request) {
    const int style = request->style;
    TRY(script_require_box(session));
    MdSystem *system = session->system;
    MdGroup group = MD_ALL;
    TRY(takes_out(style)
            ? md_group_find(&system->groups, name, &group)
            : md_group_create(&system->groups, &system->atoms, system->exec, name, &group));
    MdSelection selection = md_selection_create(system);
    Status status = select_atoms(session, request, &selection);
    if (!status) status = change(session, name, group, style, &selection);
    md_selection_destroy(&selection);
    return status;
}

Status script_command_group(DriverSession *session, ScriptWords *words) {
    const char *name = script_take_text(words, "the group's name");
    const int style = script_take_keyword(
        words, "the style", "region type id variable union intersect subtract empty clear delete",
        "dynamic static molecule include");
    bool is_word = *name;
    for (const char *at = name; *at; at++) is_word &= (unsigned char)*at > ' ';
    if (!is_word) script_words_reject(words, "a group's name must be one word");
    Request request = {style, .sequences = BASE_NEW(MdSequence, words->count)};
    take_atoms(words, &request);
    Status status = script_words_end(words);
    if (!status) status = carry_out(session, name, &request);
    free(request.sequences);
    return status;
}
