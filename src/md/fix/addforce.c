/* fix addforce: adds a force F to each atom, as a field would. With x unwrapped,
 *
 *     f += F,    E = -F . x
 *
 * Where F differs from atom to atom, that E is not its potential, and a variable can give the true
 * one. The fix's vector is the total force that the atoms had before. */
#include "md/fix/external.h"

typedef struct {
    MdExternal external;
    MdExternalValue force[3], energy;
    bool has_energy;
} MdAddForceArgs;

MD_DECLARE_EXTERNAL(md_addforce, MdAddForceArgs, 4);

#ifdef PORT_TARGET

MD_EXTERNAL(md_addforce, i, a, terms) {
    MD_EACH_AXIS (d) {
        const double force = md_external_value(&a->force[d], i);
        terms[0] -= force * md_external_unwrapped(&a->external, i, d);
        terms[1 + d] = md_external_force(&a->external, i, d);
        md_external_push(&a->external, i, d, force);
    }
    if (a->has_energy) terms[0] = md_external_value(&a->energy, i);
}

#else

typedef struct {
    MdExternalFix external;
    MdValue force[3], energy;
    MdAtomColumn forces[3], energies;
} AddForce;

static const MdArgument arguments[] = {
    {NULL, "fx", MD_VALUE, MD_INTO(AddForce, force[0])},
    {NULL, "fy", MD_VALUE, MD_INTO(AddForce, force[1])},
    {NULL, "fz", MD_VALUE, MD_INTO(AddForce, force[2])},
    {"every", "N", MD_INTEGER, MD_INTO(AddForce, external.fix.every), .initial = 1, 1, INT64_MAX},
    {"region", "region-ID", MD_REGION_ID, MD_INTO(AddForce, external.region)},
    {"energy", "v_NAME", MD_VALUE, MD_INTO(AddForce, energy)},
    {0}};

static Status define(MdFix *fix, MdSystem *system) {
    AddForce *add = (AddForce *)fix;
    for (int d = 0; d < 3; d++) add->force[d].atoms = &add->forces[d];
    add->energy.atoms = &add->energies;
    return md_external_check_flat(system, add->force);
}

static Status setup(MdFix *fix, MdSystem *system) {
    (void)system;
    const AddForce *add = (AddForce *)fix;
    if (add->energy.is_given && !add->energy.is_per_atom)
        return BAD_INPUT("fix %s: 'energy' takes an atom-style variable", fix->id);
    fix->potential_is_unknown = false;
    for (int d = 0; d < 3; d++)
        fix->potential_is_unknown |= add->force[d].is_per_atom && !add->energy.is_given;
    return STATUS_OK;
}

static void post_force(MdFix *fix, MdSystem *system) {
    const AddForce *add = (AddForce *)fix;
    if (system->step % fix->every) return;
    MdAddForceArgs args = {.external = md_external_of(fix, system),
                           .energy = md_external_value_of(&add->energy),
                           .has_energy = add->energy.is_given};
    for (int d = 0; d < 3; d++) args.force[d] = md_external_value_of(&add->force[d]);
    /* The outputs of the steps between are those of the last on which it acted. */
    if (fix->every > 1)
        md_addforce_summing_into(system->exec, system->atoms.count, &args,
                                 md_fix_sums(fix, system));
    else
        MD_LAUNCH_EXTERNAL(md_addforce, fix, system, &args);
}

static void release(MdFix *fix, MdSystem *system) {
    (void)system;
    AddForce *add = (AddForce *)fix;
    for (int d = 0; d < 3; d++) md_atom_column_destroy(&add->forces[d]);
    md_atom_column_destroy(&add->energies);
}

const MdFixStyle md_fix_addforce = {
    .syntax = {"addforce", sizeof(AddForce), arguments, .takes_group = true},
    .has_potential = true,
    .acts_in_minimize = true,
    .define = define,
    .setup = setup,
    .post_force = post_force,
    .output = md_external_output_force,
    .release = release,
    .can_run_ahead = true};

#endif
