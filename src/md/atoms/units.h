/* The unit systems, as the LAMMPS manual's page on `units` defines them, with its names for the
 * conversion factors.
 *
 *            length    time  mass   energy    temperature  pressure
 *     lj     sigma     tau   m      epsilon   epsilon / k  epsilon / sigma^3
 *     metal  angstrom  ps    g/mol  eV        K            bar
 *     real   angstrom  fs    g/mol  kcal/mol  K            atm */
#ifndef MD_ATOMS_UNITS_H
#define MD_ATOMS_UNITS_H

typedef struct {
    const char *name;
    double boltzmann; /* temperature to energy */
    double mvv2e;     /* mass * velocity^2 to energy */
    double ftm2v;     /* force * time / mass to velocity */
    double nktv2p;    /* energy / volume to pressure */
    double mv2d;      /* mass / volume to density */
    double qqr2e;     /* charge^2 / length to energy */
    double timestep;  /* the default */
    double skin;      /* the default */
} MdUnits;

/* "lj", "metal" or "real"; NULL for any other name. */
const MdUnits *md_units_find(const char *name);

#endif
