/* Unit systems, with the conversion factors that LAMMPS names the same way. */
#ifndef MD_ATOMS_UNITS_H
#define MD_ATOMS_UNITS_H

typedef struct {
    const char *name;
    double boltzmann; /* energy for each unit of temperature */
    double mvv2e;     /* mass * velocity^2 to energy */
    double ftm2v;     /* force * time / mass to velocity */
    double nktv2p;    /* energy / volume to pressure */
    double mv2d;      /* mass / volume to density */
    double timestep;  /* the default */
    double skin;      /* the default */
} MdUnits;

/* "lj", "metal" or "real"; NULL for any other name. */
const MdUnits *md_units_find(const char *name);

#endif
