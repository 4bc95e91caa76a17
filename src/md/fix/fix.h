/* A fix acts at set points of each step: it is an integrator, a thermostat or a sampler. Each style
 * is one file in this folder, and one row in styles.c. Its struct starts with an MdFix.
 *
 * The hooks have the names that LAMMPS gives them, and md/step/verlet.c shows where each is called.
 * They are collective and optional. The fixes act in the order in which they were defined. */
#ifndef MD_FIX_FIX_H
#define MD_FIX_FIX_H

#include "md/compute/compute.h"
#include "md/force/pair.h"

typedef struct MdFix MdFix;

typedef struct {
    MdSyntax syntax;
    bool integrates; /* it moves the atoms of its group; an atom takes one such fix at most */
    bool changes_box;
    /* Its end_of_step changes the box and the positions, but neither reads nor changes a velocity
     * or a force. So it can as well come before the second half kick. */
    bool deforms;
    /* It measures a temperature, by default through a new compute ID_temp. A barostat also gets
     * ID_press, and both are then of all atoms. */
    bool has_thermometer, has_barometer;
    /* Its post_force gives the atoms a potential energy, which is the first of MdFix.sums. */
    bool has_potential;
    bool acts_in_minimize; /* the minimizer calls its setup and its post_force too */
    bool samples;          /* its end_of_step only measures the system, and may need any tally */
    MdTally tally;         /* what it needs from the forces of every step */
    /* The doubles in its struct that a restart file keeps, as MD_INTO gives them. They must be the
     * same on every rank, and current after each whole step. */
    struct {
        size_t offset, size;
    } state;
    /* Takes a state of another size from an older release's file, or returns false. */
    bool (*read_old_state)(MdFix *fix, const MdSystem *system, const double *state, int count);

    /* Runs once, when the fix is defined. */
    Status (*define)(MdFix *fix, MdSystem *system);
    /* Starts every run before anything else does, even one that `resumes` without a set-up. */
    Status (*begin_run)(MdFix *fix, MdSystem *system, bool resumes);
    /* Starts every run, once the pair forces are there. Its own post_force follows. */
    Status (*setup)(MdFix *fix, MdSystem *system);
    /* The first half of a step, which moves the atoms. */
    void (*initial_integrate)(MdFix *fix, MdSystem *system);
    /* Corrects the positions, once all integrators have moved the atoms. */
    void (*post_integrate)(MdFix *fix, MdSystem *system);
    /* Adds to the forces. */
    void (*post_force)(MdFix *fix, MdSystem *system);
    /* The second half of a step. */
    void (*final_integrate)(MdFix *fix, MdSystem *system);
    /* Ends the steps that are multiples of MdFix.every. Or else next_step chooses them: it gives
     * the first from `step` on. */
    Status (*end_of_step)(MdFix *fix, MdSystem *system);
    int64_t (*next_step)(const MdFix *fix, int64_t step);

    /* The rule by which the rebuilds are to balance the load. */
    const MdBalanceRule *(*balance_rule)(const MdFix *fix);

    /* The energy that it has handed to a bath, which is its scalar output. Collective. */
    double (*energy)(const MdFix *fix, const MdSystem *system);
    /* Fills in its other outputs. */
    void (*output)(MdFix *fix, MdSystem *system, MdQuantity *quantity);
    /* Fails if its kernels have noted a fault (md/force/fault.h). Collective. */
    Status (*find_fault)(MdFix *fix, MdSystem *system);
    /* Frees what its struct points to. */
    void (*release)(MdFix *fix, MdSystem *system);

    /* The rest let md/step/fused.c take the same steps faster. A new fix can leave them out. */

    /* It is plain velocity Verlet, so another kernel may do its kicks and its drift for it. */
    bool is_plain_verlet;
    /* On one rank, its hooks within a step only launch kernels, and change nothing on the host. So
     * the host may call them ahead of the device, and again for skipped steps (md/step/lead.h). */
    bool can_run_ahead;
    /* Its kernels change the box or can fail, so the host calls catch_up before each rebuild. */
    bool is_watched;
    /* For a fix whose state is on the device: brings the host's copy up to date, and reports any
     * failure. It is called once the device has done all that was launched. */
    Status (*catch_up)(MdFix *fix, MdSystem *system);
    /* Asks the force kernel for what final_integrate or fused_pass will need. */
    void (*request)(MdFix *fix, MdForceRequest *request);
    /* Does this step's final_integrate and the next step's initial_integrate in one pass. A fix
     * that does not integrate does its own post_force, and then that work for a plain integrator.
     */
    void (*fused_pass)(MdFix *fix, MdSystem *system);
    bool cannot_keep_closing; /* that pass does not serve a step with output: see closing.h */
} MdFixStyle;

/* Gives a fix the present value of one of its variables. Collective. */
typedef struct {
    Status (*evaluate)(void *context, MdFix *fix, MdValue *value);
    void *context;
} MdEvaluator;

struct MdFix {
    const MdFixStyle *style;
    char *id;
    MdGroup group;
    int64_t every;        /* 1 unless an argument sets it */
    MdNeighbor *neighbor; /* from its first run on */

    int box_axes;     /* those that it changes; each takes one such fix at most */
    bool cannot_fuse; /* in this run, its fused_pass must not be used */

    /* The computes through which it measures, and from the start of a run their thermometers. */
    char *temperature_id, *pressure_id;
    const MdThermometer *thermometer, *pressure_thermometer;

    /* On a step that tallies the energy, post_force leaves this rank's MdSums for its outputs here,
     * in device memory. */
    PortDoubles sums;
    bool adds_energy;          /* its potential energy counts as the system's */
    bool potential_is_unknown; /* its forces are not the slope of that energy */

