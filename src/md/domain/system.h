/* The state of a simulation: its atoms, their box, its clock, and the hardware that holds them.
 * Whatever acts on that state, such as the neighbor lists, the pair style and the fixes, is in
 * MdSimulation (md/step/simulation.h). */
#ifndef MD_DOMAIN_SYSTEM_H
#define MD_DOMAIN_SYSTEM_H

#include "comm/account.h"
#include "md/atoms/atoms.h"
#include "md/atoms/units.h"
#include "md/domain/domain.h"
#include "md/domain/exclusions.h"
#include "md/domain/groups.h"

/* The host is always fewer steps than this ahead of the device: see md/step/lead.h. */
enum { MD_MOST_LEAD = 32 };

/* How pair terms are computed and summed. */
typedef enum {
    MD_ARITHMETIC_DOUBLE,
    MD_ARITHMETIC_MIXED, /* pair terms in float, all else in double */
    MD_ARITHMETIC_EXACT  /* double, with the same bits on every machine */
} MdArithmetic;

/* The choices of the command line that stay the same for a whole job. */
typedef struct {
    const struct MdEngine *engine; /* which kernels run */
    MdArithmetic arithmetic;
    bool wraps;                   /* as in the engine's MdListStyle */
    bool half_list, ghost_newton; /* for the engines that have these choices */
    double weight;                /* this rank's share of the box, or 0 */
} MdOptions;

/* The phases of the timer. In a fused step, the time of the integration counts as Force. */
typedef enum {
    MD_PHASE_FORCE,
    MD_PHASE_NEIGH,
    MD_PHASE_COMM,
    MD_PHASE_MODIFY,
    MD_PHASE_OUTPUT,
    MD_PHASE_SYNC, /* in the barriers of md_system_sync */
    MD_PHASE_OTHER,
    MD_PHASE_COUNT
} MdPhase;

/* Parts of a tally that a step's output can do without. The diagonal includes the virial, its
 * trace. */
enum { MD_UNREAD_ENERGY = 1, MD_UNREAD_DIAGONAL = 2, MD_UNREAD_BOTH = 3 };

/* The tally has a row for each atom, with half of the energy and of the virial of each of its
 * pairs. A pair's virial is r_a F_b, for its separation r, its force F and two axes a and b. These
 * are the columns. MD_TALLY_VIRIAL is the trace of the six that follow it. */
enum {
    MD_TALLY_ENERGY,
    MD_TALLY_VIRIAL,
    MD_TALLY_XX,
    MD_TALLY_YY,
    MD_TALLY_ZZ,
    MD_TALLY_XY,
    MD_TALLY_XZ,
    MD_TALLY_YZ,
    MD_TALLY_COLUMNS
};

/* How many of those columns a force computation fills. Most steps need none. */
typedef enum {
    MD_TALLY_NONE = 0,
    MD_TALLY_SCALARS = MD_TALLY_XX,
    MD_TALLY_TENSOR = MD_TALLY_COLUMNS
} MdTally;

/* What a run does when atoms leave the box through a fixed face. */
typedef enum { MD_LOST_ERROR, MD_LOST_WARN, MD_LOST_IGNORE } MdLostRule;

/* Under `fix deform ... remap v`, the periodic images move as the box's lengths change at these
 * rates. An atom of the group that is wrapped into the box takes on its image's velocity. */
typedef struct {
    double rate[3];
    MdGroup group;
} MdFlow;

PORT_VIEW(MdBoxView, MdBox, 1, PORT_LAYOUT_RIGHT, 0);

typedef struct {
    PortExec *exec;
    Comm *comm;
    PortTimer *timer;
    bool timer_syncs; /* see md_system_sync */
    MdOptions options;

    MdUnits units;
    MdDomain domain;
    /* The box and the vector of each periodic shift, where kernels can read them. The kernel of a
     * barostat or of md_remap keeps them up to date, and otherwise md_system_upload_box does. */
    MdBoxView device_box;
    MdPositions shifts;
    MdBox uploaded_box; /* what they hold */
    MdFlow flow;
    MdAtoms atoms;
    MdLostRule lost_rule;
    MdGroupNames groups;
    MdExclusions exclusions;
    int type_count;            /* 0 until there is a box */
    double mass[MD_MAX_TYPES]; /* 0 until it is set */
    PortDoubles type_mass;     /* `mass` where kernels can read it: see md_system_upload_masses */
    PortDoubles half_kick;     /* dt / 2m for each type, in units of velocity over force */
    double uploaded[2][MD_MAX_TYPES]; /* what those two views hold */
    bool velocities_changed; /* by a fix, after the integrator had finished the last step */

    /* The host is launching steps that the device has not reached, so nothing may wait for it. */
    bool is_ahead;
    /* This fused step has output, and so keeps its final velocities in atoms.f: see closing.h. */
    bool keeps_closing;
    /* While the output of an earlier step is written: that step's sums, in place of the atoms. */
    const struct MdThermoSums *recorded;

    double timestep;
    double time; /* simulated so far; the time step may have changed on the way */
    int64_t step;
    int64_t step_offset;         /* step + step_offset counts all steps, across reset_timestep */
    int64_t run_first, run_last; /* the steps at which the present run starts and ends */
    double run_first_time;
    int64_t ramp_before, ramp_after; /* how many steps a ramp reaches beyond each end of the run */

    /* What the pair style leaves here besides the forces. */
    MdColumns tally; /* (atom, column) */
    /* Some compute reads the rows of single atoms, which costs a three-body style more. The present
     * tally is stale if it was made without that in mind. */
    bool reads_atom_tally, tally_is_stale;
    MdTally tallied;   /* how much of it the last force computation filled */
    int64_t revision;  /* counts the force computations and the changes to groups */
    double cutoff;     /* the longest; 0 before the first run */
    bool has_epilogue; /* in this run, the force kernel can do some of the integrator's work */
    /* The tail corrections add tail_energy / V to the energy, and tail_virial / V to P V. */
    double tail_energy, tail_virial;
} MdSystem;

