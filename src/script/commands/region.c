#include "script/commands/commands.h"

#include <math.h>
#include <string.h>

/* A face of a block as it was typed. */
typedef struct {
    bool infinite, at_edge;
    double value;
} Face;

static Status take_faces(ScriptWords *words, Face faces[6]) {
    static const char *const names[] = {"xlo", "xhi", "ylo", "yhi", "zlo", "zhi"};
    for (int k = 0; k < 6; k++) {
        if (script_words_accept(words, "INF"))
            faces[k].infinite = true;
        else if (script_words_accept(words, "EDGE"))
            faces[k].at_edge = true;
        else
            TRY(script_words_double(words, names[k], &faces[k].value));
    }
    return STATUS_OK;
}

static Status take_sphere(ScriptWords *words, MdRegion *region) {
    for (int k = 0; k < 3; k++) TRY(script_words_double(words, "the centre", &region->center[k]));
    return script_words_not_negative(words, "the radius", &region->radius);
}

static Status take_options(DriverSession *session, ScriptWords *words, MdRegion *region,
                           double unit[3]) {
    int outside = 0;
    memcpy(unit, session->lattice.spacing, sizeof(double[3]));
    while (script_words_left(words)) {
        int is_units = 0;
        TRY(script_words_keyword(words, "the keyword", "side units", "move rotate open",
                                 &is_units));
        TRY(is_units ? script_take_units(session, words, unit)
                     : script_words_choice(words, "the side", "in out", &outside));
    }
    region->outside = outside;
    return STATUS_OK;
}

static double place_face(const Face *face, double infinity, double edge, double unit) {
    if (face->infinite) return infinity;
    return face->at_edge ? edge : unit * face->value;
}

static Status place_block(DriverSession *session, const Face faces[6], const double unit[3],
                          MdBox *block) {
    const MdBox *box = &session->system->domain.box;
    for (size_t k = 0; k < 3; k++) {
        const Face *lower = &faces[2 * k], *upper = lower + 1;
        if (lower->infinite || lower->at_edge || upper->infinite || upper->at_edge)
            TRY(base_status_prefix(script_require_box(session), "INF or EDGE: "));
        block->lo[k] = place_face(lower, -HUGE_VAL, box->lo[k], unit[k]);
        block->hi[k] = place_face(upper, HUGE_VAL, box->hi[k], unit[k]);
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
    const char *name = NULL;
    int style = 0;
    TRY(script_words_text(words, "the region's name", &name));
    TRY(script_words_keyword(words, "the region style", "block sphere delete",
                             "cone cylinder ellipsoid plane prism union intersect", &style));
    if (style == DELETE) {
        TRY(script_words_end(words));
        TRY(script_find_region(session, name, &(MdRegion){0}));
        driver_region_remove(find_link(session, name));
        return STATUS_OK;
    }
    MdRegion region = {.shape = style == BLOCK ? MD_REGION_BLOCK : MD_REGION_SPHERE};
    Face faces[6] = {0};
    double unit[3];
    TRY(style == BLOCK ? take_faces(words, faces) : take_sphere(words, &region));
    TRY(take_options(session, words, &region, unit));
    TRY(script_words_end(words));

    if (style == BLOCK)
        TRY(place_block(session, faces, unit, &region.bounds));
    else
        place_sphere(unit, &region);
    DriverRegion **link = find_link(session, name);
    if (*link) return BAD_INPUT("region '%s' exists; first use 'region %s delete'", name, name);
    *link = BASE_NEW(DriverRegion, 1);
    **link = (DriverRegion){.name = base_format("%s", name), .region = region};
    return STATUS_OK;
}
