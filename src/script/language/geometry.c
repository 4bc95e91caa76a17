#include "script/language/geometry.h"

#include "base/memory.h"
#include "driver/log.h"

#include <stdlib.h>
#include <string.h>

typedef struct ScriptNamedRegion {
    char *name;
    MdRegion region;
    struct ScriptNamedRegion *next;
} ScriptNamedRegion;

ScriptGeometry *script_geometry_create(void) {
    ScriptGeometry *geometry = BASE_NEW(ScriptGeometry, 1);
    geometry->lattice = md_lattice_create(MD_LATTICE_NONE);
    base_status_destroy(md_lattice_finish(&geometry->lattice, 1, false));
    return geometry;
}

static void unlink_region(ScriptNamedRegion **link) {
    ScriptNamedRegion *named = *link;
    *link = named->next;
    free(named->name);
    free(named);
}

void script_geometry_destroy(ScriptGeometry *geometry) {
    while (geometry && geometry->regions) unlink_region(&geometry->regions);
    free(geometry);
}

/* The link that leads to the region, or the empty one that ends the list. */
static ScriptNamedRegion **find_link(ScriptGeometry *geometry, const char *name) {
    ScriptNamedRegion **link = &geometry->regions;
    while (*link && strcmp((*link)->name, name) != 0) link = &(*link)->next;
    return link;
}

static Status no_such_region(const char *name) {
    return base_fail(STATUS_BAD_INPUT, "there is no region '%s'", name);
}

Status script_geometry_add_region(ScriptGeometry *geometry, const char *name, MdRegion region) {
    ScriptNamedRegion **link = find_link(geometry, name);
    if (*link)
        return base_fail(STATUS_BAD_INPUT, "region '%s' exists; first use 'region %s delete'", name,
                         name);
    *link = BASE_NEW(ScriptNamedRegion, 1);
    **link = (ScriptNamedRegion){.name = base_format("%s", name), .region = region};
    return STATUS_OK;
}

Status script_geometry_remove_region(ScriptGeometry *geometry, const char *name) {
    ScriptNamedRegion **link = find_link(geometry, name);
    if (!*link) return no_such_region(name);
    unlink_region(link);
    return STATUS_OK;
}

Status script_geometry_find_region(ScriptGeometry *geometry, const char *name, MdRegion *region) {
    *region = (MdRegion){.shape = MD_REGION_EVERYWHERE};
    if (!name) return STATUS_OK;
    const ScriptNamedRegion *named = *find_link(geometry, name);
    if (!named) return no_such_region(name);
    *region = named->region;
    return STATUS_OK;
}

Status script_geometry_take_units(const ScriptGeometry *geometry, ScriptWords *words,
                                  double unit[3]) {
    static const char *const names[] = {"box", "lattice", NULL};
    int in_lattice_units = 0;
    TRY(script_words_choice(words, "the unit", names, &in_lattice_units));
    for (int k = 0; k < 3; k++) unit[k] = in_lattice_units ? geometry->lattice.spacing[k] : 1;
    return STATUS_OK;
}

Status script_geometry_require_box(const DriverSession *session) {
    if (session->system->type_count > 0) return STATUS_OK;
    return base_fail(STATUS_BAD_INPUT,
                     "there is no box yet; first use create_box, read_data or read_restart");
}

Status script_geometry_require_no_box(const DriverSession *session) {
    if (session->system->type_count == 0) return STATUS_OK;
    return base_fail(STATUS_BAD_INPUT, "there is a box already; 'clear' starts afresh");
}

Status script_geometry_take_type(const DriverSession *session, ScriptWords *words, int *type) {
    TRY(script_geometry_require_box(session));
    TRY(script_words_int(words, "the atom type", 1, MD_MAX_TYPES, type));
    if (*type > session->system->type_count)
        return base_fail(STATUS_BAD_INPUT, "there is no atom type %d: the box has %d", *type,
                         session->system->type_count);
    --*type;
    return STATUS_OK;
}

void script_geometry_log_box(const DriverSession *session) {
    const MdDomain *domain = &session->system->domain;
    const double *lo = domain->box.lo, *hi = domain->box.hi;
    driver_log_printf(session->log,
                      "Created orthogonal box = (%.8g %.8g %.8g) to (%.8g %.8g %.8g)\n", lo[0],
                      lo[1], lo[2], hi[0], hi[1], hi[2]);
    driver_log_printf(session->log, "  %d by %d by %d MPI processor grid\n", domain->grid[0],
                      domain->grid[1], domain->grid[2]);
}
