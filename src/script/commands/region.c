/* region, and the list of named regions. */
#include "script/commands/commands.h"

#include "driver/run.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Takes the two bounds along an axis. INF gives an infinity, and EDGE gives NaN. */
static void take_bounds(ScriptWords *words, int axis, MdBox *block) {
    static const char *const names[][2] = {{"xlo", "xhi"}, {"ylo", "yhi"}, {"zlo", "zhi"}};
    for (int upper = 0; upper < 2; upper++) {
        double *bound = upper ? &block->hi[axis] : &block->lo[axis];
        if (script_words_accept(words, "INF"))
            *bound = upper ? HUGE_VAL : -HUGE_VAL;
        else if (script_words_accept(words, "EDGE"))
            *bound = (double)NAN;
        else
            *bound = script_take_double(words, names[axis][upper]);
    }
}

static void take_shape(ScriptWords *words, MdRegionPart *part) {
    const MdShape shape = part->shape;
    for (int k = 0; k < 3 && shape == MD_BLOCK_SHAPE; k++) take_bounds(words, k, &part->block);
    if (shape == MD_BLOCK_SHAPE) return;
    part->axis = shape == MD_CYLINDER ? script_take_axis(words) : -1;
    for (int k = 0; k < 3; k++)
        if (k != part->axis)
            part->center[k] =
                script_take_double(words, shape == MD_PLANE ? "the point" : "the centre");
    if (shape == MD_PLANE)
        script_take_vector(words, "the normal", part->normal);
    else
        part->radius = script_take_not_negative(words, "the radius");
    if (shape == MD_CYLINDER) take_bounds(words, part->axis, &part->block);
}

static void take_options(DriverSession *session, ScriptWords *words, bool *outside,
                         double unit[3]) {
    enum { SIDE, UNITS };
    memcpy(unit, session->lattice.spacing, sizeof(double[3]));
    while (script_words_left(words)) {
        const int keyword =
            script_take_keyword(words, "the keyword", "side units", "move rotate open");
        if (keyword == SIDE) *outside = script_take_keyword(words, "the side", "in out", NULL);
        if (keyword == UNITS) script_take_units(words, session, unit);
    }
}

/* Turns the numbers of the command into lengths. */
static Status place_shape(DriverSession *session, const double unit[3], MdRegionPart *part) {
    const MdBox *box = &session->system->domain.box;
    MdBox *block = &part->block;
    const double *normal = part->normal;
    if (part->shape == MD_PLANE && normal[0] == 0 && normal[1] == 0 && normal[2] == 0)
        return BAD_INPUT("the normal must not be 0");
    part->radius *= unit[part->axis == 0 ? 1 : 0];
    for (int k = 0; k < 3; k++) {
        part->center[k] *= unit[k];
        part->normal[k] *= unit[k];
        if (!isfinite(block->lo[k]) || !isfinite(block->hi[k]))
            TRY(base_status_prefix(script_require_box(session), "INF or EDGE: "));
        block->lo[k] = isnan(block->lo[k]) ? box->lo[k] : unit[k] * block->lo[k];
        block->hi[k] = isnan(block->hi[k]) ? box->hi[k] : unit[k] * block->hi[k];
        if (block->lo[k] > block->hi[k])
            return BAD_INPUT("%clo lies above %chi", "xyz"[k], "xyz"[k]);
    }
    return STATUS_OK;
}

static Status read_shape(DriverSession *session, ScriptWords *words, MdShape shape,
                         MdRegion *region) {
    MdRegionPart part = {.shape = shape};
    double unit[3];
    take_shape(words, &part);
    take_options(session, words, &part.outside, unit);
    TRY(script_words_end(words));
    TRY(place_shape(session, unit, &part));
    *region = md_region_create(session->system->exec, part);
    return STATUS_OK;
}

static Status read_joined(DriverSession *session, ScriptWords *words, MdShape shape,
                          MdRegion *region) {
    const int count = script_take_int(words, "the number of regions", 2, MD_MAX_REGION_PARTS);
    char *const *names = words->word + words->next;
    for (int r = 0; r < count; r++) script_take_text(words, "the name of a region");
    bool outside = false;
    take_options(session, words, &outside, (double[3]){0});
    TRY(script_words_end(words));

    MdRegion *regions = BASE_NEW(MdRegion, count);
    Status status = STATUS_OK;
    for (int r = 0; r < count && !status; r++)
        status = driver_region_find(session, names[r], &regions[r]);
    if (!status)
        status = md_region_join(session->system->exec, shape, outside, regions, count, region);
    free(regions);
    return status;
}

/* A fix or a compute that named an earlier region of this name takes the new one. */
static void hand_over(DriverSession *session, const DriverRegion *named, const MdSyntax *syntax,
                      void *self) {
    for (const MdArgument *row = md_syntax_rows(syntax); row->kind; row++) {
        MdRegion *own = (MdRegion *)((char *)self + row->offset);
        if (row->kind != MD_REGION_ID || !own->name || strcmp(own->name, named->name) != 0)
            continue;
        md_region_destroy(own);
        *own = md_region_copy(session->system->exec, &named->region, named->name);
        session->run->resumable = false;
        session->has_changed = true;
    }
}

Status script_command_region(DriverSession *session, ScriptWords *words) {
    enum { DELETE = MD_INTERSECTION + 1 };
    const char *name = script_take_text(words, "the region's name");
    const int style = script_take_keyword(words, "the region style",
                                          "block sphere cylinder plane union intersect delete",
                                          "cone ellipsoid prism");
    MdRegion region;
    if (style == DELETE) {
        TRY(script_words_end(words));
        TRY(driver_region_find(session, name, &region));
        driver_region_remove(driver_region_link(session, name));
        return STATUS_OK;
    }
    TRY((style < MD_UNION ? read_shape : read_joined)(session, words, (MdShape)style, &region));
    DriverRegion **link = driver_region_link(session, name);
    if (*link) {
        md_region_destroy(&region);
        return BAD_INPUT("region '%s' exists; first use 'region %s delete'", name, name);
    }
    *link = BASE_NEW(DriverRegion, 1);
    **link = (DriverRegion){.name = base_format("%s", name), .region = region};
    for (MdFix *fix = session->simulation->fixes; fix; fix = fix->next)
        hand_over(session, *link, &fix->style->syntax, fix);
    for (MdCompute *compute = session->simulation->computes; compute; compute = compute->next)
        hand_over(session, *link, &compute->style->syntax, compute);
    return STATUS_OK;
}
