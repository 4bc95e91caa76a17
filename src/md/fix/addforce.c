/* fix addforce: adds the same force F to each atom, as a uniform field would. With x unwrapped,
 *
 *     f += F,    E = -F . x
 *
 * Its vector is the total force that the atoms had before. */
#include "md/fix/external.h"

typedef struct {
    MdExternal external;
    double force[3];
} MdAddForceArgs;

MD_DECLARE_EXTERNAL(md_addforce, MdAddForceArgs, 4);

#ifdef PORT_TARGET

MD_EXTERNAL(md_addforce, i, a, terms) {
    MD_EACH_AXIS (d) {
        terms[0] -= a->force[d] * md_external_unwrapped(&a->external, i, d);
        terms[1 + d] = md_external_force(&a->external, i, d);
        md_external_push(&a->external, i, d, a->force[d]);
    }
}

#else

typedef struct {
    MdExternalFix external;
    MdValue force[3];
} AddForce;

static const MdArgument arguments[] = {
    {NULL, "fx", MD_VALUE, MD_INTO(AddForce, force[0])},
    {NULL, "fy", MD_VALUE, MD_INTO(AddForce, force[1])},
    {NULL, "fz", MD_VALUE, MD_INTO(AddForce, force[2])},
    {"every", "N", MD_INTEGER, MD_INTO(AddForce, external.fix.every), .initial = 1, 1, INT64_MAX},
    {"region", "region-ID", MD_REGION_ID, MD_INTO(AddForce, external.region)},
    {0}};

static Status define(MdFix *fix, MdSystem *system) {
    return md_external_check_flat(system, ((AddForce *)fix)->force);
}

static void post_force(MdFix *fix, MdSystem *system) {
    const AddForce *add = (AddForce *)fix;
    if (system->step % fix->every) return;
    MdAddForceArgs args = {.external = md_external_of(fix, system)};
    for (int d = 0; d < 3; d++) args.force[d] = add->force[d].number;
    /* The outputs of the steps between are those of the last on which it acted. */
    if (fix->every > 1)
        md_addforce_summing_into(system->exec, system->atoms.count, &args,
                                 md_fix_sums(fix, system));
    else
        MD_LAUNCH_EXTERNAL(md_addforce, fix, system, &args);
}

const MdFixStyle md_fix_addforce = {
    .syntax = {"addforce", sizeof(AddForce), arguments, "energy", .takes_group = true},
    .has_potential = true,
    .acts_in_minimize = true,
    .define = define,
    .post_force = post_force,
    .output = md_external_output_force,
    .can_run_ahead = true};

#endif
