#include "script/commands/commands.h"
#include "script/language/geometry.h"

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
    static const char *const names[] = {"side", "units", NULL};
    static const char *const sides[] = {"in", "out", NULL};
    int outside = 0;
    memcpy(unit, session->geometry->lattice.spacing, sizeof(double[3]));
    while (script_words_left(words)) {
        int is_units = 0;
        TRY(script_words_keyword(words, "the keyword", names, "move rotate open", &is_units));
        TRY(is_units ? script_geometry_take_units(session->geometry, words, unit)
                     : script_words_choice(words, "the side", sides, &outside));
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
            TRY(base_status_prefix(script_geometry_require_box(session), "INF or EDGE: "));
        block->lo[k] = place_face(lower, -HUGE_VAL, box->lo[k], unit[k]);
        block->hi[k] = place_face(upper, HUGE_VAL, box->hi[k], unit[k]);
        if (block->lo[k] > block->hi[k])
            return base_fail(STATUS_BAD_INPUT, "%clo lies above %chi", "xyz"[k], "xyz"[k]);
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

Status script_command_region(DriverSession *session, ScriptWords *words) {
    enum { BLOCK, SPHERE, DELETE };
    static const char *const styles[] = {"block", "sphere", "delete", NULL};
    const char *name = NULL;
    int style = 0;
    TRY(script_words_text(words, "the region's name", &name));
    TRY(script_words_keyword(words, "the region style", styles,
                             "cone cylinder ellipsoid plane prism union intersect", &style));
    if (style == DELETE) {
        TRY(script_words_end(words));
        return script_geometry_remove_region(session->geometry, name);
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
    return script_geometry_add_region(session->geometry, name, region);
}
