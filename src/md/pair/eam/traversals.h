/* The arguments of the embedded-atom method's kernels, which are in kernels.pair.c. */
#ifndef MD_PAIR_EAM_TRAVERSALS_H
#define MD_PAIR_EAM_TRAVERSALS_H

#include "md/force/traversal.h"
#include "md/pair/eam/spline.h"

PORT_VIEW(MdSplinePieces, MdSplinePiece, 1, PORT_LAYOUT_RIGHT, 0);

/* The traversal's values are F'(rho). Its table holds the splines of two functions of r: the
 * density that the other element adds to the atom's own, and r phi. Each is [own][other][pieces].
 *
 * A CPU keeps the two functions' pieces side by side, so that one address serves both. A GPU keeps
 * one function after the other. In double it keeps only the slope and the value at the start of
 * each piece, so that the table is more likely to fit on the chip. */
typedef struct {
    MdTraversal traversal;
    int staging; /* MD_STAGE_TYPE; but for one element 0, or on a GPU MD_STAGE_TABLE if that fits */
    int elements, pieces;
    int8_t element_of[MD_MAX_TYPES];
    double inverse_r_step, last_piece;
    int function_pieces; /* of the density, or of r phi, for all pairs of elements */

    MdSplinePiecesLean embedding; /* F, as [element][rho_pieces] */
    int rho_pieces;
    double inverse_rho_step, rho_max, density_range;
    int32_t *exceeded; /* set if a density passes rho_max */
} MdEamArgs;

MD_DECLARE_TRAVERSAL(md_eam_density, MdEamArgs);
MD_DECLARE_TRAVERSAL(md_eam_force, MdEamArgs);
MD_DECLARE_TRAVERSAL(md_eam_force_tally, MdEamArgs);

#endif
