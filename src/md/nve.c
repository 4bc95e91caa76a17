#include "md/nve.h"

#include "base/memory.h"
#include "md/nve_kernels.h"
#include "md/system.h"

#include <stdlib.h>

static void launch(MdSystem *system, void (*kernel)(PortExec *, int64_t, const MdNveArgs *)) {
    const MdAtoms *atoms = &system->atoms;
    const MdNveArgs args = {atoms->x.lean, atoms->v.lean, atoms->f.lean, system->half_kick.lean,
                            system->timestep};
    kernel(system->exec, atoms->count, &args);
}

void md_nve_kick_drift(MdSystem *system) {
    launch(system, md_nve_kick_drift_atoms);
}

void md_nve_kick(MdSystem *system) {
    launch(system, md_nve_kick_atoms);
}

static void initial_integrate(MdFix *fix, MdSystem *system) {
    (void)fix;
    system->options.engine->kick_drift(system);
}

static void final_integrate(MdFix *fix, MdSystem *system) {
    (void)fix;
    system->options.engine->kick(system);
}

/* The timing tables' engines keep the textbook's two halves. */
static void join_steps(MdFix *fix, MdSystem *system) {
    if (system->options.engine->fuses) {
        launch(system, md_nve_kick_kick_drift_atoms);
        return;
    }
    final_integrate(fix, system);
    initial_integrate(fix, system);
}

static void destroy(MdFix *fix, MdSystem *system) {
    (void)system;
    free(fix);
}

const MdFixStyle md_fix_nve_style = {.name = "nve",
                                     .integrates = true,
                                     .initial_integrate = initial_integrate,
                                     .final_integrate = final_integrate,
                                     .join_steps = join_steps,
                                     .destroy = destroy};

MdFix *md_fix_nve_create(void) {
    MdFix *fix = BASE_NEW(MdFix, 1);
    fix->style = &md_fix_nve_style;
    return fix;
}
