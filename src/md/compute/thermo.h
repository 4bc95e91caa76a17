/* The temperature, energy and pressure of the whole system, in the script's units (Allen and
 * Tildesley, Computer Simulation of Liquids, chapter 2):
 *
 *     K = sum_i m_i v_i^2 / 2,    T = 2 K / ((d N - d) k)
 *     P = (2 K + sum_{i<j} r_ij . F_ij) / (d V)
 *
 * in d dimensions. thermometer.h has the temperature of some of the atoms.
 *
 * The functions that sum over the atoms are collective. */
#ifndef MD_COMPUTE_THERMO_H
#define MD_COMPUTE_THERMO_H

#include "md/domain/system.h"
#include "md/math/sum.h"

/* Energies are totals, not for each atom. */
typedef struct {
    double temperature, kinetic_energy;
    double pair_energy; /* with the tail */
    double tail_energy;
    double virial; /* the sum over pairs of r . F, without the tail */
    double pressure;
    double pressure_tensor[6]; /* xx, yy, zz, xy, xz, yz; only after MD_TALLY_TENSOR */
} MdThermo;

/* Needs a tally of the current forces. Fails, naming the step and an atom, if an atom is lost or
 * a value is not finite. */
MUST_USE Status md_thermo_measure(MdSystem *system, MdThermo *thermo);

/* This needs no forces. */
double md_thermo_kinetic_energy(MdSystem *system);

/* These only apply the formulas. Without degrees of freedom, the temperature is 0. */
double md_thermo_temperature(const MdSystem *system, double kinetic_energy, double freedom);
double md_thermo_pressure(const MdSystem *system, double kinetic_energy, double virial);

/* Stores this rank's sum of m v^2 in device memory, and does not wait. */
void md_thermo_sum_mvv(MdSystem *system, MdSum *sum);

/* --- A step's output can be written later, from a record of the step's sums. While
 * MdSystem.recorded is set, md_thermo_measure and md_thermo_kinetic_energy give the same bits that
 * they would have given on that step. */

/* All but the first follow the columns of the tally. The last six are xx, yy, zz, xy, xz and yz of
 * m v v plus the virial. */
enum { MD_THERMO_MVV, MD_THERMO_ENERGY, MD_THERMO_VIRIAL, MD_THERMO_XX, MD_THERMO_SUMS = 9 };

typedef struct MdThermoSums {
    /* This rank's lowest id of an atom that is lost or spoils a sum, or INT64_MAX. */
    int64_t culprit;
    double sum[MD_THERMO_SUMS];
} MdThermoSums;

typedef struct {
    int64_t culprit;
    MdSum sum[MD_THERMO_SUMS];
} MdThermoExactSums;

/* One rank's sums, of the kind that suits the arithmetic. */
typedef union {
    MdThermoSums plain;
    MdThermoExactSums exact;
} MdThermoRecord;

/* Makes a record in device memory, and does not wait. Needs a tally of the current forces. */
void md_thermo_record(MdSystem *system, MdThermoRecord *record);

/* Adds up a record, which is on the host, over the ranks. Each record gets a reduction of its own,
 * because the order in which MPI adds depends on the length of the message. */
MdThermoSums md_thermo_total_record(MdSystem *system, const MdThermoRecord *record);

/* Adds up `count` sums over the ranks. */
void md_thermo_total(MdSystem *system, MdSum *sums, int count, double *totals);

#endif
