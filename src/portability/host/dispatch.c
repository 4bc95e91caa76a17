#include "portability/host/dispatch.h"

#include "portability/host/host.h"
#include "portability/spin.h"

#include <stdlib.h>

/* A share of teams is claimed in about this many pieces, which bounds the wait for the last. */
enum { CLAIMS_PER_SHARE = 64 };

/* An atomic is given nothing but an address, and so has no other way to know. Every launch sets it
 * anew on each of its threads, so simulations do not affect each other. */
static _Thread_local bool is_contended;

bool port_host_is_contended(void) {
    return is_contended;
}

static void work_on_share(const void *context, int thread) {
    const PortJob *job = context;
    PortWorker worker = {
        .begin = port_host_share_begin(job->launch.count, thread, job->threads),
        .end = port_host_share_begin(job->launch.count, thread + 1, job->threads),
        .memory = job->memory + (size_t)thread * job->memory_stride,
        .thread = thread,
        .is_early = job->is_early,
        .job = job,
    };
    is_contended = job->threads > 1;
    job->work(&job->launch, &worker);
}

bool port_host_is_shut_out(const PortExec *exec) {
    const PortGate *gate = &exec->state->gate;
    return gate->shut_from && *gate->shut_from <= gate->ticket;
}

static void run(PortExec *exec, const PortJob *job) {
    const PortHost *host = exec->state->host;
    if (job->threads == 1)
        work_on_share(job, 0);
    else
        host->threads->run(host->pool, job->threads, work_on_share, job);
}

char *port_host_worker_memory(PortExec *exec, size_t bytes, const char *purpose) {
    PortHost *host = exec->state->host;
    if (!host->memory || bytes > host->memory_bytes) {
        free(host->memory);
        host->memory_bytes = bytes;
        host->memory = port_host_allocate_lines(bytes * (size_t)exec->threads, purpose);
    }
    return host->memory;
}

bool port_exec_wakes_threads(const PortExec *exec, int64_t count) {
    return !exec->on_device && exec->threads > 1 && count >= exec->state->machine.block &&
           !exec->state->host->errand;
}

static PortJob plan(PortExec *exec, const PortLaunch *launch, PortWork *work, size_t bytes) {
    /* Each thread gets whole pages, so that its prefetcher takes no cache lines from the next. */
    const size_t stride = (size_t)port_round_up((int64_t)bytes, 4096);
    return (PortJob){
        .launch = *launch,
        .work = work,
        .threads = port_exec_wakes_threads(exec, launch->count) ? exec->threads : 1,
        .memory = port_host_worker_memory(exec, stride, launch->label),
        .memory_stride = exec->state->host->memory_bytes,
    };
}

void port_host_for(PortExec *exec, const PortLaunch *launch, PortWork *work) {
    const PortJob job = plan(exec, launch, work, 0);
    run(exec, &job);
}

void port_host_reduce(PortExec *exec, const PortLaunch *launch, PortWork *work, PortJoin *join,
                      size_t value_bytes) {
    const PortJob job = plan(exec, launch, work, value_bytes);
    run(exec, &job);
    for (int thread = 1; thread < job.threads; thread++)
        join(job.memory, job.memory + (size_t)thread * job.memory_stride);
    memcpy(launch->value, job.memory, value_bytes);
}

static void deal_teams(PortJob *job, PortShare *shares) {
    const int64_t count = job->launch.count;
    job->shares = shares;
    job->claim = port_divide_up(count, (int64_t)job->threads * CLAIMS_PER_SHARE);
    for (int thread = 0; thread < job->threads; thread++) {
        atomic_init(&shares[thread].next, port_host_share_begin(count, thread, job->threads));
        shares[thread].end = port_host_share_begin(count, thread + 1, job->threads);
    }
}

void port_exec_errand(PortExec *exec, PortErrand *errand, void *context) {
    assert(!exec->on_device && !exec->state->gate.shut_from);
    exec->state->host->errand = errand;
    exec->state->host->errand_context = context;
}

typedef struct {
    PortJob early, late;
    PortHost *host;
    atomic_bool *is_done;
} Passes;

/* No barrier divides the two passes, and in both the other threads take teams from the first. */
static void work_around_errand(const void *context, int thread) {
    const Passes *passes = context;
    if (thread == 0) {
        passes->host->errand(passes->host->errand_context);
        passes->host->errand = NULL;
        atomic_store_explicit(passes->is_done, true, memory_order_release);
    }
    work_on_share(&passes->early, thread);
    for (int64_t spins = 0; !atomic_load_explicit(passes->is_done, memory_order_acquire); spins++)
        port_spin_or_yield(spins);
    work_on_share(&passes->late, thread);
}

static void run_with_errand(PortExec *exec, const PortJob *job) {
    PortHost *host = exec->state->host;
    _Alignas(PORT_CACHE_LINE) atomic_bool is_done = false;
    Passes passes = {*job, *job, host, &is_done};
    passes.early.is_early = true;
    deal_teams(&passes.early, host->shares + exec->threads);
    host->threads->run(host->pool, job->threads, work_around_errand, &passes);
}

void port_host_teams(PortExec *exec, const PortLaunch *launch, PortWork *work) {
    const PortHost *host = exec->state->host;
    PortJob job = plan(exec, launch, work, launch->scratch_bytes);
    job.threads = launch->count > 1 || host->errand ? exec->threads : 1;
    deal_teams(&job, host->shares);
    (host->errand ? run_with_errand : run)(exec, &job);
}

static bool claim_from(PortShare *share, int64_t teams, PortWorker *worker) {
    /* Reading first keeps a finished share's cache line from bouncing between the cores. */
    if (atomic_load_explicit(&share->next, memory_order_relaxed) >= share->end) return false;
    worker->begin = atomic_fetch_add_explicit(&share->next, teams, memory_order_relaxed);
    worker->end = port_least(worker->begin + teams, share->end);
    return worker->begin < worker->end;
}

bool port_host_claim(PortWorker *worker) {
    const PortJob *job = worker->job;
    for (; worker->shares_done < job->threads; worker->shares_done++) {
        PortShare *share = &job->shares[(worker->thread + worker->shares_done) % job->threads];
        if (claim_from(share, job->claim, worker)) return true;
    }
    return false;
}
