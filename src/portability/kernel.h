/* Kernels: written once, compiled for every target, and called like functions.
 *
 * A header declares a kernel and its arguments, which gives host code its launcher:
 *
 *   PORT_DECLARE_FOR(name, Args);           void  name(exec, int64_t count, const Args *)
 *   PORT_DECLARE_BOX(name, Args, rank);     void  name(exec, PortBox, const Args *)
 *   PORT_DECLARE_REDUCE(name, Args, Value); Value name(exec, int64_t count, const Args *), and
 *                                           void  name_into(exec, count, const Args *, Value *),
 *                                           which writes to the default space and does not wait
 *   PORT_DECLARE_TEAM(name, Args);          void  name(exec, PortTeams, const Args *)
 *
 * A file that is compiled for every target defines it (docs/kernels.md says which files are).
 * `i` is an int64_t, `a` a const Args *, `value` a Value *:
 *
 *   PORT_FOR(name, i, a) { ... }
 *   PORT_FOR_BOX(name, at, a) { ... }       at[0] to at[rank - 1] are the indices
 *   PORT_SUM(name, i, a, value) { ... }     adds to a Value that is made of doubles
 *   PORT_MIN(name, i, a, value) { ... }     lowers a double, and PORT_MAX raises one
 *   PORT_REDUCE(name, identity, join, i, a, value) { ... }
 *                                           Value identity(void); void join(Value *, const Value *)
 *   PORT_TEAM(name, team, a) { ... }
 *   PORT_TEAM_BOUNDED(name, lanes, resident, team, a) { ... }
 *                                           promises at most `lanes` lanes, and asks a GPU compiler
 *                                           to leave registers for `resident` teams on a core
 *   PORT_BY_HAND(name, exec, launch, a) { ... }
 *                                           in place of any of these, for one target: host code
 *                                           that carries out a const PortLaunch * by itself
 *
 * `name` may be a macro. Reductions join in a fixed order, so they repeat exactly.
 *
 * Inside any kernel, a CPU runs this loop on its vector unit, and a GPU's lane runs it in order:
 *
 *   PORT_VECTOR_FOR(k, count) { ... }       for int k in [0, count), whose turns are independent
 *   PORT_VECTOR_SUM(k, count, sum, ...) { ... }
 *                                           the same, but the turns may add to the named variables
 *   PORT_STORE_IF(condition, place, value)  for appending without a branch: a CPU stores anyway
 *
 * A team kernel is a sequence of loops over lanes, with barriers only between the loops:
 *
 *   team.index                              which team this is
 *   team.lanes                              how many lanes it has
 *   team.scratch                            its scratch memory, which span.h divides into arrays
 *   port_team_is_early(team)                see port_exec_errand
 *   PORT_LANES(team, lane) { ... }          once for each lane
 *   PORT_TEAM_RANGE(team, k, count) { ... } for int k in [0, count), spread over the lanes
 *   port_team_barrier(team)
 *   port_team_scan(team, int32_t *values, int count)
 *                                           port_scan_ints within scratch, with its own barriers
 *
 * Code outside those loops runs on every lane of a GPU but once on a host, so it may read and
 * branch, but not write.
 *
 * Inside those loops, the lanes of a warp can work together. On a GPU all of them must take part.
 *
 *   port_warp_sum(team, double *sum, value, lane, lanes)
 *                                           sets *sum to the total over the warp's first `lanes`
 *                                           lanes, a power of 2, in a fixed order; `lane` is the
 *                                           caller's number in the warp
 *   PORT_WARP_SWAP(team, value, apart)      the value of the lane whose number differs by the bit
 *                                           `apart`; a host must not get here
 *
 * Atomics work on views and scratch, and return the old value: port_atomic_{add,min,max}_int,
 * port_atomic_{load,store,add,min,max,compare_exchange}_long and port_atomic_add_{float,double}.
 * PORT_ATOMIC_ADD(at, value) adds to any floating-point type. Unless
 * port_atomics_are_contended(), one thread has the launch to itself, and they cost no more than
 * plain arithmetic. */
#ifndef PORTABILITY_KERNEL_H
#define PORTABILITY_KERNEL_H

#include "portability/scalar.h"
#include "portability/span.h"

