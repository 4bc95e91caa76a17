/* Energy minimisation, by conjugate gradients or by FIRE. Of the fixes,
 * only those act that say so. The functions that take a minimiser are collective. */
#ifndef MD_MINIMIZE_MINIMIZE_H
#define MD_MINIMIZE_MINIMIZE_H

#include "md/minimize/method.h"
#include "md/minimize/strain.h"

PORT_VIEW(MdMinimizerStateView, MdMinimizerState, 1, PORT_LAYOUT_RIGHT, 0);

/* Read these freely. */
typedef struct {
    MdSimulation *simulation;
    const MdMethod *method;
    MdProperty *direction, *start_force; /* h, and g or NULL */
    MdStrain strain;
    MdDescent first, descent;
    MdMinimizerStateView state; /* in device memory */
} MdMinimizer;

/* Those of LAMMPS. */
MdMinimizeSettings md_minimize_defaults(void);

/* After md_run_setup_forces. It sets up the fixes. Destroy the minimiser even if this fails. */
MUST_USE Status md_minimizer_create(MdMinimizer *minimizer, MdSimulation *simulation,
                                    const MdMinimizeSettings *settings);
void md_minimizer_destroy(MdMinimizer *minimizer);

/* Takes one or more iterations, each of which counts as a time step, and leaves the forces tallied.
 * It goes no further than step `last`, and returns after about 0.2 s at the latest, once an
 * iteration ends. How a minimisation is cut into calls changes no bit of its result. */
MUST_USE Status md_minimizer_advance(MdMinimizer *minimizer, int64_t last);

/* The criterion, as LAMMPS words it. */
const char *md_stop_name(MdStop stop);

#endif
