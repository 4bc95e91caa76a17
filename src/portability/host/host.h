/* What the files of the host driver share. */
#ifndef PORTABILITY_HOST_HOST_H
#define PORTABILITY_HOST_HOST_H

#include "portability/backend.h"
#include "portability/host/dispatch.h"

#include <stdatomic.h>

/* This is two cache lines, because cores fetch them in pairs. */
enum { PORT_CACHE_LINE = 128 };

/* The teams of one thread's share that no thread has claimed yet: [next, end). */
typedef struct {
    _Alignas(PORT_CACHE_LINE) _Atomic int64_t next;
    int64_t end;
} PortShare;

typedef struct PortJob {
    PortLaunch launch;
    PortWork *work;
    int threads;
    char *memory;
    size_t memory_stride;
    PortShare *shares;
    int64_t claim; /* how many teams a worker takes at once */
    bool is_early;
} PortJob;

typedef struct PortHost {
    const PortThreads *threads;
    void *pool;
    PortShare *shares;  /* two for each thread: the second is for early teams */
    PortErrand *errand; /* from port_exec_errand until it is done */
    void *errand_context;
    char *memory; /* the workers', one after the other */
    size_t memory_bytes;
    unsigned mappings; /* how many large blocks have been mapped so far */
} PortHost;

extern const PortThreads port_serial_threads, port_openmp_threads, port_pthreads_threads;

/* Sets the execution space's target and its name. */
MUST_USE Status port_host_choose_isa(PortExec *exec, const char *isa);
void port_host_bind_threads(PortExec *exec, const int *cpus);
void port_host_name_cpu(char *name, size_t size);

void *port_host_allocate(PortExec *exec, PortSpace space, size_t bytes);
void port_host_release(PortExec *exec, PortSpace space, void *memory, size_t bytes);
/* Writes zeros if `from` is NULL. */
void port_host_copy(PortExec *exec, void *to, const void *from, size_t bytes);
void port_host_scan(PortExec *exec, void *values, int64_t count, int value_bytes);

/* Aligned to a cache line, and not initialised. Release it with free(). */
void *port_host_allocate_lines(size_t bytes, const char *purpose);

/* The workers' memory, with at least this much for each. It lasts until the next launch. */
char *port_host_worker_memory(PortExec *exec, size_t bytes, const char *purpose);

/* Where one of `parts` equal shares of a range begins. */
static inline int64_t port_host_share_begin(int64_t count, int part, int parts) {
    return count / parts * part + port_least(part, count % parts);
}

#endif
