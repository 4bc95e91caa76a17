/* One time step of velocity Verlet (Swope et al., J. Chem. Phys. 76, 637):
 *
 *     v += dt / 2 * f / m;    x += dt * v;    f = F(x);    v += dt / 2 * f / m
 *
 * The kicks and the drift belong to a fix, such as md/fix/nve.c, so that a thermostat or a barostat
 * can do them its own way. */
#include "md/step/step.h"

Status md_verlet_step(MdSimulation *simulation, MdTally tally, bool rebuild) {
    MdSystem *system = simulation->system;
    MdFix *fixes = simulation->fixes;
    md_system_next_step(system);

    /* The first half kick, and the drift. */
    TRY(md_fixes_initial_integrate(fixes, system));

    /* Send the new positions to the ghosts, or rebuild the neighbor lists if they are too old. */
    TRY(md_neighbor_update(simulation->neighbor, rebuild));

    /* The pair forces, and then whatever the fixes add to them. */
    md_force_compute(simulation->pair, simulation->neighbor,
                     md_fixes_request(fixes, system, tally));
    TRY(md_fixes_post_force(fixes, system));

    /* The second half kick. */
    md_fixes_final_integrate(fixes, system);
    return md_fixes_end_of_step(fixes, system, MD_ALL_FIXES);
}