    MdEvaluator evaluator;
    bool measures;   /* its variables depend on the atoms or the box, and not only on the clock */
    bool is_untried; /* they may have been redefined since it last evaluated them */
    MdTally tally;   /* what it needs from each step's forces, if that is more than its style's */

    /* For one that samples: it needs no more than a record of the thermo sums, and its next_step
     * does not depend on what it has sampled. So its end_of_step may come later. */
    bool defers;
    bool is_acted_on; /* but another fix's variable reads its output, which so cannot wait */
    int unread;       /* if it defers: MD_UNREAD_ flags */
    bool skips_tally; /* it samples nothing of the forces, the energy or the virial */
    MdFix *next;
};

/* The table of the styles. It ends with NULL. */
extern const MdFixStyle *const md_fix_styles[];
extern const MdFixStyle md_fix_nve;

/* A fix whose arguments are still to be filled in. */
MdFix *md_fix_create(const MdFixStyle *style, const char *id);
void md_fix_destroy(MdFix *fix, MdSystem *system);

/* Puts the fix at the end of the list, or in the place of one with the same id and style. Takes it
 * over even on failure. */
MUST_USE Status md_fixes_add(MdFix **list, MdFix *fix, MdSystem *system);
/* NULL if none has that id. */
MdFix *md_fixes_find(MdFix **list, const char *id);
void md_fixes_remove(MdFix **list, MdFix *fix, MdSystem *system);

/* Starts a run of one fix: finds its thermometers, and calls its setup and its post_force. */
MUST_USE Status md_fix_setup(MdFix *fix, MdNeighbor *neighbor, MdCompute *computes);
/* Evaluates its variables, and calls its post_force if it has one. */
MUST_USE Status md_fix_post_force(MdFix *fix, MdSystem *system);

/* Each calls that hook of all the fixes. md_fixes_initial_integrate goes on to post_integrate. */
MUST_USE Status md_fixes_begin_run(MdFix *fixes, MdSystem *system, bool resumes);
MUST_USE Status md_fixes_setup(MdFix *fixes, MdNeighbor *neighbor, MdCompute *computes);
MUST_USE Status md_fixes_initial_integrate(MdFix *fixes, MdSystem *system);
MUST_USE Status md_fixes_post_integrate(MdFix *fixes, MdSystem *system);
MUST_USE Status md_fixes_post_force(MdFix *fixes, MdSystem *system);
void md_fixes_final_integrate(MdFix *fixes, MdSystem *system);
/* The fix's sums in device memory, for a kernel to fill. */
void *md_fix_sums(MdFix *fix, MdSystem *system);
/* The totals over the ranks of the first `count` of a fix's sums, or zeros before its first run. */
enum { MD_MAX_FIX_SUMS = 7 };
void md_fix_totals(const MdFix *fix, MdSystem *system, int count, double *totals);
/* What the fixes add to the system's potential energy. Collective. */
double md_fixes_potential_energy(const MdFix *fixes, MdSystem *system);
bool md_fixes_add_energy(const MdFix *fixes);

/* Whether it has a hook between the start of a step and its end_of_step. */
static inline bool md_fix_acts_within_step(const MdFix *fix) {
    const MdFixStyle *style = fix->style;
    return style->initial_integrate || style->post_integrate || style->post_force ||
           style->final_integrate;
}

bool md_fix_has_variables(const MdFix *fix);

static inline bool md_fix_can_run_ahead(const MdFix *fix) {
    return fix->style->can_run_ahead && !fix->measures && !fix->is_untried;
}

/* A selection of the fixes. */
typedef enum {
    MD_ALL_FIXES,
    MD_SAMPLING_FIXES,
    MD_ACTING_FIXES, /* those that do not sample */
    MD_DEFORMING_FIXES,
    MD_RESCALING_FIXES, /* those that neither sample nor deform */
    MD_WAITING_FIXES,   /* those whose end_of_step needs the device to have reached the step */
    MD_WATCHED_FIXES
} MdFixChoice;

MUST_USE Status md_fixes_end_of_step(MdFix *fixes, MdSystem *system, MdFixChoice choice);
/* Does nothing while the host is ahead of the device. */
MUST_USE Status md_fixes_catch_up(MdFix *fixes, MdSystem *system, MdFixChoice choice);

/* The `setup` hook of a fix that also samples on a run's first step. */
MUST_USE Status md_fix_sample_if_due(MdFix *fix, MdSystem *system);

/* The first step from `step` on at which the fix, or a chosen one, has its end_of_step, or
 * INT64_MAX. */
int64_t md_fix_next_step(const MdFix *fix, int64_t step);
int64_t md_fixes_next_step(const MdFix *fixes, int64_t step, MdFixChoice choice);

/* What the fixes ask of a step's force computation, which is to tally at least `tally`. */
MdForceRequest md_fixes_request(MdFix *fixes, const MdSystem *system, MdTally tally);

/* That of the last fix that has one, or NULL. */
const MdBalanceRule *md_fixes_balance_rule(const MdFix *fixes);

bool md_fixes_change_box(const MdFix *fixes);
bool md_fixes_deform(const MdFix *fixes);

/* `tally`, or more if a fix needs more. */
MdTally md_fixes_tally(const MdFix *fixes, MdTally tally);

/* What a restart file keeps of the fix, and how many doubles that is. */
double *md_fix_state(MdFix *fix, int *count);

/* The first multiple of `every` from `step` on; INT64_MAX if `every` is 0 or there is none. */
static inline int64_t md_next_multiple(int64_t step, int64_t every) {
    if (every <= 0) return INT64_MAX;
    const int64_t gap = (every - step % every) % every;
    return gap > INT64_MAX - step ? INT64_MAX : step + gap;
}

#endif
