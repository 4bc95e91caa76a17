/* A fix acts at set points of each step: it is an integrator, a thermostat or a sampler. The points
 * have the names that LAMMPS gives them. Each style's struct starts with an MdFix.
 *
 * Hooks are collective and may be NULL. At each point they run in the order of the fixes. */
#ifndef MD_FIX_H
#define MD_FIX_H

#include "md/engine.h"

typedef struct MdFix MdFix;

enum { MD_MAX_FIX_VALUES = 160 };

typedef struct {
    const char *name;
    bool integrates; /* a system takes one such fix at most */
    bool changes_box;
    bool samples;        /* its end_of_step measures the system, and may need any tally */
    bool joins_with_mvv; /* join_steps would like MdSystem.mvv, to spare it a pass */
    MdTally tally;       /* what it needs from every step's forces */

    /* Starts every run, once the pair forces and their tally are there. Its post_force follows. */
    Status (*setup)(MdFix *fix, MdSystem *system);
    /* The first half of a step, which moves the atoms. */
    void (*initial_integrate)(MdFix *fix, MdSystem *system);
    /* Adds to the forces. */
    void (*post_force)(MdFix *fix, MdSystem *system);
    /* The second half of a step. */
    void (*final_integrate)(MdFix *fix, MdSystem *system);
    /* In one pass, and with the same bits: post_force and final_integrate of the step before, and
     * initial_integrate of this one. A fix that does not integrate also does fix nve's part. */
    void (*join_steps)(MdFix *fix, MdSystem *system);
    /* After the second half, on the steps that are due: the multiples of MdFix.every, unless
     * next_step is there to give the first such step from `step` on. */
    Status (*end_of_step)(MdFix *fix, MdSystem *system);
    int64_t (*next_step)(const MdFix *fix, int64_t step);

    /* The energy that it has handed to a bath. */
    double (*energy)(const MdFix *fix, const MdSystem *system);
    /* Fills in its vector of outputs, and returns how many there are. */
    int (*vector)(const MdFix *fix, const MdSystem *system, double values[MD_MAX_FIX_VALUES]);
    void (*destroy)(MdFix *fix, MdSystem *system);
} MdFixStyle;

struct MdFix {
    const MdFixStyle *style;
    char *id; /* owned by the system */
    MdFix *next;
    int64_t every;
    double *state; /* what a restart file keeps: the same on every rank, and inside the fix */
    int state_count;
};

/* Each calls that hook of all the fixes. */
MUST_USE Status md_fixes_setup(MdSystem *system);
void md_fixes_initial_integrate(MdSystem *system);
void md_fixes_post_force(MdSystem *system);
void md_fixes_final_integrate(MdSystem *system);
MUST_USE Status md_fixes_end_of_step(MdSystem *system);

/* The first step from `step` on at which the fix's end_of_step is due, or INT64_MAX. */
int64_t md_fix_next_step(const MdFix *fix, int64_t step);

/* The `setup` hook of a fix that also samples on a run's first step. */
MUST_USE Status md_fix_sample_if_due(MdFix *fix, MdSystem *system);

/* The first step from `step` on at which any fix samples, or INT64_MAX. */
int64_t md_fixes_next_sample(const MdSystem *system, int64_t step);

/* `tally`, or more if a fix needs it. */
MdTally md_fixes_tally(const MdSystem *system, MdTally tally);

/* The fix whose join_steps can lead from this step into the next, or NULL. */
MdFix *md_fixes_joiner(const MdSystem *system, int64_t step);

/* The first multiple of `every` from `step` on; INT64_MAX if `every` is 0 or there is none. */
static inline int64_t md_next_multiple(int64_t step, int64_t every) {
    if (every <= 0) return INT64_MAX;
    const int64_t gap = (every - step % every) % every;
    return gap > INT64_MAX - step ? INT64_MAX : step + gap;
}

#endif
