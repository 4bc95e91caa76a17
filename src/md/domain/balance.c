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
    balance->next_step = INT64_MIN;
    balance->count = 0;
    balance->after = (MdLoad){0};
}

/* The default leaves alone what chance does to a uniform system, and a few atoms too many. Where
 * the last rebalance could do no better, it waits until the load has grown worse. */
static MdBalanceRule default_rule(const MdBalance *balance, const MdSystem *system) {
    const double mean = fmax((double)system->atoms.total, 1) / system->domain.ranks;
    const MdBalanceStyle style = balance->comm_style == MD_COMM_STYLE_BRICK ? MD_BALANCE_SHIFT
                                 : system->domain.is_grid_given             ? MD_BALANCE_STAGGER
                                                                            : MD_BALANCE_BISECT;
    return (MdBalanceRule){style,
                           {true, true, true},
                           .threshold = fmax(1.08, 1.03 * balance->after.imbalance) + 8 / mean};
}

void md_balance_update(MdBalance *balance, MdSystem *system, MdMigration *migration, MdLoad load,
                       double halo_width) {
    if (!balance->has_rule) {
        const MdBalanceRule rule = default_rule(balance, system);
        if (!balance->is_manual && load.imbalance > rule.threshold)
            md_balance_apply(balance, &rule, system, migration, load, halo_width);
        else /* what the ranks have now is within reach */
            balance->after.imbalance = fmin(balance->after.imbalance, load.imbalance);
    } else if (system->step >= balance->next_step) {
        const int64_t every = balance->rule.every;
        balance->next_step = every ? system->step - system->step % every + every : INT64_MAX;
        md_balance_apply(balance, &balance->rule, system, migration, load, halo_width);
    }
}
