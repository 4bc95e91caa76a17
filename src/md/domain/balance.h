/* Load balancing moves the cuts so that each rank has its share of the atoms. It goes by counts and
 * never by a clock, so a run repeats exactly. docs/balance.md has the user's view. */
#ifndef MD_DOMAIN_BALANCE_H
#define MD_DOMAIN_BALANCE_H

#include "md/domain/migrate.h"

typedef enum {
    MD_BALANCE_PLANES,  /* puts the grid's planes where the rule says */
    MD_BALANCE_SHIFT,   /* moves those planes, so the subdomains stay a grid */
    MD_BALANCE_STAGGER, /* keeps the grid's shape, but each layer and each row has its own cuts */
    MD_BALANCE_BISECT   /* chooses the cuts freely */
} MdBalanceStyle;

typedef struct {
    MdBalanceStyle style;
    bool axes[3];     /* along which the planes move */
    double threshold; /* the imbalance above which it acts */
    int64_t every;    /* the steps between two checks of the load; 0 for the start of a run only */
    const double *planes[3]; /* grid - 1 fractions of the box, or NULL for even spaces */
} MdBalanceRule;

typedef enum { MD_COMM_STYLE_NOT_GIVEN, MD_COMM_STYLE_BRICK, MD_COMM_STYLE_TILED } MdCommStyle;

/* It starts zeroed. */
typedef struct {
    MdCommStyle comm_style;
    bool has_rule; /* a fix has set the rule for this run */
    MdBalanceRule rule;
    int64_t checked_at; /* the step of the last check of the load, or -1 */
    double best;        /* the least imbalance since the last rebalance, or 0 */
    double waste; /* the steps' worth of time that imbalance has cost since the last rebalance */

    int64_t count; /* of rebalances in this run */
    /* Of the last rebalance. A fix's check that finds the load even enough sets them too. */
    MdLoad before, after;
    int rounds;
} MdBalance;

/* Starts a run under this rule, or under the default one if it is NULL. */
void md_balance_start(MdBalance *balance, const MdBalanceRule *rule);

/* At a rebuild, once the atoms have migrated: rebalances if that is due. Collective. */
void md_balance_update(MdBalance *balance, MdSystem *system, MdMigration *migration, MdLoad load,
                       double halo_width);

/* The same for a rule that applies at once. */
void md_balance_apply(MdBalance *balance, const MdBalanceRule *rule, MdSystem *system,
                      MdMigration *migration, MdLoad load, double halo_width);

#endif
