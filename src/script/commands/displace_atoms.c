/* displace_atoms. */
#include "script/commands/commands.h"

#include "md/math/elementary.h"
#include "md/math/vector.h"
#include "md/setup/distribute.h"
#include "md/setup/edit.h"

#include <string.h>

static void take_rotation(ScriptWords *words, MdMove *move) {
    double *axis = move->axis;
    script_take_vector(words, "the point on the axis", move->vector);
    script_take_vector(words, "the axis", axis);
    const double length = sqrt(md_vector_dot(axis, axis));
    if (!isnormal(length)) script_words_reject(words, "the axis must have a length");
    for (int k = 0; k < 3; k++) axis[k] /= length;
    const double angle = script_take_double(words, "the angle") * MD_PI / 180;
    move->sine = sin(angle);
    move->cosine = cos(angle);
}

/* As in LAMMPS, a variable is in `unit`s too, and sees the moves along the earlier axes. */
static Status move_by(DriverSession *session, const MdSelection *selection, MdGroup group,
                      const ScriptNumber by[3], const double unit[3]) {
    MdAtomColumn column = {0};
    Status status = STATUS_OK;
    for (int k = 0; k < 3 && !status; k++) {
        MdAssignment step;
        status = script_number_assignment(session, by[k], 1, group, &column, &step);
        step.number *= unit[k];
        step.adds = true;
        if (!status) md_edit_set(selection, MD_EDIT_X + k, step);
    }
    md_atom_column_destroy(&column);
    return status;
}

Status script_command_displace_atoms(DriverSession *session, ScriptWords *words) {
    const char *name = script_take_text(words, "the group");
    MdMove move = {.style =
                       script_take_keyword(words, "the style", "move ramp random rotate", NULL)};
    ScriptNumber by[3] = {{0}};
    for (int k = 0; k < 3 && move.style == MD_MOVE_BY; k++)
        by[k] = script_take_number(words, "the displacement");
    if (move.style == MD_MOVE_RAMP)
        move.gradient = script_take_gradient(words, script_take_axis(words));
    if (move.style == MD_MOVE_RANDOM) {
        script_take_vector(words, "the largest displacement", move.vector);
        move.seed = script_take_seed(words);
    }
    if (move.style == MD_MOVE_ROTATE) take_rotation(words, &move);
    double unit[3];
    memcpy(unit, session->lattice.spacing, sizeof unit);
    while (script_words_left(words)) {
        script_take_keyword(words, "the keyword", "units", NULL);
        script_take_units(words, session, unit);
    }
    TRY(script_words_end(words));

    MdSystem *system = session->system;
    MdGroup group = MD_ALL;
    TRY(script_require_box(session));
    TRY(md_group_find(&system->groups, name, &group));
    for (int k = 0; k < 3; k++) move.vector[k] *= unit[k];
    move.gradient = md_gradient_scaled(move.gradient, unit);
    MdSelection selection = md_selection_create(system);
    md_select(&selection, MD_SELECT_ALSO, md_criterion_of(md_subset_of(group)));
    Status status = STATUS_OK;
    if (move.style == MD_MOVE_BY)
        status = move_by(session, &selection, group, by, unit);
    else
        md_edit_move(&selection, &move);
    md_selection_destroy(&selection);
    return status ? status : md_distribute_shrink_wrapped(system);
}