/* A new system has lj units, and neither a box nor atoms. It borrows exec and comm. */
MdSystem *md_system_create(PortExec *exec, Comm *comm, const MdOptions *options);
void md_system_destroy(MdSystem *system);

/* `grid` is the rank grid wanted, with 0 for any. Collective. */
MUST_USE Status md_system_create_box(MdSystem *system, MdBox box, int type_count,
                                     const int grid[3]);

/* Fails if this rank's `bytes`, with those of the ranks that share a pool of memory with it, do not
 * fit. The message starts with "would need". Collective, but ranks may differ in status. */
MUST_USE Status md_memory_check(Comm *comm, const PortQuota *quota, double bytes);

/* Refuses this many atoms if they pass a limit or do not fit into memory. Collective. */
MUST_USE Status md_system_check_size(MdSystem *system, double atoms);

/* In exact arithmetic, refuses a quantity whose sums would lose their digits, as in SI units. */
MUST_USE Status md_system_check_scale(const MdSystem *system, const char *what, double size);

/* Brings type_mass and half_kick up to date. Fails if a mass is not set, or is out of scale. */
MUST_USE Status md_system_upload_masses(MdSystem *system);

/* Brings device_box and shifts up to date. */
void md_system_upload_box(MdSystem *system);
/* Gives the host the faces that a kernel has put into device_box along some axes. */
void md_system_adopt_box(MdSystem *system, const MdBox *box, int axes);

/* The number of atoms of each type on all ranks. Collective. */
void md_system_count_types(MdSystem *system, int64_t counts[MD_MAX_TYPES]);

/* The box for md_box_has_lost. Along an open axis the real one may be as thin as a plane of atoms,
 * so this is at least a thousand usual skins long there. */
MdBox md_system_yardstick(const MdSystem *system);

/* The error that ends a run in which the atom of this id is lost. Not collective. */
MUST_USE Status md_system_report_lost(const MdSystem *system, int64_t id);

/* Under `timer sync`, waits for all ranks and their devices, and charges that to Sync. The
 * communication that follows then has no slower rank to wait for. Collective. */
static inline void md_system_sync(MdSystem *system) {
    if (!system->timer_syncs) return;
    const int phase = port_timer_switch(system->timer, MD_PHASE_SYNC);
    port_timer_hold(system->timer, true); /* or the barrier would count as Comm */
    port_exec_fence(system->exec);
    comm_barrier(system->comm);
    port_timer_hold(system->timer, false);
    port_timer_switch(system->timer, phase);
}

/* Sets the clock to a step of the present run. */
static inline void md_system_set_step(MdSystem *system, int64_t step) {
    system->step = step;
    system->time = system->run_first_time + (double)(step - system->run_first) * system->timestep;
}

static inline void md_system_next_step(MdSystem *system) {
    md_system_set_step(system, system->step + 1);
}

/* How far along this run's ramps a step lies, from 0 to 1. */
static inline double md_system_ramp_fraction(const MdSystem *system, int64_t step) {
    const int64_t first = system->run_first - system->ramp_before;
    const int64_t steps = system->run_last + system->ramp_after - first;
    return steps ? (double)(step - first) / (double)steps : 0;
}

/* In two dimensions, this is the area. */
static inline double md_system_volume(const MdSystem *system) {
    return md_space_volume(&system->domain.space, &system->domain.box);
}

/* If so, a pass over the velocities need not fetch the positions for their types. */
static inline bool md_system_has_one_mass(const MdSystem *system) {
    for (int type = 1; type < system->type_count; type++)
        if (system->mass[type] != system->mass[0]) return false;
    return true;
}

static inline bool md_system_is_exact(const MdSystem *system) {
    return system->options.arithmetic == MD_ARITHMETIC_EXACT;
}

#endif
