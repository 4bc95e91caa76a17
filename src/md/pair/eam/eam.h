/* The embedded-atom method (Daw and Baskes, Phys. Rev. B 29, 6443):
 *
 *     U = sum_i F_i(rho_i) + sum_{i<j} phi_ij(r_ij),    rho_i = sum_j rho_ji(r_ij)
 *
 * F embeds an atom in the electron density rho of its neighbors, and phi is a pair energy. Both are
 * in the script's unit of energy, and rho is in whatever unit the potential file has. The styles
 * eam, eam/alloy and eam/fs differ only in the files that their tables come from. */
#ifndef MD_PAIR_EAM_EAM_H
#define MD_PAIR_EAM_EAM_H

#include "md/force/pair.h"

/* Functions sampled from 0 on at even steps, in the system's units; at least 5 samples each. */
typedef struct {
    int elements;
    int element_of[MD_MAX_TYPES]; /* for each atom type, or MD_NO_ELEMENT */
    int rho_count, r_count;
    double rho_step, r_step;
    double rho_max; /* F goes on as a straight line beyond it */
    double cutoff;
    double *embedding; /* [element][rho_count]: F */
    double *density;   /* [source][host][r_count]: what a source atom adds to a host's rho */
    double *r_phi;     /* [element][element][r_count]: r * phi, symmetric */
} MdEamTables;

/* Gives one of those styles its tables, without which a run fails. It takes over the three arrays,
 * which come from base_allocate. */
void md_pair_eam_set_tables(MdPair *pair, const MdEamTables *tables);

#endif
