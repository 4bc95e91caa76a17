/* fix spring/self: ties each atom to the place where it was when the fix was defined. With x
 * unwrapped, along the chosen axes,
 *
 *     E = K (x - x_0)^2 / 2 */
#include "md/compute/origins.h"
#include "md/fix/external.h"

typedef struct {
    MdExternal external;
    MdColumnsLean origin;
    double stiffness[3];
} MdSpringArgs;

MD_DECLARE_EXTERNAL(md_spring_self, MdSpringArgs, 1);

#ifdef PORT_TARGET

MD_EXTERNAL(md_spring_self, i, a, terms) {
    MD_EACH_AXIS (d) {
        const double stretch = md_external_unwrapped(&a->external, i, d) - PORT_AT(a->origin, i, d);
        terms[0] += a->stiffness[d] * stretch * stretch / 2;
        md_external_push(&a->external, i, d, -a->stiffness[d] * stretch);
    }
}

#else

typedef struct {
    MdExternalFix external;
    double stiffness;
    int axes; /* which of the words, whose order makes it a bit for each axis that is left out */
    MdProperty *origins;
} Spring;

static const MdArgument arguments[] = {{NULL, "K", MD_POSITIVE, MD_INTO(Spring, stiffness)},
                                       {NULL, "dir", MD_CHOICE, MD_INTO(Spring, axes),
                                        .words = "xyz yz xz z xy y x", .is_optional = true},
                                       {0}};

static Status define(MdFix *fix, MdSystem *system) {
    return md_origins_mark(system, "fix", fix->id, "spring/self", &((Spring *)fix)->origins);
}

static Status setup(MdFix *fix, MdSystem *system) {
    return md_origins_check(system, ((Spring *)fix)->origins);
}

static void post_force(MdFix *fix, MdSystem *system) {
    const Spring *spring = (Spring *)fix;
    MdSpringArgs args = {md_external_of(fix, system), .origin = spring->origins->values.lean};
    for (int d = 0; d < 3; d++) args.stiffness[d] = spring->axes >> d & 1 ? 0 : spring->stiffness;
    MD_LAUNCH_EXTERNAL(md_spring_self, fix, system, &args);
}

static void output(MdFix *fix, MdSystem *system, MdQuantity *quantity) {
    md_external_output(fix, system, 0, quantity);
}

static void release(MdFix *fix, MdSystem *system) {
    md_atoms_remove_property(&system->atoms, ((Spring *)fix)->origins);
}

const MdFixStyle md_fix_spring_self = {
    .syntax = {"spring/self", sizeof(Spring), arguments, .takes_group = true},
    .has_potential = true,
    .acts_in_minimize = true,
    .define = define,
    .setup = setup,
    .post_force = post_force,
    .output = output,
    .release = release,
    .can_run_ahead = true};

#endif