typedef struct {
    int64_t count;
    int lanes;
    /* For each team. What a GPU's on-chip memory cannot hold comes from its main memory. */
    size_t scratch_bytes;
} PortTeams;

/* The names that the macros derive from a kernel's. */
#define PORT_ARGS(name) PORT_JOIN(PortArgs, name)
#define PORT_VALUE(name) PORT_JOIN(PortValue, name)
#define PORT_BOX_RANK(name) PORT_JOIN(PORT_RANK_OF, name)
#define PORT_BODY(name) PORT_JOIN(port_body, name)
#define PORT_DISPATCH(name) PORT_JOIN(port_dispatch, name)
#define PORT_ENTRY(target, name) PORT_JOIN(PORT_JOIN(port, target), name)

/* A kernel has one entry for each target, and a function that picks among them. */
#define PORT_DECLARE_ENTRY(target, id, name) PORT_EXTERN PortEntry PORT_ENTRY(target, name);
#define PORT_CHOOSE_ENTRY(which, id, name) \
    if (exec->target == (id)) entry = PORT_ENTRY(which, name);
#define PORT_DECLARE_DISPATCH(name)                                              \
    PORT_EACH_TARGET(PORT_DECLARE_ENTRY, name)                                   \
    static inline void PORT_DISPATCH(name)(PortExec * exec, PortLaunch launch) { \
        PortEntry *entry = NULL;                                                 \
        PORT_EACH_TARGET(PORT_CHOOSE_ENTRY, name)                                \
        if (!entry) port_launch_refuse(exec);                                    \
        launch.label = PORT_STRING(name);                                        \
        if (exec->is_observed)                                                   \
            port_launch_observed(exec, &launch, entry);                          \
        else                                                                     \
            entry(exec, &launch);                                                \
    }

#define PORT_DECLARE_FOR(name, Args)                                                       \
    PORT_DECLARE_DISPATCH(name)                                                            \
    PORT_UNUSED static inline void name(PortExec *exec, int64_t count, const Args *args) { \
        PORT_DISPATCH(name)(exec, port_launch_range(count, args));                         \
    }                                                                                      \
    typedef Args PORT_ARGS(name)

#define PORT_DECLARE_BOX(name, Args, rank)                                               \
    PORT_DECLARE_DISPATCH(name)                                                          \
    PORT_UNUSED static inline void name(PortExec *exec, PortBox box, const Args *args) { \
        PORT_DISPATCH(name)(exec, port_launch_box(&box, rank, args));                    \
    }                                                                                    \
    enum { PORT_BOX_RANK(name) = (rank) };                                               \
    typedef Args PORT_ARGS(name)

#define PORT_DECLARE_REDUCE(name, Args, Value)                                                \
    PORT_DECLARE_DISPATCH(name)                                                               \
    PORT_UNUSED static inline Value name(PortExec *exec, int64_t count, const Args *args) {   \
        Value value;                                                                          \
        memset(&value, 0, sizeof value); /* a gate may shut the launch out */                 \
        PORT_DISPATCH(name)(exec, port_launch_reduce(count, args, &value, true));             \
        return value;                                                                         \
    }                                                                                         \
    PORT_UNUSED static inline void PORT_JOIN(name, into)(PortExec * exec, int64_t count,      \
                                                         const Args *args, Value *value) {    \
        PORT_DISPATCH(name)(exec, port_launch_reduce(count, args, value, false));             \
    }                                                                                         \
    static_assert(sizeof(Value) <= PORT_MAX_VALUE_BYTES, "the value is too large to reduce"); \
    typedef Value PORT_VALUE(name);                                                           \
    typedef Args PORT_ARGS(name)

#define PORT_DECLARE_TEAM(name, Args)                                                        \
    PORT_DECLARE_DISPATCH(name)                                                              \
    PORT_UNUSED static inline void name(PortExec *exec, PortTeams teams, const Args *args) { \
        PORT_DISPATCH(name)                                                                  \
        (exec, port_launch_teams(teams.count, teams.lanes, teams.scratch_bytes, args));      \
    }                                                                                        \
    typedef Args PORT_ARGS(name)

#ifdef PORT_TARGET
#include "portability/define.h"
#endif

#endif
