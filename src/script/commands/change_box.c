/* change_box. */
#include "script/commands/commands.h"

#include "md/setup/distribute.h"
#include "md/setup/reshape.h"

#include <stdlib.h>
#include <string.h>

enum { BOUNDARY = 3, SET, REMAP, ORTHO, UNITS }; /* the keywords after x, y and z */
enum { FINAL, DELTA, SCALE, VOLUME };

typedef struct {
    int keyword, style;
    double value[2];
    bool give_way[3]; /* the axes whose `volume` follows this change */
    MdSpace space;
} Change;

typedef struct {
    Change *change;
    int count;
    double unit[3];
} Request;

/* `volume` is no change of its own, but belongs to the one before it. */
static void take_volume(ScriptWords *words, Request *request, int axis) {
    Change *last = request->count ? &request->change[request->count - 1] : NULL;
    if (!last || last->keyword >= BOUNDARY || last->keyword == axis || last->give_way[axis])
        script_words_reject(words, "'%c volume' must follow a change of another axis", 'x' + axis);
    else
        last->give_way[axis] = true;
}

static void take_change(DriverSession *session, ScriptWords *words, Request *request) {
    Change change = {script_take_keyword(words, "the keyword",
                                         "x y z boundary set remap ortho units",
                                         "xy xz yz triclinic"),
                     .space = session->system->domain.space};
    if (change.keyword == BOUNDARY) script_take_boundaries(words, &change.space);
    if (change.keyword == UNITS) script_take_units(words, session, request->unit);
    if (change.keyword < BOUNDARY) {
        change.style = script_take_keyword(words, "the style", "final delta scale volume", NULL);
        if (change.style == SCALE) change.value[0] = script_take_positive(words, "the factor");
        for (int side = 0; side < 2 && change.style < SCALE; side++)
            change.value[side] =
                script_take_double(words, side ? "the upper end" : "the lower end");
    }
    if (change.style == VOLUME)
        take_volume(words, request, change.keyword);
    else
        request->change[request->count++] = change;
}

static Status change_axis(DriverSession *session, const Change *change, double unit) {
    MdSystem *system = session->system;
    const int axis = change->keyword;
    if (system->domain.space.is_flat && (axis == 2 || change->give_way[2]))
        return BAD_INPUT("in two dimensions, the box cannot change along z");
    const MdBox *box = &system->domain.box;
    double lo = unit * change->value[0], hi = unit * change->value[1];
    if (change->style == DELTA) {
        lo += box->lo[axis];
        hi += box->hi[axis];
    } else if (change->style == SCALE) {
        const double middle = 0.5 * (box->lo[axis] + box->hi[axis]);
        lo = middle + change->value[0] * (box->lo[axis] - middle);
        hi = middle + change->value[0] * (box->hi[axis] - middle);
    }
    TRY(md_reshape_axis(system, axis, lo, hi, change->give_way));
    driver_log_printf(session->log, "  orthogonal box = (%.8g %.8g %.8g) to (%.8g %.8g %.8g)\n",
                      box->lo[0], box->lo[1], box->lo[2], box->hi[0], box->hi[1], box->hi[2]);
    return STATUS_OK;
}

static Status apply(DriverSession *session, const char *name, const Request *request) {
    MdSystem *system = session->system;
    MdGroup group = MD_ALL;
    TRY(script_require_box(session));
    TRY(md_group_find(&system->groups, name, &group));
    driver_log_printf(session->log, "Changing box ...\n");
    TRY(md_distribute_atoms(system)); /* which wraps them into the old box */
    MdBox saved = system->domain.box;
    for (const Change *change = request->change; change < request->change + request->count;
         change++) {
        const int keyword = change->keyword;
        if (keyword < BOUNDARY) TRY(change_axis(session, change, request->unit[keyword]));
        if (keyword == BOUNDARY) TRY(md_reshape_boundaries(system, change->space));
        if (keyword == ORTHO) TRY(md_domain_set_box(&system->domain, system->domain.box));
        if (keyword == REMAP) md_reshape_remap(system, group, saved);
        if (keyword == REMAP || keyword == SET) saved = system->domain.box;
    }
    return md_distribute_shrink_wrapped(system);
}

Status script_command_change_box(DriverSession *session, ScriptWords *words) {
    const char *name = script_take_text(words, "the group");
    Request request = {.change = BASE_NEW(Change, words->count + 1)};
    memcpy(request.unit, session->lattice.spacing, sizeof request.unit);
    do take_change(session, words, &request);
    while (script_words_left(words));
    Status status = script_words_end(words);
    if (!status) status = apply(session, name, &request);
    free(request.change);
    return status;
}
