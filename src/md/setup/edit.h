/* Changes the selected atoms. After a change of positions, call md_distribute_atoms. */
#ifndef MD_SETUP_EDIT_H
#define MD_SETUP_EDIT_H

#include "md/setup/gradient.h"
#include "md/setup/selection.h"

/* The columns of the positions, of which the last is the type counted from 0, and then those of the
 * velocities. */
typedef enum { MD_EDIT_X, MD_EDIT_TYPE = MD_TYPE_COLUMN, MD_EDIT_VX } MdEditColumn;

/* The new value is `number`, or with values for each atom, `number` times the atom's. A type counts
 * from 1 here, and loses any fraction. */
typedef struct {
    double number;
    PortDoubles of_atoms; /* without data if there are none */
    bool adds;            /* to the old value */
} MdAssignment;

void md_edit_set(const MdSelection *selection, int column, MdAssignment assignment);

/* The lowest id of a selected atom whose new value would be no type, or 0. Collective. */
int64_t md_edit_find_bad_type(const MdSelection *selection, MdAssignment assignment);

/* The atoms join the group or leave it. */
void md_edit_group(const MdSelection *selection, MdGroup group, bool joins);

/* md_edit_set carries out the first. */
typedef enum { MD_MOVE_BY, MD_MOVE_RAMP, MD_MOVE_RANDOM, MD_MOVE_ROTATE } MdMoveStyle;

typedef struct {
    MdMoveStyle style;
    double vector[3]; /* the most that a random move has, or a point on the axis */
    MdGradient gradient;
    uint32_t seed;
    double axis[3], sine, cosine; /* a unit vector, and the angle by the right-hand rule */
} MdMove;

/* A rotation turns the unwrapped atoms. */
void md_edit_move(const MdSelection *selection, const MdMove *move);

/* With `renumbers`, the ids of the others then run from 1 without gaps. Collective. */
MUST_USE Status md_edit_delete(const MdSelection *selection, bool renumbers);

#endif
