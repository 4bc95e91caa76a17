/* Gives the atoms of a group velocities, as LAMMPS's `velocity` command does, in the script's
 * units.
 *
 * Each component is a random number divided by sqrt(m). The velocity of the centre of mass and the
 * rigid rotation omega x r, where I omega = L, may then be subtracted. Last, all velocities are
 * scaled so that a thermometer shows the wanted temperature. In two dimensions, none is along z.
 *
 * All functions are collective, and if one fails it fails on every rank. */
#ifndef MD_SETUP_VELOCITY_H
#define MD_SETUP_VELOCITY_H

#include "md/compute/thermometer.h"
#include "md/setup/gradient.h"

typedef struct {
    MdGroup group;
    MdThermometer thermometer; /* usually the plain one of that group, with its atoms counted */
    bool spares_bias;          /* the thermometer's bias stays as it was */
    double temperature;
    uint32_t seed;
    bool gaussian;    /* else uniform */
    bool by_position; /* a stream for each position, else one stream in the order of the ids */
    bool zero_momentum, zero_rotation;
    bool add; /* to the velocities that the atoms have */
} MdVelocityRecipe;

/* Random velocities at exactly the temperature. */
MUST_USE Status md_velocity_create(MdSystem *system, const MdVelocityRecipe *recipe);

/* Sets, or adds to, the chosen components of every velocity. */
void md_velocity_set(MdSystem *system, MdGroup group, const double velocity[3],
                     const bool chosen[3], bool add);
void md_velocity_stop_along_z(MdSystem *system, MdGroup group);
void md_velocity_ramp(MdSystem *system, MdGroup group, MdGradient gradient, bool add);

/* The functions below read system->type_mass: outside a run, call md_system_upload_masses first. */

/* Scales the group by the factor that the thermometer needs. Fails if that shows 0. */
MUST_USE Status md_velocity_scale_to(MdSystem *system, const MdVelocityRecipe *recipe);
void md_velocity_multiply(MdSystem *system, MdGroup group, double factor);

/* Stops the centre of mass along the chosen axes, or along all three if `axes` is NULL. */
void md_velocity_zero_momentum(MdSystem *system, MdGroup group, const bool axes[3]);

/* Removes the angular momentum of the unwrapped atoms about their centre of mass. */
void md_velocity_zero_rotation(MdSystem *system, MdGroup group);

#endif
