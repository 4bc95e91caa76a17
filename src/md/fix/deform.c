/* fix deform: changes the box along its axes, at the end of every Nth step. A length that starts as
 * L_0 is, at a time t into the run,
 *
 *     vel:  L_0 + V t      erate:  L_0 (1 + R t)      wiggle:    L_0 + A sin(2 pi t / period)
 *                          trate:  L_0 exp(R t)       variable:  L_0 + its value
 *
 * about the same centre. Under final, delta and scale, the faces go linearly to where the run is to
 * leave them. The axes under `volume` change by one factor, which keeps the volume.
 *
 * The host works out each box, and so never has to ask the device for it. */
#include "md/domain/remap.h"
#include "md/fix/fix.h"
#include "md/math/elementary.h"
#include "md/math/trigonometry.h"

#include <inttypes.h>

enum { UNCHANGED = -1, FINAL, DELTA, SCALE, VEL, ERATE, TRATE, VOLUME, WIGGLE, VARIABLE };
enum { REMAP_X, REMAP_V, REMAP_NONE };

typedef struct {
    int style;
    double value[2];
    MdValue change, rate; /* of the length, under `variable` */
} Axis;

/* The box as a step has left it. */
typedef struct {
    int64_t step;
    bool is_ahead; /* the device may skip that step */
    MdBox box;
    double rate[3]; /* of each length */
} Shape;

typedef struct {
    MdFix fix;
    Axis axis[3];
    int remap;
    bool flips; /* which only a tilted box would do */
    double unit[3];
    MdBox defined;      /* the box when the fix was defined */
    MdBox start;        /* the box at t = 0 */
    int64_t first_step; /* the step at t = 0 */
    Shape shapes[MD_MOST_LEAD];
    int latest; /* of those */
} Deform;

#define INTO(d, member) MD_INTO(Deform, axis[d].member)
// clang-format off
#define AXIS(name, d)                                                                      \
    {name, "style", MD_CHOICE, INTO(d, style), .initial = UNCHANGED,                       \
     .words = "final delta scale vel erate trate volume wiggle variable"},                 \
    {name, "lo", MD_NUMBER, INTO(d, value[0]), .after = "final delta"},                    \
    {name, "hi", MD_NUMBER, INTO(d, value[1]), .after = "final delta"},                    \
    {name, "factor", MD_POSITIVE, INTO(d, value[0]), .after = "scale"},                    \
    {name, "rate", MD_NUMBER, INTO(d, value[0]), .after = "vel erate trate"},              \
    {name, "amplitude", MD_NUMBER, INTO(d, value[0]), .after = "wiggle"},                  \
    {name, "period", MD_POSITIVE, INTO(d, value[1]), .after = "wiggle"},                   \
    {name, "v_change", MD_VALUE, INTO(d, change), .after = "variable"},                    \
    {name, "v_rate", MD_VALUE, INTO(d, rate), .after = "variable"}
// clang-format on

static const MdArgument arguments[] = {
    {NULL, "N", MD_INTEGER, MD_INTO(Deform, fix.every), .least = 1, .most = INT64_MAX},
    AXIS("x", 0),
    AXIS("y", 1),
    AXIS("z", 2),
    {"remap", "x|v|none", MD_CHOICE, MD_INTO(Deform, remap), .words = "x v none"},
    {"flip", "yes|no", MD_YES_NO, MD_INTO(Deform, flips)},
    {"units", "lattice|box", MD_UNITS, MD_INTO(Deform, unit)},
    {0}};

static int axes_under(const Deform *deform, int style) {
    int axes = 0;
    for (int d = 0; d < 3; d++) axes |= (deform->axis[d].style == style) << d;
    return axes;
}

static Status check(void *self) {
    Deform *deform = self;
    const int axes = deform->fix.box_axes = MD_ALL_AXES & ~axes_under(deform, UNCHANGED);
    if (!axes) return BAD_INPUT("an axis is missing: give x, y or z");
    if (axes == axes_under(deform, VOLUME))
        return BAD_INPUT("'volume' needs another axis that changes in another way");
    for (int d = 0; d < 3; d++) {
        const Axis *axis = &deform->axis[d];
        if (axis->style == VARIABLE && !(axis->change.variable && axis->rate.variable))
            return BAD_INPUT("'variable' takes two variables: v_change and v_rate");
    }
    return STATUS_OK;
}

