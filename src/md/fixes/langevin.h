/* The Langevin thermostat (Schneider and Stoll, Phys. Rev. B 17, 1302) adds a friction and a random
 * force R to the force on each atom:
 *
 *     f += -m v / tau + R,    <R^2> = 2 m kT / (tau dt) for each component
 *
 * tau is the damping time, in time units. R is uniform (Duenweg and Paul, Int. J. Mod. Phys. C 2,
 * 817), and a function of the seed, the atom's id and the number of steps ever taken. So it is the
 * same on any ranks and hardware, and does not repeat when the steps are renumbered. */
#ifndef MD_FIXES_LANGEVIN_H
#define MD_FIXES_LANGEVIN_H

#include "md/fixes/motion.h"
#include "portability/kernel.h"

typedef struct {
    MdRamp temperature;
    double period[MD_MAX_TYPES]; /* tau */
    uint64_t seed;
    bool zero; /* make the random forces add up to nothing */
} MdLangevinSettings;

MdFix *md_fix_langevin_create(const MdLangevinSettings *settings);

typedef struct {
    double friction; /* m / tau, as a force for each unit of velocity */
    double width;    /* of the range of R, at a temperature of 1 */
} MdLangevinType;

/* The sum of R over the atoms. */
typedef struct {
    MdSum axis[3];
} MdLangevinTotal;

PORT_VIEW(MdLangevinTypes, MdLangevinType, 1, PORT_LAYOUT_RIGHT, 0);
PORT_VIEW(MdLangevinTotalView, MdLangevinTotal, 1, PORT_LAYOUT_RIGHT, 0);

typedef struct {
    MdMotion motion;
    PortLongs id;
    MdLangevinTypes types;
    const MdLangevinTotal *total; /* to be taken off the atoms in equal shares, or NULL */
    double share;
    uint64_t seed;
    int64_t steps_taken;
    double root_temperature;
} MdLangevinArgs;

PORT_DECLARE_REDUCE(md_langevin_sum_noise, MdLangevinArgs, MdLangevinTotal);
PORT_DECLARE_FOR(md_langevin_add_force, MdLangevinArgs);
/* Stores no force, but makes velocity Verlet's two half kicks with it, and the drift. */
PORT_DECLARE_FOR(md_langevin_integrate, MdLangevinArgs);

#endif
