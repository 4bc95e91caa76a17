#include "md/domain/balance.h"

#include "base/memory.h"
#include "md/domain/bisect.h"

#include <stdlib.h>

/* Lists the cuts of a tree along one axis in ascending order. */
static void read_planes(const MdCut *cuts, MdPart part, double *planes) {
    if (part.ranks == 1) return;
    planes[part.first + cuts[part.cut].below] = cuts[part.cut].at;
    for (int upper = 0; upper < 2; upper++)
        read_planes(cuts, md_part_half(part, cuts, upper), planes);
}

/* The planes across an axis are the cuts of a grid that has only that axis. */
static int shift_planes(MdSystem *system, int axis, double width) {
    MdDomain *domain = &system->domain;
    int line[3] = {1, 1, 1};
    const int parts = line[axis] = domain->grid[axis];
    const MdBisection bisection = {md_cuts_of_grid(line, domain->planes), parts, false, width};
    const int rounds = md_bisect(&bisection, system);
    read_planes(bisection.cuts, md_part_whole(parts), domain->planes[axis]);
    free(bisection.cuts);
    return rounds;
}

static void place_planes(MdDomain *domain, int axis, const double *given) {
    md_domain_space_evenly(domain, axis);
    for (int k = 1; given && k < domain->grid[axis]; k++) domain->planes[axis][k] = given[k - 1];
}

void md_balance_apply(MdBalance *balance, const MdBalanceRule *rule, MdSystem *system,
                      MdMigration *migration, MdLoad load, double halo_width) {
    MdDomain *domain = &system->domain;
    balance->before = balance->after = load;
    balance->rounds = 0;
    if (domain->ranks == 1 || load.imbalance <= rule->threshold) return;

    for (int d = 0; d < 3; d++) {
        if (!rule->axes[d] || domain->grid[d] == 1) continue;
        if (rule->style == MD_BALANCE_SHIFT) balance->rounds += shift_planes(system, d, halo_width);
        if (rule->style == MD_BALANCE_PLANES) place_planes(domain, d, rule->planes[d]);
    }
    const MdBisection bisection = {md_cuts_of_grid(domain->grid, domain->planes), domain->ranks,
                                   rule->style == MD_BALANCE_BISECT, halo_width};
    if (rule->style == MD_BALANCE_STAGGER || rule->style == MD_BALANCE_BISECT)
        balance->rounds = md_bisect(&bisection, system);
    md_domain_set_cuts(domain, bisection.cuts);
    balance->after = md_migrate_far(migration);
    balance->count++;
}

void md_balance_start(MdBalance *balance, const MdBalanceRule *rule) {
    balance->has_rule = rule;
    if (rule) balance->rule = *rule;
    balance->looked_at = -1;
    balance->count = 0;
    balance->after = (MdLoad){0};
}

/* By default, a large imbalance is mended at once. A small one is mended when it has wasted about
 * as much time as that takes, unless it is no more than chance gives a uniform system. */
static bool is_due_by_default(MdBalance *balance, const MdSystem *system, MdLoad load) {
    const double large = 0.11, few_atoms = 4, steps_of_a_rebalance = 10;
    const double mean = fmax((double)system->atoms.total, 1) / system->domain.ranks;
    const double chance = 0.01 + 2 / sqrt(mean);
    /* Some loads cannot be even, so this counts from the best that has been reached. */
    balance->after.imbalance = fmin(balance->after.imbalance, load.imbalance);
    const double excess = load.imbalance - fmax(1, balance->after.imbalance - 0.02);
    const double steps = balance->looked_at < 0 ? 0 : (double)(system->step - balance->looked_at);
    balance->waste = fmax(0, balance->waste + steps * (excess - chance));
    return excess > fmax(large, few_atoms / mean) || balance->waste > steps_of_a_rebalance;
}

static MdBalanceRule default_rule(const MdBalance *balance, const MdDomain *domain) {
    const MdBalanceStyle style = balance->comm_style == MD_COMM_STYLE_BRICK ? MD_BALANCE_SHIFT
                                 : domain->is_grid_given                    ? MD_BALANCE_STAGGER
                                                                            : MD_BALANCE_BISECT;
    return (MdBalanceRule){style, .axes = {true, true, true}};
}

/* A fix looks at the first rebuild of a run, and at the first after each multiple of its interval.
 */
static bool is_due_by_rule(const MdBalance *balance, int64_t step) {
    const int64_t every = balance->rule.every;
    return balance->looked_at < 0 || (every && step / every > balance->looked_at / every);
}

void md_balance_update(MdBalance *balance, MdSystem *system, MdMigration *migration, MdLoad load,
                       double halo_width) {
    const bool is_due = balance->has_rule
                            ? is_due_by_rule(balance, system->step)
                            : !balance->is_manual && is_due_by_default(balance, system, load);
    balance->looked_at = system->step;
    if (!is_due) return;
    const MdBalanceRule rule =
        balance->has_rule ? balance->rule : default_rule(balance, &system->domain);
    md_balance_apply(balance, &rule, system, migration, load, halo_width);
    balance->waste = 0;
}
