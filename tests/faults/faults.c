/* Linked into minimd-faulty, where the linker's --wrap sends two calls through here. MINIMD_FAULT
 * names a small fault for --verify to find. The kernels are the very ones that minimd holds. */
#include "base/memory.h"
#include "md/step/run.h"

#include <stdlib.h>
#include <string.h>

// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names.
__typeof__(md_run_setup) __real_md_run_setup, __wrap_md_run_setup;
__typeof__(md_run_advance) __real_md_run_advance, __wrap_md_run_advance;

/* Only the last rank is faulty, so that its fault must reach the first one's table. */
static bool is_faulty(const MdSystem *system, const char *fault) {
    const char *chosen = getenv("MINIMD_FAULT");
    return chosen && strcmp(chosen, fault) == 0 &&
           comm_rank(system->comm) == comm_size(system->comm) - 1;
}

static void flip_lowest_velocity_bit(MdSystem *system) {
    unsigned char byte;
    port_copy_bytes(system->exec, &byte, system->atoms.v.data, 1);
    byte ^= 1;
    port_copy_bytes(system->exec, system->atoms.v.data, &byte, 1);
}

static double distance_squared(const MdAtom *a, const MdAtom *b) {
    double sum = 0;
    for (int k = 0; k < 3; k++) sum += (a->x[k] - b->x[k]) * (a->x[k] - b->x[k]);
    return sum;
}

/* Takes the Lennard-Jones force of the first atom's farthest partner, and so its weakest, off the
 * two of them. */
static void drop_weakest_pair(MdSystem *system) {
    const int count = system->atoms.count;
    const double cutoff = system->cutoff;
    MdAtom *atoms = BASE_NEW(MdAtom, count);
    md_atoms_read(&system->atoms, system->exec, 0, count, atoms);
    int partner = 0;
    double farthest = 0;
    for (int j = 1; j < count; j++) {
        const double r2 = distance_squared(&atoms[0], &atoms[j]);
        if (r2 >= cutoff * cutoff || r2 <= farthest) continue;
        farthest = r2;
        partner = j;
    }

    MdForces forces = {.any = port_view_mirror(system->exec, system->atoms.f.any)};
    port_view_deep_copy(system->exec, forces.any, system->atoms.f.any);
    for (int k = 0; k < 3; k++) {
        const double force = (48 * pow(farthest, -7) - 24 * pow(farthest, -4)) *
                             (atoms[0].x[k] - atoms[partner].x[k]);
        PORT_AT(forces, 0, k) -= (MdForce)force;
        PORT_AT(forces, partner, k) += (MdForce)force;
    }
    port_view_deep_copy(system->exec, system->atoms.f.any, forces.any);
    PORT_DESTROY(&forces);
    free(atoms);
}

Status __wrap_md_run_setup(MdSimulation *simulation, int64_t steps, MdTally tally) {
    MdSystem *system = simulation->system;
    /* A slightly thin skin loses a few listed pairs, and changes no force. */
    const double skin = simulation->neighbor->skin;
    if (is_faulty(system, "list")) simulation->neighbor->skin -= 1e-4;
    TRY(__real_md_run_setup(simulation, steps, tally));
    simulation->neighbor->skin = skin;
    if (is_faulty(system, "force")) drop_weakest_pair(system);
    return STATUS_OK;
}

Status __wrap_md_run_advance(MdSimulation *simulation, int64_t steps, MdTally tally, bool rebuild) {
    MdSystem *system = simulation->system;
    TRY(__real_md_run_advance(simulation, steps, tally, rebuild));
    if (is_faulty(system, "bit") && system->step == system->run_last)
        flip_lowest_velocity_bit(system);
    return STATUS_OK;
}
// NOLINTEND(bugprone-reserved-identifier)
