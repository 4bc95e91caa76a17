/* A crystal lattice, as LAMMPS's `lattice` command defines it. Basis atom b of cell (i, j, k) is at
 *
 *     x = scale R ((i + b1) a1 + (j + b2) a2 + (k + b3) a3) + origin spacing
 *
 * in the script's unit of length, where a1 to a3 are the cell's edges and R is the orientation. */
#ifndef MD_SETUP_LATTICE_H
#define MD_SETUP_LATTICE_H

#include "base/status.h"
#include "md/domain/domain.h"

#include <stdbool.h>

enum { MD_MAX_BASIS = 64 };

typedef struct {
    int basis_count;               /* 0 for a lattice that only sets a length */
    double basis[MD_MAX_BASIS][3]; /* in fractions of the edges, from 0 up to 1 */
    double edge[3][3];             /* the cell's three edge vectors, before scaling */
    double orient[3][3];           /* the crystal directions that lie along x, y and z */
    double origin[3];              /* the shift, in spacings */
    double spacing[3];             /* the lengths that "lattice units" stand for */
    double scale;
} MdLattice;

/* The cells from `first` to `last`, both included. */
typedef struct {
    int64_t first[3], last[3];
} MdLatticeRange;

typedef enum {
    MD_LATTICE_NONE,
    MD_LATTICE_SC,
    MD_LATTICE_BCC,
    MD_LATTICE_FCC,
    MD_LATTICE_HCP,
    MD_LATTICE_DIAMOND,
    MD_LATTICE_SQ, /* this and the next two are for two dimensions */
    MD_LATTICE_SQ2,
    MD_LATTICE_HEX,
    MD_LATTICE_CUSTOM
} MdLatticeStyle;
extern const char *const md_lattice_names[]; /* in that order, and then NULL */

/* A unit cell that is neither rotated nor shifted. Set its members, then call md_lattice_finish. */
MdLattice md_lattice_create(MdLatticeStyle style);

/* Scales the cell so that `size` is its edge or, with `is_density`, its number density. A spacing
 * of 0 becomes the extent of the rotated cell along that axis; the others are scaled. */
MUST_USE Status md_lattice_finish(MdLattice *lattice, double size, bool is_density, bool is_flat);

/* The number density of the sites. */
double md_lattice_density(const MdLattice *lattice);

/* The cells that may have a site in the box. False if their indices would pass 2^31. */
bool md_lattice_range(const MdLattice *lattice, const MdBox *box, MdLatticeRange *range);

/* From cell coordinates to the box's. `loop geom` seeds random numbers with every bit of the
 * result, so a change in the order of these operations would change a script's velocities. */
PORT_INLINE void md_lattice_to_box(const MdLattice *lattice, const double cell[3], double x[3]) {
    double crystal[3];
    for (int k = 0; k < 3; k++)
        crystal[k] = (lattice->edge[0][k] * cell[0] + lattice->edge[1][k] * cell[1] +
                      lattice->edge[2][k] * cell[2]) *
                     lattice->scale;
    for (int k = 0; k < 3; k++)
        x[k] = lattice->orient[k][0] * crystal[0] + lattice->orient[k][1] * crystal[1] +
               lattice->orient[k][2] * crystal[2] + lattice->spacing[k] * lattice->origin[k];
}

#endif
