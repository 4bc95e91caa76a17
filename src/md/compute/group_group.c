/* compute group/group: the energy between two groups, and the force of the second on the first.
 *
 *     E = sum U(r_ij),    F = sum_{i in first} sum_{j in second} F_ij
 *
 * The first sum has each pair once that has an atom in either group. The pair style's own traversal
 * takes the sums, over the run's lists (MdBetween in md/force/pair.h). */
#include "md/compute/compute.h"
#include "md/force/engine.h"
#include "portability/kernel.h"

typedef struct {
    MdMembers first, second;
    MdBetween between;
    bool exact;
} MdGroupGroupArgs;

typedef struct {
    MdSum sum[4]; /* the energy and the force */
} MdGroupGroupSums;

PORT_DECLARE_FOR(md_group_group_find_roles, MdGroupGroupArgs);
PORT_DECLARE_REDUCE(md_group_group_sum, MdGroupGroupArgs, MdGroupGroupSums);

#ifdef PORT_TARGET

PORT_FOR(md_group_group_find_roles, i, a) {
    PORT_AT(a->between.roles, i) = (md_is_member(&a->first, i) ? MD_IN_FIRST : 0) +
                                   (md_is_member(&a->second, i) ? MD_IN_SECOND : 0);
}

PORT_SUM(md_group_group_sum, i, a, sums) {
    md_sum_add(&sums->sum[0], PORT_AT(a->between.tally, i, MD_TALLY_ENERGY), a->exact);
    PORT_UNROLL
    for (int d = 0; d < 3; d++)
        md_sum_add(&sums->sum[1 + d], (double)PORT_AT(a->between.f, i, d) / 2, a->exact);
}

#else

typedef struct {
    MdCompute compute;
    MdGroup second;
    bool of_pairs, has_boundary_term;
    int molecule;
    MdBetween between;
    int64_t revision; /* of the system, when the quantity was measured */
} GroupGroup;

static const MdArgument arguments[] = {
    {NULL, "group2-ID", MD_GROUP_ID, MD_INTO(GroupGroup, second)},
    {"pair", "yes|no", MD_YES_NO, MD_INTO(GroupGroup, of_pairs), .initial = 1},
    {"kspace", .kind = MD_ONLY_NO},
    {"boundary", "yes|no", MD_YES_NO, MD_INTO(GroupGroup, has_boundary_term)}, /* is for kspace */
    {"molecule", "molecule", MD_CHOICE, MD_INTO(GroupGroup, molecule), .words = "off",
     .lacking = "inter intra"},
    {0}};

static Status setup(MdCompute *compute, MdSystem *system) {
    ((GroupGroup *)compute)->revision = -1;
    if (system->options.engine == &md_engine_tuned) return STATUS_OK;
    return BAD_INPUT("it is not supported with --kernels %s", system->options.engine->name);
}

static MdGroupGroupSums sum_own_pairs(GroupGroup *self, MdSystem *system) {
    const MdAtoms *atoms = &system->atoms;
    MdBetween *between = &self->between;
    PORT_RESERVE(system->exec, &between->roles, "roles", (int64_t)atoms->count + atoms->ghosts);
    PORT_RESERVE(system->exec, &between->f, "force between groups", atoms->count, 3);
    PORT_RESERVE(system->exec, &between->tally, "tally between groups", atoms->count,
                 MD_TALLY_SCALARS);
    const MdGroupGroupArgs args = {md_members_of(atoms, self->compute.group),
                                   md_members_of(atoms, self->second), *between,
                                   md_system_is_exact(system)};
    md_group_group_find_roles(system->exec, atoms->count, &args);
    md_halo_start_values(self->compute.neighbor->halo, between->roles);
    md_halo_finish(self->compute.neighbor->halo);
    MdPair *pair = *self->compute.pair;
    pair->style->compute(pair, self->compute.neighbor,
                         &(MdForceRequest){.tally = MD_TALLY_SCALARS,
                                           .between = between,
                                           .f = between->f.lean,
                                           .rows = between->tally.lean});
    return md_group_group_sum(system->exec, atoms->count, &args);
}

/* One traversal gives all four numbers, and serves every column that names one of them. */
static Status measure(MdCompute *compute, MdSystem *system, MdWant want) {
    (void)want;
    GroupGroup *self = (GroupGroup *)compute;
    if (!self->of_pairs || self->revision == system->revision) return STATUS_OK;
    for (int k = 0; k < system->type_count * system->type_count;
         k++) /* which not all styles can do */
        TRY(md_pair_single(*compute->pair, k / system->type_count, k % system->type_count,
                           (double)INFINITY, &(MdPairValue){0}));
    const int phase = port_timer_switch(system->timer, MD_PHASE_FORCE);
    MdGroupGroupSums sums = sum_own_pairs(self, system);
    port_timer_switch(system->timer, phase);
    double totals[4];
    md_thermo_total(system, sums.sum, 4, totals);
    if (!isfinite(totals[0] + totals[1] + totals[2] + totals[3])) {
        TRY(md_thermo_measure(system, &(MdThermo){0})); /* which can name an atom */
        return RUN_FAILED("step %lld: a sum of compute %s is not finite", (long long)system->step,
                          compute->id);
    }
    compute->quantity.scalar = totals[0];
    for (int d = 0; d < 3; d++) compute->quantity.values[d] = totals[1 + d];
    self->revision = system->revision;
    return STATUS_OK;
}

static void release(MdCompute *compute, MdSystem *system) {
    (void)system;
    MdBetween *between = &((GroupGroup *)compute)->between;
    PORT_DESTROY(&between->roles);
    PORT_DESTROY(&between->f);
    PORT_DESTROY(&between->tally);
}

static const bool extensive[3] = {true, true, true};

const MdComputeStyle md_compute_group_group = {
    .syntax = {"group/group", sizeof(GroupGroup), arguments, .takes_group = true},
    .shape = {.has_scalar = true, .scalar_is_extensive = true, .rows = 3, .extensive = extensive},
    .tally = {MD_TALLY_SCALARS, MD_TALLY_SCALARS}, /* a sign that the lists are current */
    .setup = setup,
    .measure = measure,
    .release = release};

#endif
