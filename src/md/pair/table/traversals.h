/* The arguments of pair_style table's kernels, which are in kernels.pair.c. */
#ifndef MD_PAIR_TABLE_TRAVERSALS_H
#define MD_PAIR_TABLE_TRAVERSALS_H

#include "md/force/fault.h"
#include "md/force/traversal.h"

/* What a pair of types needs to find its piece: the piece (r^2 - inner^2) * per_r2 after the first.
 */
enum {
    MD_TABLE_CUTOFF_SQUARED,
    MD_TABLE_INNER_SQUARED,
    MD_TABLE_PER_R2,
    MD_TABLE_FIRST,
    MD_TABLE_ROW
};

/* The traversal's table has such a row for each pair of types. The forces' pieces follow, and then
 * as many for the energies, which most steps do not read. */
typedef struct {
    MdTraversal traversal;
    int types;         /* 1 if all pairs have the same potential */
    int pieces;        /* of all the potentials */
    bool is_linear;    /* no piece has a term in t^2 or t^3 */
    double last_place; /* just short of the end of a potential's last piece */
    double only_row[MD_TABLE_ROW];
    MdFaultNote fault;
} MdTableArgs;

MD_DECLARE_TRAVERSAL(md_table_force, MdTableArgs);
MD_DECLARE_TRAVERSAL(md_table_force_tally, MdTableArgs);
MD_DECLARE_TRAVERSAL(md_table_between, MdTableArgs);

#endif
