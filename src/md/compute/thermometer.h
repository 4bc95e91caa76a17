/* A thermometer says what counts as heat: the motion of some atoms along some axes. Thermo output,
 * pressures, thermostats and the velocity command all measure through one.
 *
 *     T = sum m v^2 / (n k),    n = (N d - extra) * axes / d
 *
 * The sum is over its N atoms and its axes, in d dimensions. `extra` is d unless it is given, for
 * the centre of mass. What the sum leaves out is called the bias. A thermostat acts on the atoms of
 * its own group, and leaves their bias alone.
 *
 * The functions that count or sum over the atoms are collective, and those that sum need
 * md_system_upload_masses. */
#ifndef MD_COMPUTE_THERMOMETER_H
#define MD_COMPUTE_THERMOMETER_H

#include "md/compute/thermo.h"
#include "md/domain/subset.h"

typedef struct {
    MdSubset subset;
    bool axes[3];
    double extra;    /* NaN for the default */
    bool is_dynamic; /* N is counted at each measurement, as it always is with a region */
    int64_t atoms;   /* N otherwise: see md_thermometer_count */
} MdThermometer;

/* n, for any N. */
typedef struct {
    double per_atom, extra;
    double atoms; /* N, or -1 if it is counted at each measurement */
} MdFreedom;

PORT_INLINE double md_freedom_of(const MdFreedom *freedom, double counted) {
    const double atoms = freedom->atoms < 0 ? counted : freedom->atoms;
    return fmax(0.0, freedom->per_atom * atoms - freedom->extra);
}

/* What a kernel needs to tell heat from bias. It is valid until the next rebuild. */
typedef struct {
    MdSelector selector;
    bool axes[3];
} MdThermal;

/* The sum of m v^2 that is heat, and the number of atoms that it is over. */
typedef struct {
    MdSum mvv, atoms;
} MdHeat;

#ifdef PORT_TARGET
/* Gives 1 for each component of a block's velocities that is heat, and 0 for the others. Returns
 * the same for each atom. */
PORT_KERNEL_INLINE PortVd md_thermal_mask(const MdThermal *thermal, MdPositionsLean x,
                                          MdBlock block, PortVd mask[3]) {
    const PortVd selected = md_block_selected(&thermal->selector, x, block);
    MD_EACH_AXIS (d) mask[d] = thermal->axes[d] ? selected : port_vd_splat(0);
    return selected;
}
#endif

/* One without a bias, whose atoms are still to be counted. */
MdThermometer md_thermometer_of(MdGroup group);

/* Counts N. Every run starts with this. */
void md_thermometer_count(MdThermometer *thermometer, MdSystem *system);

bool md_thermometer_has_bias(const MdThermometer *thermometer);

/* Whether it takes all the motion of all atoms, so that the sums of thermo.h serve it. */
static inline bool md_thermometer_is_plain(const MdThermometer *thermometer) {
    return thermometer->subset.group == MD_ALL && !md_thermometer_has_bias(thermometer);
}

MdFreedom md_thermometer_freedom(const MdThermometer *thermometer, const MdSystem *system);

/* The heat of the atoms of `group`, for a fix to act on. In two dimensions, none is along z. */
MdThermal md_thermometer_thermal(const MdThermometer *thermometer, const MdSystem *system,
                                 MdGroup group);

/* Leaves the total of all ranks in device memory. It waits for the device only if the job's channel
 * must. The count is left out unless md_freedom_of needs it. */
void md_thermometer_sum(const MdThermometer *thermometer, MdSystem *system, MdHeat *heat);

typedef struct {
    double kinetic_energy, freedom, temperature;
} MdReading;

MdReading md_thermometer_read(const MdThermometer *thermometer, MdSystem *system);

/* The sums of m v_a v_b as energies: xx, yy, zz, xy, xz and yz. */
void md_thermometer_tensor(const MdThermometer *thermometer, MdSystem *system, double tensor[6]);

/* Takes the kinetic part of the pressure in `thermo`, and of its tensor, from the thermometer. */
void md_thermometer_correct_pressure(const MdThermometer *thermometer, MdSystem *system,
                                     MdThermo *thermo);

#endif
