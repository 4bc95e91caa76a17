/* fix indent: a sphere, a cylinder or a plane that pushes out the atoms that have entered it. At a
 * depth d,
 *
 *     E = K d^3 / 3
 *
 * Along a periodic axis, an atom feels the nearest image of a sphere or a cylinder. The vector is
 * the force on the indenter. */
#include "md/fix/external.h"
#include "md/math/vector.h"

/* A plane is a sphere of radius 0 that is round along one axis only, and has a signed distance. */
typedef struct {
    MdExternal external;
    double center[3], radius;
    bool is_round[3], is_periodic[3], is_plane;
    double side; /* 1 if the atoms belong at the greater distances, and else -1 */
    double stiffness;
} MdIndentArgs;

MD_DECLARE_EXTERNAL(md_indent, MdIndentArgs, 4);

#ifdef PORT_TARGET

MD_EXTERNAL(md_indent, i, a, terms) {
    double r[3];
    MD_EACH_AXIS (d) {
        const double length = md_box_length(a->external.box, d);
        r[d] = a->is_round[d] ? (double)PORT_AT(a->external.x, i, d) - a->center[d] : 0;
        if (a->is_periodic[d]) r[d] -= length * rint(r[d] / length);
    }
    const double distance = a->is_plane ? r[0] + r[1] + r[2] : sqrt(md_vector_dot(r, r));
    const double depth = a->side * (a->radius - distance);
    if (!(depth > 0)) return;
    const double force = a->side * a->stiffness * depth * depth;
    terms[0] = a->stiffness / 3 * depth * depth * depth;
    MD_EACH_AXIS (d) {
        /* At the very centre, no direction leads out. */
        const double component = distance == 0 ? 0 : force * r[d] / distance;
        terms[1 + d] = -component;
        md_external_push(&a->external, i, d, component);
    }
}

#else

typedef struct {
    MdExternalFix external;
    double stiffness;
    MdValue sphere[4], cylinder[3], plane; /* the coordinates, and then any radius */
    int axis;
    int is_high, is_inside; /* the plane's side and the others' */
    double unit[3];
} Indent;

#define INTO(member) MD_INTO(Indent, member)
static const MdArgument arguments[] = {
    {NULL, "K", MD_NOT_NEGATIVE, INTO(stiffness)},
    {"sphere", "x", MD_VALUE, INTO(sphere[0])},
    {"sphere", "y", MD_VALUE, INTO(sphere[1])},
    {"sphere", "z", MD_VALUE, INTO(sphere[2])},
    {"sphere", "R", MD_VALUE, INTO(sphere[3])},
    {"cylinder", "dim", MD_CHOICE, INTO(axis), .words = "x y z"},
    {"cylinder", "c1", MD_VALUE, INTO(cylinder[0])},
    {"cylinder", "c2", MD_VALUE, INTO(cylinder[1])},
    {"cylinder", "R", MD_VALUE, INTO(cylinder[2])},
    {"plane", "dim", MD_CHOICE, INTO(axis), .words = "x y z"},
    {"plane", "pos", MD_VALUE, INTO(plane)},
    {"plane", "side", MD_CHOICE, INTO(is_high), .words = "lo hi"},
    {"side", "side", MD_CHOICE, INTO(is_inside), .words = "out in"},
    {"units", "lattice|box", MD_UNITS, INTO(unit)},
    {0}};

static Status check(void *self) {
    const Indent *indent = self;
    if (indent->sphere->is_given + indent->cylinder->is_given + indent->plane.is_given == 1)
        return STATUS_OK;
    return BAD_INPUT(
        "give one of 'sphere x y z R', 'cylinder dim c1 c2 R' and 'plane dim pos side'");
}

/* A variable is in box units. */
static double length_of(const MdValue *value, double unit) {
    return value->variable ? value->number : value->number * unit;
}

static void post_force(MdFix *fix, MdSystem *system) {
    const Indent *indent = (Indent *)fix;
    const bool is_plane = indent->plane.is_given, is_sphere = indent->sphere->is_given;
    const MdValue *next = is_plane ? &indent->plane : is_sphere ? indent->sphere : indent->cylinder;
    MdIndentArgs args = {md_external_of(fix, system), .is_plane = is_plane,
                         .side = (is_plane ? indent->is_high : indent->is_inside) ? -1 : 1,
                         .stiffness = indent->stiffness};
    for (int d = 0; d < 3; d++) {
        args.is_round[d] = is_sphere || is_plane == (d == indent->axis);
        args.is_periodic[d] = !is_plane && md_space_is_periodic(&system->domain.space, d);
        if (args.is_round[d]) args.center[d] = length_of(next++, indent->unit[d]);
    }
    if (!is_plane) args.radius = length_of(next, indent->unit[0]);
    MD_LAUNCH_EXTERNAL(md_indent, fix, system, &args);
}

const MdFixStyle md_fix_indent = {
    .syntax = {"indent", sizeof(Indent), arguments, "cone", check, .takes_group = true},
    .has_potential = true,
    .acts_in_minimize = true,
    .post_force = post_force,
    .output = md_external_output_force,
    .can_run_ahead = true};

#endif
