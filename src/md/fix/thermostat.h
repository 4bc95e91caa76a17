/* What fix nvt and fix npt share: their keywords, and the Nose-Hoover chain on the atoms. */
#ifndef MD_FIX_THERMOSTAT_H
#define MD_FIX_THERMOSTAT_H

#include "md/fix/chain.h"
#include "md/fix/motion.h"

typedef struct {
    MdRamp temperature;
    MdChainSettings chain;
} MdThermostatSettings;

typedef struct {
    MdRamp pressure;
    MdChainSettings chain; /* its period is the barostat's too, and its length may be 0 */
    bool mtk;              /* false leaves out the two terms in 1 / N */
    double fixed_point[3]; /* of the dilation; NaN for the centre of the box */
} MdBarostatSettings;

/* The arguments of both fixes. As in LAMMPS, fix nvt accepts the barostat's keywords, apart
 * from `iso`. */
typedef struct {
    MdFix fix;
    MdThermostatSettings thermostat;
    MdBarostatSettings barostat;
} MdNoseHoover;

extern const MdArgument md_nvt_arguments[], md_npt_arguments[];
extern const char md_nose_hoover_unsupported[];

typedef struct {
    MdChain chain;
    double kinetic_energy; /* measured once a step, and then scaled whenever the velocities are */
} MdThermostat;

/* Starts a run. Fails if the atoms have no degrees of freedom. Collective. */
MUST_USE Status md_thermostat_setup(MdThermostat *thermostat, MdSystem *system);

/* The bath of both halves of the step that ends at `step`. */
MdBath md_thermostat_bath(const MdThermostatSettings *settings, const MdSystem *system,
                          int64_t step);

double md_thermostat_energy(const MdThermostat *thermostat, const MdThermostatSettings *settings,
                            const MdSystem *system);

/* Returns the factor that the velocities take. */
PORT_INLINE double md_thermostat_half_step(MdThermostat *thermostat,
                                           const MdChainSettings *settings, const MdBath *bath) {
    const double scale =
        md_chain_half_step(&thermostat->chain, settings, bath, thermostat->kinetic_energy);
    thermostat->kinetic_energy *= scale * scale;
    return scale;
}

#endif