static Status check_space(const MdFix *fix, const MdSpace *space) {
    for (int d = 0; d < 3; d++) {
        if (!md_axes_have(fix->box_axes, d)) continue;
        if (d >= md_space_dimensions(space))
            return BAD_INPUT("the box cannot change along z in two dimensions");
        if (md_axes_have(md_space_shrunk_axes(space), d))
            return BAD_INPUT("the box cannot be deformed along %c, which is shrink-wrapped",
                             "xyz"[d]);
    }
    return STATUS_OK;
}

static Status define(MdFix *fix, MdSystem *system) {
    ((Deform *)fix)->defined = system->domain.box;
    return check_space(fix, &system->domain.space);
}

/* --- The box as a function of the step. */

/* How far one axis's faces have moved, and how fast its length changes. */
typedef struct {
    double lo, hi, rate;
} Change;

static Change about_centre(double growth, double rate) {
    return (Change){-growth / 2, growth / 2, rate};
}

static double duration(const Deform *deform, const MdSystem *system) {
    return (double)(system->run_last + system->ramp_after - deform->first_step) * system->timestep;
}

static Change change_at(const Deform *deform, const MdSystem *system, int d, int64_t step) {
    const Axis *axis = &deform->axis[d];
    const double time = (double)(step - deform->first_step) * system->timestep;
    const double length = md_box_length(&deform->start, d), value = axis->value[0];
    const double distance[2] = {value * deform->unit[d], axis->value[1] * deform->unit[d]};
    Change whole = {0};
    switch (axis->style) {
    case VEL:
        return about_centre(distance[0] * time, distance[0]);
    case ERATE:
        return about_centre(length * value * time, length * value);
    case TRATE: {
        const double now = length * md_exp(value * time);
        return about_centre(now - length, value * md_box_length(&system->domain.box, d));
    }
    case WIGGLE: {
        const double omega = 2 * MD_PI / axis->value[1];
        return about_centre(distance[0] * md_sin(omega * time),
                            distance[0] * omega * md_cos(omega * time));
    }
    case VARIABLE:
        return about_centre(axis->change.number, axis->rate.number);
    case FINAL:
        whole =
            (Change){distance[0] - deform->start.lo[d], .hi = distance[1] - deform->start.hi[d]};
        break;
    case DELTA:
        whole = (Change){distance[0], .hi = distance[1]};
        break;
    case SCALE:
        whole = about_centre((value - 1) * length, 0);
        break;
    default:
        break;
    }
    const double part = md_system_ramp_fraction(system, step), span = duration(deform, system);
    return (Change){part * whole.lo, part * whole.hi, span > 0 ? (whole.hi - whole.lo) / span : 0};
}

static Shape shape_at(const Deform *deform, const MdSystem *system, int64_t step) {
    Shape shape = {step, system->is_ahead, .box = deform->start};
    for (int d = 0; d < 3; d++) {
        const Change change = change_at(deform, system, d, step);
        shape.box.lo[d] += change.lo;
        shape.box.hi[d] += change.hi;
        shape.rate[d] = change.rate;
    }
    const int following = axes_under(deform, VOLUME);
    const double ratio = md_box_volume(&deform->start) / md_box_volume(&shape.box);
    const double factor = md_axes_count(following) == 2 ? sqrt(ratio) : ratio;
    for (int d = 0; d < 3; d++) {
        if (!md_axes_have(following, d)) continue;
        const Change change = about_centre((factor - 1) * md_box_length(&deform->start, d), 0);
        shape.box.lo[d] += change.lo;
        shape.box.hi[d] += change.hi;
    }
    return shape;
}

static bool has_collapsed(const MdBox *box) {
    for (int d = 0; d < 3; d++)
        if (!(md_box_length(box, d) > 0 && isfinite(md_box_length(box, d)))) return true;
    return false;
}

/* --- The run. */

