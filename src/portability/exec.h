/* An execution space is where kernels run: host threads or a GPU. Its launches and copies happen
 * in the order given. Use it from one thread at a time. */
#ifndef PORTABILITY_EXEC_H
#define PORTABILITY_EXEC_H

#include "base/status.h"
#include "portability/quota.h"
#include "portability/target.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum {
    PORT_LAYOUT_RIGHT = 1,
    PORT_LAYOUT_LEFT,
    PORT_LAYOUT_STRIDE,
    PORT_LAYOUT_DEFAULT
} PortLayout;

typedef enum {
    PORT_SPACE_DEFAULT, /* where the execution space's kernels work: host or device */
    PORT_SPACE_HOST,
    PORT_SPACE_DEVICE,
    PORT_SPACE_SHARED, /* managed: migrates on demand */
    PORT_SPACE_PINNED  /* on the host, and in reach of kernels */
} PortSpace;

/* Every back end and instruction set that a build can have. */
#define PORT_ISAS "avx512|avx2|neon|scalar|simt"
#define PORT_GPU_BACKENDS "cuda|hip|sycl"
#define PORT_BACKENDS "serial|openmp|pthreads|" PORT_GPU_BACKENDS

typedef struct {
    const char *backend; /* one of those, or NULL for the best */
    const char *isa;     /* likewise, or "auto" */
    int threads;
    int idle_cores; /* further cores of the host that this process may keep busy */
    int device;
    int sharers;     /* this process's execution spaces that keep that GPU busy at once; 0 is 1 */
    bool profiles;   /* see profile.h */
    const int *cpus; /* one for each thread to be bound to, or NULL to leave them alone */
    bool is_crowded; /* more threads wait for GPUs than there are cores, so none may hog one */
} PortOptions;

/* Read these freely; only the layer writes them. */
typedef struct PortExec {
    PortTarget target;
    const char *backend;
    const char *isa;       /* on a GPU its architecture, such as "sm_90" */
    char device_name[256]; /* the CPU's or the GPU's model */
    bool on_device;        /* launches are asynchronous and default views are out of host reach */
    bool wide_teams;       /* PORT_WIDE_TEAMS of the target */
    bool is_profiled;      /* see profile.h */
    bool is_observed;      /* by a profile or by a tool */
    int threads;           /* host threads */
    int idle_cores;        /* host cores that are free for work in the background: see crew.h */
    int cores;             /* threads on a host, multiprocessors on a GPU */
    int own_cores;         /* as many of the cores as one launch should try to fill */
    bool holds_launches;   /* until the host waits, since it is cheaper to start many together */
    int warp;              /* lanes that run in step: 1 unless teams are wide */
    PortLayout layout;     /* what PORT_LAYOUT_DEFAULT stands for */
    struct PortBackend *state;
} PortExec;

#ifdef __cplusplus
extern "C" {
#endif

MUST_USE Status port_exec_create(const PortOptions *options, PortExec **exec);
/* Destroy its views and timers first. */
void port_exec_destroy(PortExec *exec);

/* Makes its GPU the calling thread's present one, as port_exec_create does. Call it when the thread
 * is another, or when other code may have chosen another GPU. */
void port_exec_enter(PortExec *exec);

/* The execution space for work on the host: `exec` itself, or one that a GPU's owns. */
PortExec *port_exec_host(PortExec *exec);

/* The cudaStream_t, hipStream_t or sycl::queue * that a GPU's work goes through, for vendors'
 * libraries and hand-written kernels. NULL on a host. No launch is held back after this call. */
void *port_exec_stream(PortExec *exec);

/* A second stream of a GPU, for a library whose work is to run beside the kernels, and ahead of
 * them where they compete. port_exec_fork returns it, and what is then put into it starts after all
 * that was launched so far. What is launched after port_exec_join starts after that work in turn.
 * Neither waits. */
void *port_exec_fork(PortExec *exec);
void port_exec_join(PortExec *exec);

/* Waits for everything launched so far. */
void port_exec_fence(PortExec *exec);

/* port_exec_wait_mark waits for what was launched before the last mark, and for nothing later. */
void port_exec_mark(PortExec *exec);
void port_exec_wait_mark(PortExec *exec);

/* A gate lets the host launch kernels before it knows whether they are wanted. Each later launch of
 * a kernel carries `ticket`, and does nothing if *shut_from, in the default space, is at most that.
 * A kernel shuts the gate on later tickets by lowering that word. Copies, scans and kernels written
 * by hand pass regardless. Tickets are positive and never fall. NULL ends the gating, and the host
 * must then wait for the device before it starts anew. */
void port_exec_gate(PortExec *exec, const int64_t *shut_from, int64_t ticket);

/* Waits until the device has begun a launch with at least this ticket, and returns INT64_MAX; or
 * until it has found the gate shut, and returns *shut_from. Later launches stay in its queue. */
int64_t port_exec_await_gate(PortExec *exec, int64_t ticket);

/* Gives the calling thread an errand to run during the next launch of teams, on a host with no
 * gate. Each team of that launch then runs twice, in no fixed order and possibly at once. Its early
 * run may overlap the errand, and the other starts after it: port_team_is_early tells which. The
 * errand may only copy and launch ranges, which its thread does alone. */
typedef void PortErrand(void *context);
void port_exec_errand(PortExec *exec, PortErrand *errand, void *context);

/* Whether a host divides a range of so many indices among several threads. */
bool port_exec_wakes_threads(const PortExec *exec, int64_t count);

/* The pools of memory that the default space draws on, and the bytes free in the tightest. */
PortQuota port_exec_quota(PortExec *exec);
int64_t port_exec_free_bytes(PortExec *exec);

/* The most bytes that views have held at once: on the host, on the device (with shared views), or
 * in the default space. */
int64_t port_exec_peak_bytes(PortExec *exec, PortSpace space);

/* The most scratch memory that one team can have on chip. More still works, but slowly. */
size_t port_exec_scratch_limit(const PortExec *exec);

/* The GPU back end that is built in, or NULL. */
const char *port_gpu_backend(void);
/* 0 without a GPU back end, a driver or a device. */
int port_gpu_count(void);
/* The GPUs, and after them any devices that the back end takes only if it is asked for by name:
 * SYCL also offers CPUs, and GPUs that cannot run the kernels. */
int port_device_count(void);
/* An id, never 0, that is the same in every process that sees this GPU under any number. */
int64_t port_gpu_id(int device);
/* That of the GPU of an execution space, or 0 on a host. */
int64_t port_exec_gpu_id(PortExec *exec);
/* One line: model, architecture, memory. */
void port_gpu_describe(int device, char *text, size_t size);
bool port_backend_is_for_gpus(const char *backend);
/* Whether the binary holds this back end, or holds this instruction set and the CPU has it. */
bool port_backend_available(const char *backend);
bool port_isa_available(const char *isa);

#ifdef __cplusplus
}
#endif

#endif
