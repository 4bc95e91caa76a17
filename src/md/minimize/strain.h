/* The part of a minimisation that belongs to the box, under fix box/relax. Its three coordinates s
 * join those of the atoms in all the sums of descent.h. The box is about N times as stiff as an
 * atom, so its direction is scaled down by that much, which keeps the problem well conditioned.
 *
 * Without such a fix, these functions do nothing. The host does this work, alike on every rank. */
#ifndef MD_MINIMIZE_STRAIN_H
#define MD_MINIMIZE_STRAIN_H

#include "md/fix/box_relax.h"
#include "md/minimize/descent.h"

typedef struct {
    MdBoxRelax *relax; /* or NULL */
    double weight;     /* of the forces in the direction */
    double force[3], direction[3], start_force[3];
    int64_t reset_at; /* the iteration after which the reference was last renewed */
} MdStrain;

/* `atom_size` is a typical distance between neighbors. */
MUST_USE Status md_strain_create(MdStrain *strain, MdFix *fixes, const MdSystem *system,
                                 double atom_size);

/* Adds the box's energy and forces to the sums over the atoms. Collective. */
MUST_USE Status md_strain_add_sums(MdStrain *strain, MdSystem *system, MdDescentSums *sums,
                                   double *unweighted_f_f);

/* Starts a line, and raises its largest_h as far as the limit on the strain demands. */
void md_strain_turn(MdStrain *strain, const MdSystem *system, MdDescent *descent);

/* Takes the box to the line's next trial. The atoms' direction is stretched with their positions,
 * so that the line is straight in fractions of the box, and the search can go back along it. */
void md_strain_move(const MdStrain *strain, MdSystem *system, const MdLineSearch *line,
                    MdColumns direction);

/* After an iteration: renews the reference box if that is due, and returns whether it has. */
bool md_strain_reset(MdStrain *strain, const MdSystem *system, const MdDescent *descent);

#endif