static void set_flow(const Deform *deform, MdSystem *system) {
    if (deform->remap != REMAP_V) return;
    const double *rate = deform->shapes[deform->latest].rate;
    system->flow = (MdFlow){{rate[0], rate[1], rate[2]}, deform->fix.group};
}

/* A run starts from the present box, unless its `start` lies before it. */
static Status start(Deform *deform, MdSystem *system) {
    deform->first_step = system->run_first - system->ramp_before;
    deform->start = system->ramp_before ? deform->defined : system->domain.box;
    Shape *now = &deform->shapes[deform->latest];
    *now = shape_at(deform, system, system->run_last + system->ramp_after);
    const int may_turn = axes_under(deform, WIGGLE) | axes_under(deform, VARIABLE);
    const bool collapses = !may_turn && has_collapsed(&now->box);
    /* As in LAMMPS, a rate that is not constant is 0 until the box first changes. */
    for (int d = 0; d < 3; d++)
        if (deform->axis[d].style >= TRATE) now->rate[d] = 0;
    now->box = system->domain.box;
    now->is_ahead = false;
    set_flow(deform, system);
    if (!collapses) return STATUS_OK;
    return BAD_INPUT("fix %s (deform) would leave the box with no volume by the end of the run",
                     deform->fix.id);
}

static Status begin_run(MdFix *fix, MdSystem *system, bool resumes) {
    Deform *deform = (Deform *)fix;
    for (const MdFix *other = fix->next; other; other = other->next)
        if (other->style == fix->style)
            return BAD_INPUT("fix %s and fix %s both deform the box: give one fix all the axes",
                             fix->id, other->id);
    TRY(base_status_prefix(check_space(fix, &system->domain.space), "fix %s: ", fix->id));
    const bool goes_on = resumes && deform->first_step == system->run_first - system->ramp_before;
    return goes_on ? STATUS_OK : start(deform, system);
}

/* Unless the box takes all atoms along, it matters on which step an atom is wrapped into it. */
static Status setup(MdFix *fix, MdSystem *system) {
    (void)system;
    if (((Deform *)fix)->remap != REMAP_X || fix->group != MD_ALL)
        md_neighbor_follow_input(fix->neighbor);
    return STATUS_OK;
}

static Status end_of_step(MdFix *fix, MdSystem *system) {
    Deform *deform = (Deform *)fix;
    const Shape shape = shape_at(deform, system, system->step);
    if (has_collapsed(&shape.box))
        return RUN_FAILED("step %" PRId64 ": fix %s (deform) would leave the box with no volume",
                          system->step, fix->id);
    MdRemap remap = {shape.box, fix->box_axes, deform->remap == REMAP_X, .group = fix->group};
    md_displacement_follow(&fix->neighbor->displacement, &remap);
    md_remap(system, &remap);
    deform->latest = (deform->latest + 1) % MD_MOST_LEAD;
    deform->shapes[deform->latest] = shape;
    set_flow(deform, system);
    return STATUS_OK;
}

/* Takes back the steps that the device has skipped. */
static Status catch_up(MdFix *fix, MdSystem *system) {
    Deform *deform = (Deform *)fix;
    const Shape *shapes = deform->shapes;
    while (shapes[deform->latest].is_ahead && shapes[deform->latest].step >= system->step)
        deform->latest = (deform->latest + MD_MOST_LEAD - 1) % MD_MOST_LEAD;
    md_system_adopt_box(system, &shapes[deform->latest].box, fix->box_axes);
    set_flow(deform, system);
    return STATUS_OK;
}

static void release(MdFix *fix, MdSystem *system) {
    if (((Deform *)fix)->remap == REMAP_V) system->flow = (MdFlow){0};
}

const MdFixStyle md_fix_deform = {
    .syntax = {"deform", sizeof(Deform), arguments, "xy xz yz", check, .takes_group = true},
    .changes_box = true,
    .deforms = true,
    .state = {MD_INTO(Deform, defined)},
    .define = define,
    .begin_run = begin_run,
    .setup = setup,
    .end_of_step = end_of_step,
    .release = release,
    .can_run_ahead = true,
    .is_watched = true,
    .catch_up = catch_up};
