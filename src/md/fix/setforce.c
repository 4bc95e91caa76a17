/* fix setforce and fix aveforce, which replace the components of the forces that are not NULL:
 *
 *     f_i = F    or    f_i = F + sum_j f_j / N
 *
 * With F = 0, the first keeps the atoms' velocities as they are, and the second moves the N atoms
 * as one body. The output of both is the total force that the atoms had before. */
#include "md/fix/external.h"
#include "md/fix/motion.h"

/* The forces as they were, and the number of atoms. */
enum { MD_FORCE_COUNT = 3, MD_FORCE_SUMS };

typedef struct {
    MdExternal external;
    MdExternalValue force[3];
    bool sets[3];
    const MdSum *totals; /* of all ranks, in device memory, or NULL */
} MdSetForceArgs;

MD_DECLARE_EXTERNAL(md_setforce, MdSetForceArgs, 3);
MD_DECLARE_EXTERNAL(md_aveforce_measure, MdSetForceArgs, MD_FORCE_SUMS);

#ifdef PORT_TARGET

MD_EXTERNAL(md_setforce, i, a, terms) {
    MD_EACH_AXIS (d) {
        terms[d] = md_external_force(&a->external, i, d);
        const double mean =
            a->totals ? md_sum_value(&a->totals[d]) / md_sum_value(&a->totals[MD_FORCE_COUNT]) : 0;
        if (a->sets[d])
            PORT_AT(a->external.f, i, d) = (MdForce)(mean + md_external_value(&a->force[d], i));
    }
}

MD_EXTERNAL(md_aveforce_measure, i, a, terms) {
    MD_EACH_AXIS (d) terms[d] = md_external_force(&a->external, i, d);
    terms[MD_FORCE_COUNT] = 1;
}

#else

typedef struct {
    MdExternalFix external;
    MdValue force[3];
    MdAtomColumn forces[3]; /* setforce's */
    PortDoubles totals;     /* aveforce's */
} SetForce;

static const MdArgument arguments[] = {
    {NULL, "fx", MD_VALUE, MD_INTO(SetForce, force[0]), .words = "NULL"},
    {NULL, "fy", MD_VALUE, MD_INTO(SetForce, force[1]), .words = "NULL"},
    {NULL, "fz", MD_VALUE, MD_INTO(SetForce, force[2]), .words = "NULL"},
    {"region", "region-ID", MD_REGION_ID, MD_INTO(SetForce, external.region)},
    {0}};

static Status define(MdFix *fix, MdSystem *system) {
    return md_external_check_flat(system, ((SetForce *)fix)->force);
}

static Status define_for_atoms(MdFix *fix, MdSystem *system) {
    SetForce *set = (SetForce *)fix;
    for (int d = 0; d < 3; d++) set->force[d].atoms = &set->forces[d];
    return define(fix, system);
}

static MdSetForceArgs args_of(const MdFix *fix, const MdSystem *system) {
    MdSetForceArgs args = {.external = md_external_of(fix, system)};
    for (int d = 0; d < 3; d++) {
        const MdValue *force = &((const SetForce *)fix)->force[d];
        args.force[d] = md_external_value_of(force);
        args.sets[d] = !force->is_word;
    }
    return args;
}

static void set_forces(MdFix *fix, MdSystem *system) {
    const MdSetForceArgs args = args_of(fix, system);
    MD_LAUNCH_EXTERNAL(md_setforce, fix, system, &args);
}

static void average_forces(MdFix *fix, MdSystem *system) {
    PortDoubles *totals = &((SetForce *)fix)->totals;
    MdSetForceArgs args = args_of(fix, system);
    PORT_RESERVE(system->exec, totals, "total force", MD_FORCE_SUMS * (int64_t)MD_SUM_SLICES);
    md_aveforce_measure_summing_into(system->exec, system->atoms.count, &args, totals->any.data);
    md_motion_total(system, totals->data, MD_FORCE_SUMS);
    args.totals = totals->any.data;
    MD_LAUNCH_EXTERNAL(md_setforce, fix, system, &args);
}

static void release(MdFix *fix, MdSystem *system) {
    (void)system;
    SetForce *set = (SetForce *)fix;
    for (int d = 0; d < 3; d++) md_atom_column_destroy(&set->forces[d]);
    PORT_DESTROY(&set->totals);
}

const MdFixStyle md_fix_setforce = {
    .syntax = {"setforce", sizeof(SetForce), arguments, .takes_group = true},
    .acts_in_minimize = true,
    .define = define_for_atoms,
    .post_force = set_forces,
    .output = md_external_output_force,
    .release = release,
    .can_run_ahead = true};

const MdFixStyle md_fix_aveforce = {
    .syntax = {"aveforce", sizeof(SetForce), arguments, .takes_group = true},
    .acts_in_minimize = true,
    .define = define,
    .post_force = average_forces,
    .output = md_external_output_force,
    .release = release,
    .can_run_ahead = true};

#endif
