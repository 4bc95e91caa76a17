/* One simulation: its atoms, their box and potential, and where it runs. */
#ifndef MD_SYSTEM_H
#define MD_SYSTEM_H

#include "comm/comm.h"
#include "md/atoms.h"
#include "md/domain.h"
#include "md/fix.h"
#include "md/neighbor.h"
#include "md/pair.h"
#include "md/units.h"

/* How pair terms are computed and summed. */
typedef enum {
    MD_ARITHMETIC_DOUBLE,
    MD_ARITHMETIC_MIXED, /* pair terms in float, all else in double */
    MD_ARITHMETIC_EXACT  /* double, with the same bits on every machine */
} MdArithmetic;

/* The phases of MdSystem.timer. An engine that fuses has joined steps count as Force. */
typedef enum {
    MD_PHASE_FORCE,
    MD_PHASE_NEIGH,
    MD_PHASE_COMM,
    MD_PHASE_MODIFY,
    MD_PHASE_OUTPUT,
    MD_PHASE_OTHER,
    MD_PHASE_COUNT
} MdPhase;

typedef struct {
    const MdEngine *engine;
    MdArithmetic arithmetic;
    bool half_list, ghost_newton; /* for the engines that have these choices */
    double weight;                /* this rank's share of the box, or 0 */
} MdOptions;

struct MdSystem {
    PortExec *exec;
    Comm *comm;
    MdOptions options;

    /* What an input sets. A new system has lj units and LAMMPS's defaults. */
    MdUnits units;
    MdDomain domain;
    MdAtoms atoms;
    int type_count;            /* 0 until there is a box */
    double mass[MD_MAX_TYPES]; /* 0 until set */
    MdPair *pair;
    MdNeighbor neighbor;
    MdFix *fixes; /* a list, in the order of their definitions */
    double timestep;
    double time; /* simulated so far, with whatever time steps */
    int64_t step;
    int64_t step_offset; /* what renumbering has taken off `step`: the sum never goes back */

    /* What a run keeps. */
    int64_t run_first, run_last; /* the steps that it starts and ends at */
    double run_first_time;
    int64_t ramp_before, ramp_after; /* how many steps a ramp reaches beyond each of those */
    PortDoubles type_mass;           /* `mass` for kernels: see md_system_upload_masses */
    PortDoubles half_kick;           /* timestep / 2 * ftm2v / mass, for each type */
    MdColumns tally;                 /* (atom, column); only its sums over the atoms count */
    MdTally tallied;                 /* what the last force computation put there */
    PortDoubles mvv;                 /* each atom's m v^2 as a half kick would leave it */
    bool velocities_changed;         /* by a fix, after the integrator had finished the last step */
    bool has_mvv;                    /* whether the last force computation filled that */
    MdCells cells;
    struct MdWatch *watch;
    struct MdSort *sort;
    struct MdMigration *migration;
    struct MdHalo *halo;
    void *engine_state;
    PortTimer *timer;
};

/* Borrows exec and comm. */
MdSystem *md_system_create(PortExec *exec, Comm *comm, const MdOptions *options);
void md_system_destroy(MdSystem *system);

/* `grid` is the rank grid wanted, with 0 for any. Collective. */
MUST_USE Status md_system_create_box(MdSystem *system, MdBox box, int type_count,
                                     const int grid[3]);

/* Refuses at once a system of so many atoms, if it is past a limit or too large for the memory.
 * Collective. */
MUST_USE Status md_system_check_size(MdSystem *system, double atoms);

/* After atoms were added, however far outside the box: wraps them into it, sends them to their
 * owners, drops those whose id is 0, and updates atoms.total. Collective. */
MUST_USE Status md_system_distribute(MdSystem *system);

/* In exact arithmetic, refuses a quantity whose sums would lose their digits, as in SI units. */
MUST_USE Status md_system_check_scale(const MdSystem *system, const char *what, double size);

/* Fills type_mass and half_kick. Fails if a mass is not set, or out of scale. */
MUST_USE Status md_system_upload_masses(MdSystem *system);

/* The number of atoms of each type. Collective. */
void md_system_count_types(MdSystem *system, int64_t counts[MD_MAX_TYPES]);

/* Takes over the pair style, which may be NULL. */
void md_system_set_pair(MdSystem *system, MdPair *pair);

/* Takes over the fix, even on failure. It takes the place of one of the same id and style. */
MUST_USE Status md_system_add_fix(MdSystem *system, const char *id, MdFix *fix);
MdFix *md_system_find_fix(MdSystem *system, const char *id);
void md_system_remove_fix(MdSystem *system, MdFix *fix);

/* How far along this run's ramps a step lies, from 0 to 1. */
static inline double md_system_ramp_fraction(const MdSystem *system, int64_t step) {
    const int64_t first = system->run_first - system->ramp_before;
    const int64_t steps = system->run_last + system->ramp_after - first;
    return steps ? (double)(step - first) / (double)steps : 0;
}

static inline bool md_system_is_exact(const MdSystem *system) {
    return system->options.arithmetic == MD_ARITHMETIC_EXACT;
}

#endif
