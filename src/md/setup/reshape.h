/* Changes the box between runs. The cuts between the ranks keep their fractions of it. Call
 * md_distribute_shrink_wrapped once all is done. None of these functions is collective. */
#ifndef MD_SETUP_RESHAPE_H
#define MD_SETUP_RESHAPE_H

#include "md/domain/system.h"

/* Gives one axis new bounds. Those of the other axes that `give_way` then change about their
 * middles, all by the same factor, so that the volume stays the same. */
MUST_USE Status md_reshape_axis(MdSystem *system, int axis, double lo, double hi,
                                const bool give_way[3]);

/* Atoms lose their image flags along an axis that stops being periodic. */
MUST_USE Status md_reshape_boundaries(MdSystem *system, MdSpace space);

/* Moves a group's atoms to where they have the fractions of the box that they had of `from`. */
void md_reshape_remap(MdSystem *system, MdGroup group, MdBox from);

#endif
