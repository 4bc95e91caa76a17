/* comm_style, balance and fix balance: where the box is cut between the ranks. */
#include "script/commands/commands.h"

#include "md/domain/faces.h"
#include "md/setup/distribute.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

static MdBalance *balance_of(DriverSession *session) {
    return &session->simulation->neighbor->balance;
}

Status script_command_comm_style(DriverSession *session, ScriptWords *words) {
    const bool tiled = script_take_keyword(words, "the style", "brick tiled", NULL);
    TRY(script_words_end(words));
    balance_of(session)->comm_style = tiled ? MD_COMM_STYLE_TILED : MD_COMM_STYLE_BRICK;
    if (tiled || session->system->atoms.total == 0) return STATUS_OK;
    const MdBalanceRule back_to_grid = {.style = MD_BALANCE_PLANES};
    return md_distribute_balanced(session->system, balance_of(session), &back_to_grid);
}

/* The search always goes on until each cut is in its place, so the limits on it change nothing. */
static void take_shift(ScriptWords *words, MdBalanceRule *rule) {
    const char *letter = script_take_text(words, "the axes");
    if (!*letter) script_words_reject(words, "the axes are missing");
    for (; *letter; letter++) {
        const int axis = *letter - 'x';
        if (axis < 0 || axis > 2 || rule->axes[axis])
            script_words_reject(words, "the axes must be some of x, y and z, each at most once");
        else
            rule->axes[axis] = true;
    }
    script_take_int(words, "the number of iterations", 1, INT_MAX);
    script_take_not_negative(words, "the threshold at which to stop");
}

/* Returns whether there are weights. They would change only the speed, and so can be ignored. */
static bool take_keywords(ScriptWords *words) {
    enum { GROUP, NEIGH, TIME };
    const bool has_weights = script_words_left(words);
    while (script_words_left(words)) {
        script_take_keyword(words, "the keyword", "weight", "out sort");
        const int style = script_take_keyword(words, "the weight", "group neigh time", "var store");
        const int count =
            style == GROUP ? script_take_int(words, "the number of groups", 1, words->count) : 1;
        for (int k = 0; k < count; k++) {
            if (style == GROUP) script_take_text(words, "the group");
            script_take_positive(words, "the weight");
        }
    }
    return has_weights;
}

static Status end_rule(DriverSession *session, ScriptWords *words, const MdBalanceRule *rule) {
    const bool has_weights = take_keywords(words);
    TRY(script_words_end(words));
    TRY(script_require_box(session));
    if (rule->style == MD_BALANCE_BISECT && balance_of(session)->comm_style == MD_COMM_STYLE_BRICK)
        return BAD_INPUT("rcb does not make a grid, and so needs comm_style tiled");
    if (rule->style != MD_BALANCE_BISECT) md_domain_take_usual_grid(&session->system->domain);
    if (has_weights)
        driver_log_printf(session->log,
                          "Note: 'weight' changes nothing; the load is the number of atoms\n");
    return STATUS_OK;
}

/* --- balance. */

/* Returns the number of fractions. */
static int take_planes(ScriptWords *words, double *planes) {
    int count = 0;
    do {
        const double plane = planes[count++] = script_take_double(words, "the fraction of the box");
        if (!(plane > (count > 1 ? planes[count - 2] : 0) && plane < 1))
            script_words_reject(words, "the fractions must ascend, and lie between 0 and 1");
    } while (script_words_left(words) && strchr("+-.0123456789", *script_words_peek(words)));
    return count;
}

/* The cells of a subdomain's halo are as thin as the subdomain, and so must not be too many. */
static Status check_planes(const MdSystem *system, int axis, const double *planes, int count) {
    const int ranks = system->domain.grid[axis];
    if (count != ranks - 1)
        return BAD_INPUT("the grid has %d rank%s along %c, which takes %d fraction%s and not %d",
                         ranks, ranks == 1 ? "" : "s", 'x' + axis, ranks - 1, ranks == 2 ? "" : "s",
                         count);
    const double least = system->units.skin / 100;
    for (int k = 0; k < ranks; k++) {
        const double fraction = (k < count ? planes[k] : 1) - (k ? planes[k - 1] : 0);
        if (fraction * md_box_length(&system->domain.box, axis) < least)
            return BAD_INPUT("a subdomain would be thinner than the limit of %g", least);
    }
    return STATUS_OK;
}

