/* A simulation is a system of atoms, together with everything that acts on it or measures it. */
#ifndef MD_STEP_SIMULATION_H
#define MD_STEP_SIMULATION_H

#include "md/compute/thermo.h"
#include "md/fix/fix.h"
#include "md/force/engine.h"

typedef enum {
    MD_PAIR_NOT_GIVEN,
    MD_PAIR_GIVEN,
    MD_PAIR_MISSING /* the atoms had one, which a restart file could not keep: runs fail */
} MdPairState;

/* What a run's output asks of the steps within one md_run_advance, apart from its last. */
typedef struct {
    MdTally tally; /* on each step on which a fix samples or `observe` is due */
    /* `observe` is due on the multiples of this, unless it is 0. It may be called some steps later,
     * and so must need no more than a record of the thermo sums. Collective. */
    int64_t every;
    Status (*observe)(void *context);
    void *context;
} MdObserver;

enum { MD_MAX_RECORDS = 256 };
PORT_VIEW(MdThermoRecords, MdThermoRecord, 1, PORT_LAYOUT_RIGHT, 0);

/* The steps whose output is still to be written: see records.h. */
typedef struct {
    int count;
    int64_t step[MD_MAX_RECORDS];
    int64_t atoms[MD_MAX_RECORDS]; /* on all ranks */
    MdThermoRecords sums;
    MdBoxView boxes;
} MdRecords;

typedef struct {
    MdSystem *system;
    MdNeighbor *neighbor;
    MdPair *pair;        /* never NULL: until one is given, it is one with no force */
    MdFix *fixes;        /* a list, in the order of their definitions */
    MdCompute *computes; /* a list */
    MdPairState pair_state;
    MdObserver observer;
    MdRecords records;
} MdSimulation;

/* Borrows exec and comm. */
MdSimulation *md_simulation_create(PortExec *exec, Comm *comm, const MdOptions *options);
void md_simulation_destroy(MdSimulation *simulation);

/* Adds the fix as md_fixes_add does, together with any computes through which it measures. */
MUST_USE Status md_simulation_add_fix(MdSimulation *simulation, MdFix *fix);
void md_simulation_remove_fix(MdSimulation *simulation, MdFix *fix);

/* Replaces the pair style by this one, which it takes over and returns. */
MdPair *md_simulation_adopt_pair(MdSimulation *simulation, MdPair *pair);

/* The same for a new one, which has no coefficients yet. */
static inline MdPair *md_simulation_set_pair(MdSimulation *simulation, const MdPairStyle *style) {
    return md_simulation_adopt_pair(simulation, md_pair_create(style));
}

/* Fails if the pair style or a fix has noted a fault since its set-up. Collective. */
MUST_USE Status md_simulation_find_fault(MdSimulation *simulation);

static inline bool md_simulation_box_changes(const MdSimulation *simulation) {
    return md_fixes_change_box(simulation->fixes) ||
           md_space_is_shrink_wrapped(&simulation->system->domain.space);
}

/* The pair style that was given, or NULL. */
static inline MdPair *md_simulation_pair(const MdSimulation *simulation) {
    return simulation->pair_state == MD_PAIR_GIVEN ? simulation->pair : NULL;
}

#endif
