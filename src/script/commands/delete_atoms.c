/* delete_atoms. */
#include "script/commands/commands.h"

#include "md/domain/faces.h"
#include "md/setup/edit.h"
#include "md/setup/overlap.h"

#include <inttypes.h>

enum { GROUP, REGION, OVERLAP };

typedef struct {
    int style;
    const char *groups[2], *region;
    double distance;
} Request;

static Status select_atoms(DriverSession *session, const Request *request, MdSelection *selection) {
    MdSubset subset;
    MdGroup second = MD_ALL;
    TRY(md_group_find(&session->system->groups, request->groups[0], &subset.group));
    TRY(md_group_find(&session->system->groups, request->groups[1], &second));
    TRY(driver_region_find(session, request->region, &subset.region));
    if (request->style == OVERLAP)
        return md_overlap_select(selection, request->distance, subset.group, second);
    md_select(selection, MD_SELECT_ALSO, md_criterion_of(subset));
    return STATUS_OK;
}

Status script_command_delete_atoms(DriverSession *session, ScriptWords *words) {
    const int style =
        script_take_keyword(words, "the style", "group region overlap", "porosity random variable");
    Request request = {style, .groups = {"all", "all"}};
    if (style == OVERLAP) request.distance = script_take_positive(words, "the distance");
    if (style != REGION) request.groups[0] = script_take_text(words, "the group");
    if (style == OVERLAP) request.groups[1] = script_take_text(words, "the second group");
    if (style == REGION) request.region = script_take_text(words, "the region");
    bool renumbers = true;
    while (script_words_left(words)) {
        script_take_keyword(words, "the keyword", "compress", "bond mol condense");
        renumbers = script_take_yes_no(words, "compress");
    }
    TRY(script_words_end(words));

    TRY(script_require_box(session));
    const MdAtoms *atoms = &session->system->atoms;
    const int64_t before = atoms->total;
    if (style == OVERLAP) TRY(md_faces_shrink_wrap(session->system)); /* as LAMMPS does */
    MdSelection selection = md_selection_create(session->system);
    Status status = select_atoms(session, &request, &selection);
    if (!status) status = md_edit_delete(&selection, renumbers);
    md_selection_destroy(&selection);
    TRY(status);
    driver_log_printf(session->log, "Deleted %" PRId64 " atoms, new total = %" PRId64 "\n",
                      before - atoms->total, atoms->total);
    return STATUS_OK;
}
