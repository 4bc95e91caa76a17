#include "md/domain/balance.h"

#include "base/memory.h"
#include "md/domain/quantile.h"

#include <stdlib.h>

/* --- How the cuts are moved. */

static void place_planes(MdDomain *domain, int axis, const double *given) {
    md_domain_space_evenly(domain, axis);
    for (int k = 1; given && k < domain->grid[axis]; k++) domain->planes[axis][k] = given[k - 1];
}

/* Moves the planes from `first` to `last`, but not those two. All atoms count for each plane. */
static int shift_planes(MdSystem *system, int axis, int first, int last, double width) {
    const MdDomain *domain = &system->domain;
    const int middle = (first + last) / 2;
    if (middle == first) return 0;
    double *planes = domain->planes[axis];
    MdQuantile quantile = {md_part_whole(domain->ranks),
                           domain->shares[domain->ranks / domain->grid[axis] * (int64_t)middle],
                           axis, width};
    quantile.part.fractions.lo[axis] = planes[first];
    quantile.part.fractions.hi[axis] = planes[last];
    MdCut cut;
    int rounds = md_quantile_find(&quantile, system, &cut);
    planes[middle] = cut.at;
    rounds += shift_planes(system, axis, first, middle, width);
    return rounds + shift_planes(system, axis, middle, last, width);
}

static int move_planes(const MdBalanceRule *rule, MdSystem *system, MdMigration *migration,
                       double width) {
    MdDomain *domain = &system->domain;
    int rounds = 0;
    for (int d = 0; d < 3; d++) {
        if (rule->axes[d] && rule->style == MD_BALANCE_PLANES)
            place_planes(domain, d, rule->planes[d]);
        if (rule->axes[d] && rule->style == MD_BALANCE_SHIFT)
            rounds += shift_planes(system, d, 0, domain->grid[d], width);
    }
    md_domain_set_cuts(domain, md_cuts_of_grid(domain->grid, domain->planes));
    md_migrate_far(migration);
    return rounds;
}

/* Each rank knows the cuts that lead to its own subdomain, and has zeros for the others. One
 * reduction gives all ranks the whole tree, and the most rounds of any. */
static int share_cuts(MdSystem *system, MdCut *cuts, int rounds) {
    const int64_t count = system->domain.ranks - 1;
    double *numbers = BASE_NEW(double, 2 * count + 1);
    for (int64_t k = 0; k < count; k++) {
        numbers[2 * k] = cuts[k].at;
        numbers[2 * k + 1] = 3.0 * cuts[k].below + cuts[k].axis;
    }
    numbers[2 * count] = rounds;
    comm_reduce_doubles(system->comm, COMM_MAX, numbers, (int)(2 * count + 1));
    for (int64_t k = 0; k < count; k++)
        cuts[k] = (MdCut){numbers[2 * k], (int)fmod(numbers[2 * k + 1], 3),
                          (int)(numbers[2 * k + 1] / 3)};
    rounds = (int)numbers[2 * count];
    free(numbers);
    return rounds;
}

/* Recursive coordinate bisection (Berger and Bokhari, IEEE Trans. Comput. C-36, 570). The ranks of
 * a part find its cut and send the atoms across it, and each half then goes on by itself. To keep
 * the grid, the cuts have the axes and the numbers of ranks that they have in it. */
static int bisect(MdSystem *system, MdMigration *migration, bool keeps_grid, double width) {
    MdDomain *domain = &system->domain;
    MdCut *cuts = BASE_NEW(MdCut, domain->ranks);
    md_domain_set_cuts(domain, md_cuts_of_grid(domain->grid, domain->planes));
    MdPart part = md_part_whole(domain->ranks);
    int rounds = 0;
    for (int level = 0; level < domain->depth; level++) { /* no halving is deeper than the grid's */
        if (part.ranks > 1) {
            MdCut *cut = &cuts[part.cut];
            *cut = keeps_grid ? domain->cuts[part.cut] : (MdCut){0, MD_ANY_AXIS, part.ranks / 2};
            const double *shares = domain->shares + part.first;
            const double share =
                (shares[cut->below] - shares[0]) / (shares[part.ranks] - shares[0]);
            rounds += md_quantile_find(&(MdQuantile){part, share, cut->axis, width}, system, cut);
        }
        part = md_migrate_across(migration, cuts, part);
    }
    rounds = share_cuts(system, cuts, rounds);
    md_domain_set_cuts(domain, cuts);
    return rounds;
}

