/* A pool of POSIX threads. Between launches they spin for a moment, and then sleep. */
#include "base/memory.h"
#include "portability/host/host.h"
#include "portability/spin.h"

#include <pthread.h>
#include <stdlib.h>

enum { TRIES_BEFORE_SLEEPING = 4000 };

/* A counter that threads wait on. */
typedef struct {
    _Alignas(PORT_CACHE_LINE) _Atomic uint64_t value;
    _Atomic int sleepers;
    pthread_mutex_t mutex;
    pthread_cond_t changed;
} Counter;

typedef struct {
    pthread_t handle;
    int thread;
    struct Pool *pool;
} Worker;

typedef struct Pool {
    Counter started;  /* launches */
    Counter finished; /* tasks of the workers, over all launches */
    PortTask *task;   /* NULL to stop */
    const void *context;
    int worker_count; /* the caller is thread 0, and is not counted */
    Worker *workers;
} Pool;

static void counter_wait(Counter *counter, uint64_t value) {
    for (int tries = 0; tries < TRIES_BEFORE_SLEEPING; tries++) {
        if (atomic_load(&counter->value) >= value) return;
        port_spin_or_yield(tries);
    }
    pthread_mutex_lock(&counter->mutex);
    atomic_fetch_add(&counter->sleepers, 1);
    while (atomic_load(&counter->value) < value)
        pthread_cond_wait(&counter->changed, &counter->mutex);
    atomic_fetch_sub(&counter->sleepers, 1);
    pthread_mutex_unlock(&counter->mutex);
}

/* A sleeper and this function each write their own variable before they read the other's, so no
 * wake-up is lost. */
static uint64_t counter_raise(Counter *counter) {
    const uint64_t value = atomic_fetch_add(&counter->value, 1) + 1;
    if (atomic_load(&counter->sleepers) > 0) {
        pthread_mutex_lock(&counter->mutex);
        pthread_cond_broadcast(&counter->changed);
        pthread_mutex_unlock(&counter->mutex);
    }
    return value;
}

static void *serve(void *argument) {
    const Worker *worker = argument;
    Pool *pool = worker->pool;
    for (uint64_t launch = 1;; launch++) {
        counter_wait(&pool->started, launch);
        if (!pool->task) return NULL;
        pool->task(pool->context, worker->thread);
        counter_raise(&pool->finished);
    }
}

static void *create(int threads) {
    Pool *pool = port_host_allocate_lines(sizeof(Pool), "threads");
    *pool = (Pool){
        .started = {.mutex = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER},
        .finished = {.mutex = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER},
        .worker_count = threads - 1,
        .workers = BASE_NEW(Worker, threads - 1),
    };
    for (int thread = 1; thread < threads; thread++) {
        Worker *worker = &pool->workers[thread - 1];
        *worker = (Worker){.thread = thread, .pool = pool};
        const int error = pthread_create(&worker->handle, NULL, serve, worker);
        if (error) base_die("Cannot start thread %d of %d: %s", thread, threads, strerror(error));
    }
    return pool;
}

static void destroy(void *state) {
    Pool *pool = state;
    pool->task = NULL;
    counter_raise(&pool->started);
    for (int k = 0; k < pool->worker_count; k++) pthread_join(pool->workers[k].handle, NULL);
    free(pool->workers);
    free(pool);
}

static void run(void *state, PORT_UNUSED int threads, PortTask *task, const void *context) {
    Pool *pool = state;
    pool->task = task;
    pool->context = context;
    const uint64_t launches = counter_raise(&pool->started);
    task(context, 0);
    counter_wait(&pool->finished, launches * (uint64_t)pool->worker_count);
}

const PortThreads port_pthreads_threads = {"pthreads", create, destroy, run};
