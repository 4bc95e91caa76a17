/* region, and the list of named regions. */
#include "script/commands/commands.h"

#include <math.h>
#include <string.h>

/* Takes the six bounds of a block. INF gives an infinity, and EDGE gives NaN. */
static void take_bounds(ScriptWords *words, MdBox *block) {
    static const char *const names[] = {"xlo", "xhi", "ylo", "yhi", "zlo", "zhi"};
    for (int k = 0; k < 6; k++) {
        double *bound = k % 2 ? &block->hi[k / 2] : &block->lo[k / 2];
        if (script_words_accept(words, "INF"))
            *bound = k % 2 ? HUGE_VAL : -HUGE_VAL;
        else
            *bound = script_words_accept(words, "EDGE") ? (double)NAN
                                                        : script_take_double(words, names[k]);
    }
}

static void take_options(DriverSession *session, ScriptWords *words, MdRegion *region,
                         double unit[3]) {
    enum { SIDE, UNITS };
    memcpy(unit, session->lattice.spacing, sizeof(double[3]));
    while (script_words_left(words)) {
        const int keyword =
            script_take_keyword(words, "the keyword", "side units", "move rotate open");
        if (keyword == SIDE)
            region->outside = script_take_keyword(words, "the side", "in out", NULL);
        if (keyword == UNITS) script_take_units(words, session, unit);
    }
}

static Status place_block(DriverSession *session, const double unit[3], MdBox *block) {
    const MdBox *box = &session->system->domain.box;
    for (int k = 0; k < 3; k++) {
        if (!isfinite(block->lo[k]) || !isfinite(block->hi[k]))
            TRY(base_status_prefix(script_require_box(session), "INF or EDGE: "));
        block->lo[k] = isnan(block->lo[k]) ? box->lo[k] : unit[k] * block->lo[k];
        block->hi[k] = isnan(block->hi[k]) ? box->hi[k] : unit[k] * block->hi[k];
        if (block->lo[k] > block->hi[k])
            return BAD_INPUT("%clo lies above %chi", "xyz"[k], "xyz"[k]);
    }
    return STATUS_OK;
}

static void place_sphere(const double unit[3], MdRegion *sphere) {
    sphere->radius *= unit[0];
    for (int k = 0; k < 3; k++) {
        sphere->center[k] *= unit[k];
        sphere->bounds.lo[k] = sphere->center[k] - sphere->radius;
        sphere->bounds.hi[k] = sphere->center[k] + sphere->radius;
    }
}

/* The link that points to the region, or the empty one that ends the list. */
static DriverRegion **find_link(DriverSession *session, const char *name) {
    DriverRegion **link = &session->regions;
    while (*link && strcmp((*link)->name, name) != 0) link = &(*link)->next;
    return link;
}

Status script_find_region(DriverSession *session, const char *name, MdRegion *region) {
    const DriverRegion *named = name ? *find_link(session, name) : NULL;
    *region = named ? named->region : (MdRegion){.shape = MD_REGION_EVERYWHERE};
    return named || !name ? STATUS_OK : BAD_INPUT("there is no region '%s'", name);
}

Status script_command_region(DriverSession *session, ScriptWords *words) {
    enum { BLOCK, SPHERE, DELETE };
    const char *name = script_take_text(words, "the region's name");
    const int style = script_take_keyword(words, "the region style", "block sphere delete",
                                          "cone cylinder ellipsoid plane prism union intersect");
    if (style == DELETE) {
        TRY(script_words_end(words));
        TRY(script_find_region(session, name, &(MdRegion){0}));
        driver_region_remove(find_link(session, name));
        return STATUS_OK;
    }
    MdRegion region = {.shape = style == BLOCK ? MD_REGION_BLOCK : MD_REGION_SPHERE};
    double unit[3];
    if (style == BLOCK) {
        take_bounds(words, &region.bounds);
    } else {
        script_take_vector(words, "the centre", region.center);
        region.radius = script_take_not_negative(words, "the radius");
    }
    take_options(session, words, &region, unit);
    TRY(script_words_end(words));

    if (style == BLOCK)
        TRY(place_block(session, unit, &region.bounds));
    else
        place_sphere(unit, &region);
    DriverRegion **link = find_link(session, name);
    if (*link) return BAD_INPUT("region '%s' exists; first use 'region %s delete'", name, name);
    *link = BASE_NEW(DriverRegion, 1);
    **link = (DriverRegion){.name = base_format("%s", name), .region = region};
    return STATUS_OK;
}
