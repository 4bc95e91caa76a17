/* What fix nvt, npt and nph share: their keywords, and the Nose-Hoover chain on the atoms. */
#ifndef MD_FIX_THERMOSTAT_H
#define MD_FIX_THERMOSTAT_H

#include "md/fix/chain.h"
#include "md/fix/motion.h"
#include "md/fix/pressure_axes.h"

typedef struct {
    MdRamp temperature;
    MdChainSettings chain;
} MdThermostatSettings;

typedef struct {
    MdPressureKeywords keywords;
    MdChainSettings chain; /* its period is the shortest of the axes', and its length may be 0 */
    bool mtk;              /* false leaves out the two terms in 1 / N */
    double fixed_point[3]; /* of the dilation; NaN for the centre of the box */
    MdGroup dilated;
    int64_t reset_every; /* the steps after which the reference box is taken anew, or 0 */
    double temperature;  /* for the masses of fix nph, or 0 */
} MdBarostatSettings;

/* The arguments of the three fixes. As in LAMMPS, each accepts the options of the others. */
typedef struct {
    MdFix fix;
    MdThermostatSettings thermostat;
    MdBarostatSettings barostat;
    bool for_tilts; /* takes the settings that only a tilted box would heed */
} MdNoseHoover;

extern const MdArgument md_nvt_arguments[], md_nph_arguments[];
extern const char md_nose_hoover_unsupported[];
/* The check of the arguments of a fix that has a thermostat. */
MUST_USE Status md_nose_hoover_check(void *self);

typedef struct {
    MdChain chain;
    double kinetic_energy; /* measured once a step, and then scaled whenever the velocities are */
} MdThermostat;

/* The degrees of freedom with which the last step opened and closed. They differ only if the
 * thermometer counts its atoms at each measurement. */
typedef struct {
    double opening, closing;
} MdStepFreedom;

/* Starts a run. Fails if there is a chain, and its thermometer can have no degrees of freedom.
 * Collective. */
MUST_USE Status md_thermostat_setup(const MdNoseHoover *settings, MdSystem *system,
                                    MdThermostat *thermostat, MdStepFreedom *freedom);

/* Unless something has changed the velocities, a kinetic energy that a fix has kept differs from
 * the measured one by rounding only. Keeping it lets a run go on, or resume from a restart, with
 * the very same bits. */
static inline void md_thermostat_update_energy(double *kept, double measured) {
    if (!(fabs(measured - *kept) <= 1e-12 * measured)) *kept = measured;
}

/* The bath of the step that ends at `step`. */
MdBath md_thermostat_bath(const MdThermostatSettings *settings, MdStepFreedom freedom,
                          const MdSystem *system, int64_t step);

/* As in LAMMPS, a step closes with the new degrees of freedom in the masses, but with the old ones
 * in the target. */
PORT_INLINE MdBath md_bath_with_freedom(MdBath bath, MdStepFreedom freedom) {
    bath.freedom = freedom.closing;
    bath.earlier_freedom = freedom.opening;
    bath.load = freedom.closing > 0 ? freedom.opening / freedom.closing : 0;
    return bath;
}

/* Returns the factor that the velocities take. */
PORT_INLINE double md_thermostat_half_step(MdThermostat *thermostat,
                                           const MdChainSettings *settings, const MdBath *bath) {
    const double scale =
        md_chain_half_step(&thermostat->chain, settings, bath, thermostat->kinetic_energy);
    thermostat->kinetic_energy *= scale * scale;
    return scale;
}

#endif