void md_balance_apply(MdBalance *balance, const MdBalanceRule *rule, MdSystem *system,
                      MdMigration *migration, MdLoad load, double halo_width) {
    balance->before = balance->after = load;
    balance->rounds = 0;
    if (system->domain.ranks == 1 || load.imbalance <= rule->threshold) return;
    const bool staggers = rule->style == MD_BALANCE_STAGGER;
    balance->rounds = staggers || rule->style == MD_BALANCE_BISECT
                          ? bisect(system, migration, staggers, halo_width)
                          : move_planes(rule, system, migration, halo_width);
    balance->after = md_migration_load(migration);
    balance->count++;
}

/* --- When they are moved. */

void md_balance_start(MdBalance *balance, const MdBalanceRule *rule) {
    balance->has_rule = rule;
    if (rule) balance->rule = *rule;
    balance->checked_at = -1;
    balance->count = 0;
    balance->best = 0;
}

/* By default, a large imbalance is mended at once. A small one is mended when it has wasted about
 * as much time as that takes, unless it is no more than chance gives a uniform system. */
static bool is_due_by_default(MdBalance *balance, const MdSystem *system, MdLoad load) {
    const double large_excess = 0.11, few_atoms = 4, steps_of_a_rebalance = 10,
                 error_of_cuts = 0.02;
    const double mean = fmax((double)system->atoms.total, 1) / system->domain.ranks;
    const double counting_noise = 0.01 + 2 / sqrt(mean);
    /* Some loads cannot be even, so this counts from the best that has been reached. */
    balance->best = fmin(balance->best, load.imbalance);
    const double excess = load.imbalance - fmax(1, balance->best - error_of_cuts);
    const double steps = balance->checked_at < 0 ? 0 : (double)(system->step - balance->checked_at);
    balance->waste = fmax(0, balance->waste + steps * (excess - counting_noise));
    return excess > fmax(large_excess, few_atoms / mean) || balance->waste > steps_of_a_rebalance;
}

static MdBalanceRule default_rule(const MdBalance *balance, const MdDomain *domain) {
    const MdBalanceStyle style = balance->comm_style == MD_COMM_STYLE_BRICK ? MD_BALANCE_SHIFT
                                 : domain->is_grid_given                    ? MD_BALANCE_STAGGER
                                                                            : MD_BALANCE_BISECT;
    return (MdBalanceRule){style, .axes = {true, true, true}};
}

/* A fix acts at the first rebuild of a run, and at the first after each multiple of its interval.
 */
static bool is_due_by_rule(const MdBalance *balance, int64_t step) {
    const int64_t every = balance->rule.every;
    return balance->checked_at < 0 || (every && step / every > balance->checked_at / every);
}

void md_balance_update(MdBalance *balance, MdSystem *system, MdMigration *migration, MdLoad load,
                       double halo_width) {
    const bool is_due = balance->has_rule ? is_due_by_rule(balance, system->step)
                                          : !system->domain.are_cuts_given &&
                                                is_due_by_default(balance, system, load);
    balance->checked_at = system->step;
    if (!is_due) return;
    const MdBalanceRule rule =
        balance->has_rule ? balance->rule : default_rule(balance, &system->domain);
    md_balance_apply(balance, &rule, system, migration, load, halo_width);
    balance->best = balance->after.imbalance;
    balance->waste = 0;
}
