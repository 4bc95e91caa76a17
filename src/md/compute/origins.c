#include "md/compute/origins.h"

#include "base/memory.h"
#include "md/domain/atom_views.h"
#include "portability/kernel.h"

#include <stdlib.h>

typedef struct {
    MdAtomViews atoms;
    MdColumns origin;
    bool of_velocities;
} MdOriginsArgs;

PORT_DECLARE_FOR(md_origins_store, MdOriginsArgs);

#ifdef PORT_TARGET

PORT_FOR(md_origins_store, i, a) {
    double x[3];
    md_atom_unwrapped(&a->atoms, i, x);
    for (int k = 0; k < 3; k++)
        PORT_AT(a->origin, i, k) = a->of_velocities ? (double)PORT_AT(a->atoms.v, i, k) : x[k];
}

#else

static Status mark(MdSystem *system, const char *kind, const char *id, const char *style,
                   bool of_velocities, MdProperty **origins) {
    char *name = base_format("%s %s (%s)", kind, id, style);
    *origins = md_atoms_claim_property(&system->atoms, name, 3);
    const bool is_new = !*origins;
    Status status =
        is_new ? md_atoms_add_property(&system->atoms, system->exec, name, 3, origins) : STATUS_OK;
    free(name);
    if (status || !is_new) return status;
    const MdOriginsArgs args = {md_atom_views(system), (*origins)->values, of_velocities};
    md_origins_store(system->exec, system->atoms.count, &args);
    return STATUS_OK;
}

Status md_origins_mark(MdSystem *system, const char *kind, const char *id, const char *style,
                       MdProperty **origins) {
    return mark(system, kind, id, style, false, origins);
}

Status md_origins_mark_velocities(MdSystem *system, const char *kind, const char *id,
                                  const char *style, MdProperty **origins) {
    return mark(system, kind, id, style, true, origins);
}

Status md_origins_check(const MdSystem *system, const MdProperty *origins) {
    if (system->atoms.total <= origins->atoms) return STATUS_OK;
    return BAD_INPUT("atoms were created after %s, and have no origins", origins->name);
}

#endif
