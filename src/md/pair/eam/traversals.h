/* The arguments of the embedded-atom method's kernels, which are in kernels.pair.c. */
#ifndef MD_PAIR_EAM_TRAVERSALS_H
#define MD_PAIR_EAM_TRAVERSALS_H

#include "md/force/traversal.h"
#include "md/pair/eam/spline.h"

PORT_VIEW(MdSplinePieces, MdSplinePiece, 1, PORT_LAYOUT_RIGHT, 0);

/* A traversal's kinds number the elements, and its values are F'(rho). Its table holds the splines
 * of functions of r, as [pair of elements][piece][function]. Splines of 10,000 points strain the
 * caches, so each traversal has a table of its own, with just what it reads. The first has the
 * density that the other element adds to the atom's own. The second has that and r phi.
 *
 * A GPU that stages a table keeps one function after the other, which spreads them over more banks.
 * For one element in double, a GPU keeps only the slope and the value at the start of each piece,
 * so that more of the table stays in its cache. The tables of several elements never stay there,
 * and whole pieces then take fewer requests. */
typedef struct {
    MdTraversal traversal;
    int staging; /* MD_STAGE_TYPE; but for one element 0, or on a GPU MD_STAGE_TABLE if that fits */
    int elements, pieces;
    bool symmetric; /* any two elements give each other the same density, and so are one pair */
    double inverse_r_step, last_piece;
    int function_pieces; /* of one function, for all pairs of elements */

    MdSplinePiecesLean embedding; /* F, as [kind][rho_pieces] */
    int rho_pieces;
    double inverse_rho_step, rho_max, density_range;
    int32_t *exceeded; /* set if a density passes rho_max */
    /* Only for an MdBetween: each atom's F'(rho), and its (F(rho) - F(0)) / rho. */
    PortDoublesLean slopes, shares;
    bool stores_shares;
} MdEamArgs;

/* The first piece of an atom and a neighbor of these kinds. Usually the kinds count the elements.
 * If the pairs are symmetric, the kinds are such that no two pairs have the same sum. */
PORT_INLINE int md_eam_first_piece(const MdEamArgs *a, bool symmetric, int own, int other) {
    return ((symmetric ? own : own * a->elements) + other) * a->pieces;
}

MD_DECLARE_TRAVERSAL(md_eam_density, MdEamArgs);
MD_DECLARE_TRAVERSAL(md_eam_force, MdEamArgs);
MD_DECLARE_TRAVERSAL(md_eam_force_tally, MdEamArgs);
MD_DECLARE_TRAVERSAL(md_eam_between, MdEamArgs);

#endif
