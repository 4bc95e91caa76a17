#include "md/compute/origins.h"

#include "base/memory.h"
#include "md/domain/atom_views.h"
#include "portability/kernel.h"

#include <stdlib.h>

typedef struct {
    MdAtomViews atoms;
    MdColumns origin;
    bool of_velocities;
    int64_t after_id; /* only later atoms are marked */
} MdOriginsArgs;

PORT_DECLARE_FOR(md_origins_store, MdOriginsArgs);

#ifdef PORT_TARGET

PORT_FOR(md_origins_store, i, a) {
    if (PORT_AT(a->atoms.id, i) <= a->after_id) return;
    double x[3];
    md_atom_unwrapped(&a->atoms, i, x);
    for (int k = 0; k < 3; k++)
        PORT_AT(a->origin, i, k) = a->of_velocities ? (double)PORT_AT(a->atoms.v, i, k) : x[k];
}

#else

static void store(MdSystem *system, MdProperty *origins, int64_t after_id) {
    const MdOriginsArgs args = {md_atom_views(system), origins->values,
                                origins->gives == MD_GIVES_VELOCITY, after_id};
    md_origins_store(system->exec, system->atoms.count, &args);
    origins->atoms = system->atoms.total;
}

static Status mark(MdSystem *system, const char *kind, const char *id, const char *style,
                   bool of_velocities, MdProperty **origins) {
    char *name = base_format("%s %s (%s)", kind, id, style);
    *origins = md_atoms_claim_property(&system->atoms, name, 3);
    const bool is_new = !*origins;
    Status status =
        is_new ? md_atoms_add_property(&system->atoms, system->exec, name, 3, origins) : STATUS_OK;
    free(name);
    TRY(status);
    (*origins)->gives = of_velocities ? MD_GIVES_VELOCITY : MD_GIVES_POSITION;
    if (is_new) store(system, *origins, 0);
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

void md_origins_extend(MdSystem *system, int64_t old_total, int64_t old_highest_id) {
    for (MdProperty *origins = system->atoms.properties; origins; origins = origins->next)
        if (origins->gives && origins->atoms == old_total) store(system, origins, old_highest_id);
}

Status md_origins_check(const MdSystem *system, const MdProperty *origins) {
    if (system->atoms.total <= origins->atoms) return STATUS_OK;
    return BAD_INPUT("atoms were created after %s, and have no origins", origins->name);
}

#endif