/* `room` has space for a number for each word. */
static Status read_rule(DriverSession *session, ScriptWords *words, MdBalanceRule *rule,
                        double *room) {
    enum { SHIFT = 3, RCB };
    int counts[3] = {0};
    /* Unlike the fix, the command also acts if the imbalance equals the threshold. */
    rule->threshold = nextafter(script_take_double(words, "the threshold"), -HUGE_VAL);
    int style = script_take_keyword(words, "the style", "x y z shift rcb", NULL);
    rule->style = style == SHIFT ? MD_BALANCE_SHIFT
                  : style == RCB ? MD_BALANCE_BISECT
                                 : MD_BALANCE_PLANES;
    if (style == SHIFT) take_shift(words, rule);
    while (style < SHIFT) {
        rule->axes[style] = true;
        rule->planes[style] = script_words_accept(words, "uniform") ? NULL : room;
        if (rule->planes[style]) room += counts[style] = take_planes(words, room);
        if (strlen(script_words_peek(words)) != 1) break;
        style = script_take_keyword(words, "the axis", "x y z", NULL);
    }
    TRY(end_rule(session, words, rule));
    for (int d = 0; d < 3; d++)
        if (rule->planes[d]) TRY(check_planes(session->system, d, rule->planes[d], counts[d]));
    return STATUS_OK;
}

static void print_outcome(DriverSession *session, bool is_grid) {
    const MdBalance *balance = balance_of(session);
    const MdDomain *domain = &session->system->domain;
    driver_log_printf(session->log,
                      "Balancing ...\n"
                      "  iteration count = %d\n"
                      "  initial/final maximal load/proc = %.0f %.0f\n"
                      "  initial/final imbalance factor  = %.8g %.8g\n",
                      balance->rounds, balance->before.most, balance->after.most,
                      balance->before.imbalance, balance->after.imbalance);
    for (int d = 0; d < 3 && is_grid; d++) {
        driver_log_printf(session->log, "  %c cuts:", 'x' + d);
        for (int k = 0; k <= domain->grid[d]; k++)
            driver_log_printf(session->log, " %.8g", domain->planes[d][k]);
        driver_log_printf(session->log, "\n");
    }
    driver_log_printf(session->log,
                      "  the cuts no longer follow the atoms, unless a fix balance moves them\n");
}

Status script_command_balance(DriverSession *session, ScriptWords *words) {
    MdBalance *balance = balance_of(session);
    MdBalanceRule rule = {0};
    double *room = BASE_NEW(double, words->count + 1);
    Status status = read_rule(session, words, &rule, room);
    if (!status) status = md_faces_shrink_wrap(session->system);
    if (!status) status = md_distribute_balanced(session->system, balance, &rule);
    free(room);
    TRY(status);
    session->system->domain.are_cuts_given = true;
    print_outcome(session,
                  rule.style != MD_BALANCE_BISECT && balance->before.imbalance > rule.threshold);
    return STATUS_OK;
}

/* --- fix balance. */

typedef struct {
    MdFix fix;
    MdBalanceRule rule;
    const MdBalance *balance;
    double outputs[3];
} FixBalance;

static const MdBalanceRule *rule_of(const MdFix *fix) {
    return &((const FixBalance *)fix)->rule;
}

static void output(MdFix *fix, MdSystem *system, MdQuantity *quantity) {
    (void)system;
    FixBalance *self = (FixBalance *)fix;
    self->outputs[0] = self->balance->after.most;
    self->outputs[1] = self->balance->rounds;
    self->outputs[2] = self->balance->before.imbalance;
    *quantity = (MdQuantity){.has_scalar = true,
                             .scalar = self->balance->after.imbalance,
                             .rows = BASE_LENGTH(self->outputs),
                             .values = self->outputs};
}

static const MdFixStyle balance_style = {
    .syntax = {"balance", .size = sizeof(FixBalance)}, .balance_rule = rule_of, .output = output};

Status script_command_fix_balance(DriverSession *session, ScriptWords *words) {
    MdBalanceRule rule = {.every = script_take_long(words, "the interval", 0, INT32_MAX)};
    rule.threshold = script_take_double(words, "the threshold");
    rule.style = script_take_keyword(words, "the style", "shift rcb", "report") ? MD_BALANCE_BISECT
                                                                                : MD_BALANCE_SHIFT;
    if (rule.style == MD_BALANCE_SHIFT) take_shift(words, &rule);
    TRY(end_rule(session, words, &rule));
    FixBalance *self = (FixBalance *)md_fix_create(&balance_style, words->id);
    self->rule = rule;
    self->balance = balance_of(session);
    return md_simulation_add_fix(session->simulation, &self->fix);
}
