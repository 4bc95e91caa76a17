/* A Nose-Hoover chain (Martyna, Klein and Tuckerman, J. Chem. Phys. 97, 2635). Its first link
 * drags on n degrees of freedom of kinetic energy K, and each further link on the one before:
 *
 *     Q_0 u_0' = 2 K - n kT - Q_0 u_0 u_1,             Q_0 = n kT tau^2
 *     Q_j u_j' = Q_j-1 u_j-1^2 - kT - Q_j u_j u_j+1,   Q_j = kT tau^2
 *
 * The half step is that of Tuckerman et al. (J. Phys. A 39, 5629). It runs on host and device. */
#ifndef MD_FIX_CHAIN_H
#define MD_FIX_CHAIN_H

#include "md/math/elementary.h"

#include <stdbool.h>

enum { MD_MAX_CHAIN = 16 };

typedef struct {
    int length;
    int loops;     /* into how many parts a half step is cut */
    double period; /* tau */
    double drag;   /* damps the links, and so spoils the ensemble */
} MdChainSettings;

typedef struct {
    double position[MD_MAX_CHAIN], velocity[MD_MAX_CHAIN];
} MdChain;

/* What a chain works against during one half step. */
typedef struct {
    double freedom;        /* n */
    double thermal_energy; /* the kT in the masses */
    double target;         /* the kT aimed at, as a multiple of that */
    double load;           /* the first link aims at 2 K = load n kT; this is usually 1 */
    /* The same in the half step before. */
    double earlier_freedom, earlier_target;
    /* These follow from the settings and the time step, and spare a GPU the slow divisions. */
    double span;    /* the time of one loop */
    double kick;    /* the velocity that a unit force gives a link in half of that */
    double damping; /* the factor that `drag` applies to a velocity once in each loop */
} MdBath;

/* A bath that aims at the kT in the masses. */
static inline MdBath md_chain_bath(const MdChainSettings *settings, double freedom,
                                   double thermal_energy, double timestep) {
    const double span = timestep / (2 * settings->loops), period = settings->period;
    const double kick = span / (2 * period * period);
    const double damping = 1 - timestep * settings->drag / (period * settings->loops);
    const MdBath bath = {freedom, thermal_energy, 1, 1, freedom, 1, span, kick, damping};
    return bath;
}

/* tau^2 u_j', without the friction from the next link. `heat` is 2 K / (n kT). */
PORT_INLINE double md_chain_force(const MdChain *chain, int link, double period, const MdBath *bath,
                                  double heat, bool is_earlier) {
    if (link == 0) return heat - bath->load * bath->target;
    const double speed = chain->velocity[link - 1] * period;
    const double freedom = is_earlier ? bath->earlier_freedom : bath->freedom;
    return (link == 1 ? freedom : 1) * speed * speed -
           (is_earlier ? bath->earlier_target : bath->target);
}

PORT_INLINE double md_chain_advance(MdChain *chain, const MdChainSettings *settings, int links,
                                    const MdBath *bath, double kinetic_energy) {
    const double span = bath->span, kick = bath->kick, damping = bath->damping,
                 period = settings->period;
    double *velocity = chain->velocity, friction[MD_MAX_CHAIN];
    double heat = 2 * kinetic_energy / (bath->freedom * bath->thermal_energy), scale = 1;
    if (bath->freedom == 0) heat = 0;

    for (int loop = 0; loop < settings->loops && links > 0; loop++) {
        for (int j = links - 1; j >= 0; j--) {
            /* The outer links start from the forces that the last half step ended with. */
            const double force = md_chain_force(chain, j, period, bath, heat, loop == 0);
            friction[j] = j + 1 < links ? md_exp(-span / 4 * velocity[j + 1]) : 1;
            velocity[j] = (velocity[j] * friction[j] + kick * force) * damping * friction[j];
        }
        const double factor = md_exp(-span * velocity[0]);
        scale *= factor;
        heat *= factor * factor;
        for (int j = 0; j < links; j++) {
            const double force = md_chain_force(chain, j, period, bath, heat, false);
            chain->position[j] += span * velocity[j];
            velocity[j] = (velocity[j] * friction[j] + kick * force) * friction[j];
        }
    }
    return scale;
}

/* Advances the chain by half a step, and returns the factor that the velocities take. A whole GPU
 * waits for one lane to do this, so the usual length is a constant that lets the compiler unroll
 * the links. */
PORT_INLINE double md_chain_half_step(MdChain *chain, const MdChainSettings *settings,
                                      const MdBath *bath, double kinetic_energy) {
    if (settings->length == 3) return md_chain_advance(chain, settings, 3, bath, kinetic_energy);
    return md_chain_advance(chain, settings, settings->length, bath, kinetic_energy);
}

/* The two parts of a link's energy, in units of the kT in the masses. */
PORT_INLINE double md_link_potential(const MdChain *chain, const MdBath *bath, int link) {
    return (link == 0 ? bath->freedom * bath->load : 1) * bath->target * chain->position[link];
}

PORT_INLINE double md_link_kinetic(const MdChain *chain, const MdChainSettings *settings,
                                   const MdBath *bath, int link) {
    const double speed = chain->velocity[link] * settings->period;
    return (link == 0 ? bath->freedom : 1) * speed * speed / 2;
}

/* The energy that the chain has taken from the system. */
PORT_INLINE double md_chain_energy(const MdChain *chain, const MdChainSettings *settings,
                                   const MdBath *bath) {
    double energy = 0;
    for (int j = 0; j < settings->length; j++)
        energy += md_link_potential(chain, bath, j) + md_link_kinetic(chain, settings, bath, j);
    return energy * bath->thermal_energy;
}

/* Lists the links' positions and then their velocities in `state`, and their potential and then
 * their kinetic energies in `energies`. */
PORT_INLINE void md_chain_report(const MdChain *chain, const MdChainSettings *settings,
                                 const MdBath *bath, double *state, double *energies) {
    for (int j = 0, links = settings->length; j < links; j++) {
        state[j] = chain->position[j];
        state[links + j] = chain->velocity[j];
        energies[j] = bath->thermal_energy * md_link_potential(chain, bath, j);
        energies[links + j] = bath->thermal_energy * md_link_kinetic(chain, settings, bath, j);
    }
}

#endif
