/* Inside the layer: what a back end provides, and what an execution space keeps. */
#ifndef PORTABILITY_BACKEND_H
#define PORTABILITY_BACKEND_H

#include "portability/launch.h"

/* The constants of a target's file in machine/, for code that is compiled only once. */
typedef struct {
    PortLayout layout;
    int vector_bytes, warp, block;
    bool wide_teams;
} PortMachine;

#define PORT_DECLARE_MACHINE(target, id, unused) \
    PORT_EXTERN PortMachine port_machine_##target(void);
PORT_EACH_TARGET(PORT_DECLARE_MACHINE, )

typedef void PortTask(const void *context, int thread);

/* A host back end is a way to call a task once on each of several threads, and wait for them. */
typedef struct {
    const char *name;
    void *(*create)(int threads); /* NULL if it keeps no state */
    void (*destroy)(void *pool);
    void (*run)(void *pool, int threads, PortTask *task, const void *context);
} PortThreads;

/* The operations that differ between the host and a GPU. Those that have a namesake in exec.h or
 * view.h promise the same as it does. */
typedef struct {
    void (*destroy)(PortExec *exec);
    /* Zero-filled, or NULL if the space is full. */
    void *(*allocate)(PortExec *exec, PortSpace space, size_t bytes);
    void (*release)(PortExec *exec, PortSpace space, void *memory, size_t bytes);
    PortQuota (*quota)(PortExec *exec);
    void (*zero)(PortExec *exec, void *memory, size_t bytes);
    void (*copy)(PortExec *exec, void *to, const void *from, size_t bytes);
    void (*scan)(PortExec *exec, void *values, int64_t count, int value_bytes);
    void (*fence)(PortExec *exec);
    int64_t (*await_gate)(PortExec *exec, int64_t ticket);

    /* An event is a moment in the sequence of launches. */
    void *(*event_create)(bool timed);
    void (*event_destroy)(void *event);
    void (*event_record)(PortExec *exec, void *event);
    void (*event_wait)(PortExec *exec, void *event);
    double (*event_seconds)(void *from, void *to);

    /* Optional: the energy that the device has used since some moment, or NaN. */
    double (*joules)(PortExec *exec);
} PortDriver;

typedef struct {
    int64_t held, peak;
} PortUsage;

struct PortBackend {
    const PortDriver *driver;
    PortMachine machine;
    size_t scratch_limit;
    bool can_hold;          /* launches: see holds_launches in exec.h */
    void *mark;             /* the event behind port_exec_mark */
    PortGate gate;          /* for the next launch */
    volatile int64_t *post; /* on a GPU: where the first launch with each ticket reports */
    PortUsage usage;        /* of the views that the driver allocated */
    struct PortAllocation *allocations; /* a list of those of its views */
    struct PortProfiler *profiler;
    struct PortFault *fault;     /* pinned, in a debug build on a GPU */
    struct PortHost *host;       /* on a host */
    struct PortGpu *gpu;         /* on a GPU */
    struct PortRuntime *runtime; /* on a GPU: what its vendor's runtime needs */
    PortExec *host_exec;         /* on a GPU: the execution space for work on the host */
};

/* Both start a back end and fill in `exec`, except for the constants of its target. */
PORT_EXTERN MUST_USE Status port_host_start(PortExec *exec, const PortOptions *options);
PORT_EXTERN MUST_USE Status port_gpu_start(PortExec *exec, const PortOptions *options);

/* The host back end of that name, the best one for NULL, or NULL if it is not built in. */
PORT_EXTERN const PortThreads *port_host_find_threads(const char *name);

#endif
