/* Kernels on a host: a loop over one thread's share. The loop works on a copy of the arguments,
 * which no store can alias, so that the compiler keeps them in registers. */
#ifndef PORTABILITY_HOST_KERNEL_H
#define PORTABILITY_HOST_KERNEL_H

#include "portability/host/atomic.h"
#include "portability/host/dispatch.h"

typedef struct {
    int64_t index;
    int lanes;
    char *scratch;
    bool is_early;
} PortTeam;

#define PORT_WORK(name) PORT_JOIN(port_work, name)

/* The empty `asm` keeps one call ahead of the loop, whose answer serves all the atomics in it. A
 * call in the loop would make the compiler save every vector register. */
#define PORT_START_WORK(name)                               \
    __asm__ volatile("" : : "r"(port_host_is_contended())); \
    const PORT_ARGS(name) args = *(const PORT_ARGS(name) *)launch->args

#define PORT_GATED_ENTRY(name, start) \
    PORT_DEFINE_ENTRY(name, if (!port_host_is_shut_out(exec))(start))

#define PORT_WRAP_FOR(name)                                                     \
    static void PORT_WORK(name)(const PortLaunch *launch, PortWorker *worker) { \
        PORT_START_WORK(name);                                                  \
        for (int64_t i = worker->begin, end = worker->end; i < end; i++)        \
            PORT_BODY(name)(i, &args);                                          \
    }                                                                           \
    PORT_GATED_ENTRY(name, port_host_for(exec, launch, PORT_WORK(name)))

#define PORT_WRAP_BOX(name)                                                                  \
    static void PORT_WORK(name)(const PortLaunch *launch, PortWorker *worker) {              \
        PORT_START_WORK(name);                                                               \
        const int fastest = port_box_dimension(PORT_BOX_RANK(name), 0);                      \
        for (int64_t position = worker->begin; position < worker->end;) {                    \
            int64_t at[PORT_BOX_RANK(name)];                                                 \
            port_box_locate(launch->box, PORT_BOX_RANK(name), position, at);                 \
            const int64_t run =                                                              \
                port_least(launch->box->end[fastest] - at[fastest], worker->end - position); \
            for (int64_t k = 0; k < run; k++, at[fastest]++) PORT_BODY(name)(at, &args);     \
            position += run;                                                                 \
        }                                                                                    \
    }                                                                                        \
    PORT_GATED_ENTRY(name, port_host_for(exec, launch, PORT_WORK(name)))

#define PORT_WRAP_REDUCE(name, identity, join)                                      \
    static void PORT_WORK(name)(const PortLaunch *launch, PortWorker *worker) {     \
        PORT_START_WORK(name);                                                      \
        PORT_VALUE(name) port_value = identity();                                   \
        for (int64_t i = worker->begin, end = worker->end; i < end; i++)            \
            PORT_BODY(name)(i, &args, &port_value);                                 \
        *(PORT_VALUE(name) *)worker->memory = port_value;                           \
    }                                                                               \
    static void PORT_JOIN(port_join, name)(void *port_sum, const void *port_part) { \
        join((PORT_VALUE(name) *)port_sum, (const PORT_VALUE(name) *)port_part);    \
    }                                                                               \
    PORT_GATED_ENTRY(name, port_host_reduce(exec, launch, PORT_WORK(name),          \
                                            PORT_JOIN(port_join, name), sizeof(PORT_VALUE(name))))

#define PORT_BOUNDS(lanes, resident)
#define PORT_WRAP_TEAM(name, bounds)                                                 \
    static void PORT_WORK(name)(const PortLaunch *launch, PortWorker *worker) {      \
        PORT_START_WORK(name);                                                       \
        PortTeam team = {0, launch->lanes, worker->memory, worker->is_early};        \
        while (port_host_claim(worker))                                              \
            for (team.index = worker->begin; team.index < worker->end; team.index++) \
                PORT_BODY(name)(team, &args);                                        \
    }                                                                                \
    PORT_GATED_ENTRY(name, port_host_teams(exec, launch, PORT_WORK(name)))

/* Left to itself, gcc takes 16 turns at a time under AVX-512, which is too many for short loops. */
#define PORT_PRAGMA(...) _Pragma(#__VA_ARGS__)
#ifdef PORT_TARGET_AVX512
#define PORT_VECTOR_PRAGMA(...) PORT_PRAGMA(omp simd simdlen(8) __VA_ARGS__)
#elif defined(PORT_TARGET_AVX2) || defined(PORT_TARGET_NEON)
#define PORT_VECTOR_PRAGMA(...) PORT_PRAGMA(omp simd __VA_ARGS__)
#else
#define PORT_VECTOR_PRAGMA(...)
#endif

#define PORT_VECTOR_FOR(k, count) \
    PORT_VECTOR_PRAGMA()          \
    for (int k = 0; k < (count); k++)
#define PORT_VECTOR_SUM(k, count, ...)             \
    PORT_VECTOR_PRAGMA(reduction(+ : __VA_ARGS__)) \
    for (int k = 0; k < (count); k++)
#define PORT_STORE_IF(condition, place, value) ((place) = (value))

/* One thread plays all the lanes of a team in turn, so the end of a loop is a barrier. */
#define PORT_LANES(team, lane) for (int lane = 0; lane < (team).lanes; lane++)
#define PORT_TEAM_RANGE(team, k, count) for (int k = 0; k < (count); k++)

PORT_KERNEL_INLINE bool port_team_is_early(PortTeam team) {
    return team.is_early;
}

PORT_KERNEL_INLINE void port_team_barrier(PORT_UNUSED PortTeam team) {
}

PORT_KERNEL_INLINE void port_team_scan(PORT_UNUSED PortTeam team, int32_t *values, int count) {
    values[count] = port_scan_run(values, 0, count, 0);
}

#define PORT_WARP_SWAP(team, value, apart) (__builtin_trap(), value)

PORT_KERNEL_INLINE void port_warp_sum(PORT_UNUSED PortTeam team, double *sum, double value,
                                      int lane, PORT_UNUSED int lanes) {
    *sum = lane == 0 ? value : *sum + value;
}

#endif
