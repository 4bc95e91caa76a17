#include "md/setup/edit.h"

#include "md/domain/atom_views.h"
#include "md/math/random.h"
#include "md/math/vector.h"
#include "portability/kernel.h"

/* Each kernel reads only its own members of this. */
typedef struct {
    PortInts marks;
    MdAtomViews atoms;
    int column, type_count;
    MdAssignment assignment;
    MdGroup group;
    bool joins;
    MdMove move;
} MdEditArgs;

PORT_DECLARE_FOR(md_edit_set_column, MdEditArgs);
PORT_DECLARE_REDUCE(md_edit_lowest_without_type, MdEditArgs, double);
PORT_DECLARE_FOR(md_edit_set_group, MdEditArgs);
PORT_DECLARE_FOR(md_edit_move_atoms, MdEditArgs);
PORT_DECLARE_FOR(md_edit_clear_ids, MdEditArgs);

#ifdef PORT_TARGET

PORT_KERNEL_INLINE double assigned_value(const MdAssignment *assignment, int64_t i) {
    return assignment->number * (assignment->of_atoms.data ? PORT_AT(assignment->of_atoms, i) : 1);
}

PORT_FOR(md_edit_set_column, i, a) {
    if (!PORT_AT(a->marks, i)) return;
    const double value = assigned_value(&a->assignment, i);
    if (a->column == MD_EDIT_TYPE) {
        PORT_AT(a->atoms.x, i, MD_TYPE_COLUMN) = (MdPosition)(floor(value) - 1);
    } else if (a->column < MD_EDIT_TYPE) {
        MdPosition *x = &PORT_AT(a->atoms.x, i, a->column);
        *x = (MdPosition)(a->assignment.adds ? (double)*x + value : value);
    } else {
        MdVelocity *v = &PORT_AT(a->atoms.v, i, a->column - MD_EDIT_VX);
        *v = (MdVelocity)(a->assignment.adds ? (double)*v + value : value);
    }
}

PORT_MIN(md_edit_lowest_without_type, i, a, lowest) {
    const double type = assigned_value(&a->assignment, i);
    if (PORT_AT(a->marks, i) && (type < 1 || type >= a->type_count + 1))
        *lowest = fmin(*lowest, (double)PORT_AT(a->atoms.id, i));
}

PORT_FOR(md_edit_set_group, i, a) {
    if (!PORT_AT(a->marks, i)) return;
    const MdGroup bits = (MdGroup)PORT_AT(a->atoms.groups, i, 0);
    PORT_AT(a->atoms.groups, i, 0) = a->joins ? bits | a->group : bits & ~a->group;
}

/* Rodrigues's formula: the part along the axis stays, and the part across it turns. */
PORT_KERNEL_INLINE void rotate(const MdMove *move, double x[3]) {
    double from_point[3], across[3], sideways[3];
    for (int k = 0; k < 3; k++) from_point[k] = x[k] - move->vector[k];
    const double along = md_vector_dot(from_point, move->axis);
    for (int k = 0; k < 3; k++) across[k] = from_point[k] - along * move->axis[k];
    md_vector_cross(move->axis, across, sideways);
    for (int k = 0; k < 3; k++)
        x[k] = move->vector[k] + along * move->axis[k] +
               (across[k] * move->cosine + sideways[k] * move->sine);
}

PORT_FOR(md_edit_move_atoms, i, a) {
    if (!PORT_AT(a->marks, i)) return;
    const MdMove *move = &a->move;
    double x[3];
    md_atom_position(&a->atoms, i, x);
    if (move->style == MD_MOVE_RAMP) {
        x[move->gradient.component] += md_gradient_at(&move->gradient, x[move->gradient.axis]);
    } else if (move->style == MD_MOVE_RANDOM) {
        uint32_t state = md_park_miller_at(move->seed, x);
        for (int k = 0; k < 3; k++)
            x[k] += move->vector[k] * 2 * (md_park_miller_draw(&state) - 0.5);
    } else {
        md_atom_unwrapped(&a->atoms, i, x);
        rotate(move, x);
        for (int k = 0; k < 3; k++) PORT_AT(a->atoms.image, i, k) = 0;
    }
    for (int k = 0; k < 3; k++) PORT_AT(a->atoms.x, i, k) = (MdPosition)x[k];
}

PORT_FOR(md_edit_clear_ids, i, a) {
    if (PORT_AT(a->marks, i)) PORT_AT(a->atoms.id, i) = 0;
}

#else
#include "md/setup/distribute.h"
#include "md/setup/fill.h"
#include "md/setup/ids.h"

static void launch(const MdSelection *selection,
                   void (*kernel)(PortExec *, int64_t, const MdEditArgs *), MdEditArgs args) {
    const MdSystem *system = selection->system;
    args.marks = selection->marks;
    args.atoms = md_atom_views(system);
    kernel(system->exec, system->atoms.count, &args);
}

void md_edit_set(const MdSelection *selection, int column, MdAssignment assignment) {
    launch(selection, md_edit_set_column, (MdEditArgs){.column = column, .assignment = assignment});
    if (column == MD_EDIT_TYPE) selection->system->tallied = MD_TALLY_NONE;
}

int64_t md_edit_find_bad_type(const MdSelection *selection, MdAssignment assignment) {
    const MdSystem *system = selection->system;
    const MdEditArgs args = {selection->marks, md_atom_views(system),
                             .type_count = system->type_count, .assignment = assignment};
    double lowest = md_edit_lowest_without_type(system->exec, system->atoms.count, &args);
    comm_reduce_doubles(system->comm, COMM_MIN, &lowest, 1);
    return lowest <= (double)MD_MAX_ID ? (int64_t)lowest : 0;
}

void md_edit_group(const MdSelection *selection, MdGroup group, bool joins) {
    selection->system->revision++;
    if (group != MD_ALL)
        launch(selection, md_edit_set_group, (MdEditArgs){.group = group, .joins = joins});
}

void md_edit_move(const MdSelection *selection, const MdMove *move) {
    launch(selection, md_edit_move_atoms, (MdEditArgs){.move = *move});
}

Status md_edit_delete(const MdSelection *selection, bool renumbers) {
    MdSystem *system = selection->system;
    MdAtoms *atoms = &system->atoms;
    const int64_t survivors = atoms->total - md_selection_count(selection);
    if (renumbers) md_ids_fill_places(system, selection->marks, survivors);
    launch(selection, md_edit_clear_ids, (MdEditArgs){0});
    md_atoms_lower_total(atoms, survivors);
    return md_distribute_atoms(system);
}

#endif
