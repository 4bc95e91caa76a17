/* fix box/relax lets a minimisation change the box. Each free axis gets a further coordinate s, the
 * length of the box over that of a reference box of volume V0. With p the target of an axis, and
 * p_h the mean of the targets, the energy gains (Parrinello and Rahman, J. Appl. Phys. 52, 7182)
 *
 *     E = p_h V0 (s_x s_y s_z - 1) + V0 sum (p - p_h) s^2 / 2
 *
 * The second term balances the pressure P at its target only while s is 1. So where the targets
 * differ, the reference must be renewed as the box changes. */
#ifndef MD_FIX_BOX_RELAX_H
#define MD_FIX_BOX_RELAX_H

#include "md/fix/fix.h"
#include "md/fix/pressure_axes.h"

typedef struct {
    MdFix fix;
    MdPressureKeywords keywords;
    double most_strain;  /* the most that any s changes in one iteration */
    int64_t reset_every; /* so many iterations, the box becomes the reference; 0 for never */
    int dilates;         /* 0 for all atoms, and 1 for those of the fix's group */
    double fixed_point[3];
    bool scales_tilts; /* of which an orthogonal box has none */

    MdPressureAxes axes;
    double mean_target; /* p_h */
    MdBox reference;
} MdBoxRelax;

extern const MdFixStyle md_fix_box_relax;

/* The atoms that follow the box. */
static inline MdGroup md_box_relax_group(const MdBoxRelax *relax) {
    return relax->dilates ? relax->fix.group : (MdGroup)MD_ALL;
}

double md_box_relax_energy(const MdBoxRelax *relax, const MdSystem *system);

/* The force on each s. Needs a tally of the tensor. Collective. */
MUST_USE Status md_box_relax_forces(const MdBoxRelax *relax, MdSystem *system, double force[3]);

/* Adds to each s, and takes the atoms along. */
void md_box_relax_strain(const MdBoxRelax *relax, MdSystem *system, const double change[3]);

/* Whether the targets differ, and the reference is to be renewed. */
bool md_box_relax_resets(const MdBoxRelax *relax);

#endif
