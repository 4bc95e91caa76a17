/* The embedded-atom method's two traversals: one sums the densities and finds F'(rho), and once
 * the ghosts have that, the other sums the forces. */
#ifndef MD_PAIR_EAM_TRAVERSALS_H
#define MD_PAIR_EAM_TRAVERSALS_H

#include "md/pair/eam/spline.h"
#include "md/force/traversal.h"

/* The traversal's values are F'(rho). Its table holds splines of r, [own][other][pieces], in the
 * kernel's Real, of two functions: the density that the other type adds to the own, and r phi.
 *
 * A CPU has the two functions' pieces side by side, so that one address serves both. A GPU has one
 * function after the other, and of a piece in double just the slope and value at its start, so that
 * the table is more likely to fit on the chip. */
typedef struct {
    MdTraversal traversal;
    int staging; /* MD_STAGE_TYPE in general; one element goes without, on a GPU if its table is
                    small */
    int elements, pieces;
    int8_t element_of[MD_MAX_TYPES];
    double cutoff_squared, inverse_r_step, last_piece;
    int function_pieces; /* of the density, or of r phi, for all pairs of elements */

    const MdSplinePiece *embedding; /* [element][rho_pieces] */
    int rho_pieces;
    double inverse_rho_step, rho_max, density_range;
    int32_t *exceeded; /* set if a density passes rho_max */
} MdEamArgs;

MD_DECLARE_TRAVERSAL(md_eam_density, MdEamArgs);
MD_DECLARE_TRAVERSAL(md_eam_force, MdEamArgs);
MD_DECLARE_TRAVERSAL(md_eam_force_tally, MdEamArgs);

#endif
