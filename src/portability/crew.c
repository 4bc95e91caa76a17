#include "portability/crew.h"

#include "base/memory.h"

#include <locale.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>

struct PortCrew {
    pthread_t *threads;
    int thread_count;
    pthread_mutex_t mutex; /* guards all that follows */
    pthread_cond_t has_work, has_finished;
    PortCrewTask *task;
    void *context;
    int parts, begun, done;
    bool stops;
};

/* Works until every part has been begun. The caller holds the mutex. */
static void take_parts(PortCrew *crew) {
    while (crew->begun < crew->parts) {
        const int part = crew->begun++;
        pthread_mutex_unlock(&crew->mutex);
        crew->task(crew->context, part);
        pthread_mutex_lock(&crew->mutex);
        if (++crew->done == crew->parts) pthread_cond_signal(&crew->has_finished);
    }
}

static void *serve(void *argument) {
    PortCrew *crew = argument;
    const locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0); /* for numbers as text */
    uselocale(plain);
    pthread_mutex_lock(&crew->mutex);
    for (take_parts(crew); !crew->stops; take_parts(crew))
        pthread_cond_wait(&crew->has_work, &crew->mutex);
    pthread_mutex_unlock(&crew->mutex);
    uselocale(LC_GLOBAL_LOCALE);
    freelocale(plain);
    return NULL;
}

PortCrew *port_crew_create(int threads) {
    PortCrew *crew = BASE_NEW(PortCrew, 1);
    *crew = (PortCrew){.threads = BASE_NEW(pthread_t, threads),
                       .mutex = PTHREAD_MUTEX_INITIALIZER,
                       .has_work = PTHREAD_COND_INITIALIZER,
                       .has_finished = PTHREAD_COND_INITIALIZER};
    /* A new thread blocks the signals that its creator blocks. */
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    for (int k = 0; k < threads; k++)
        crew->thread_count +=
            !pthread_create(&crew->threads[crew->thread_count], NULL, serve, crew);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return crew;
}

void port_crew_destroy(PortCrew *crew) {
    pthread_mutex_lock(&crew->mutex);
    crew->stops = true;
    pthread_mutex_unlock(&crew->mutex);
    pthread_cond_broadcast(&crew->has_work);
    for (int k = 0; k < crew->thread_count; k++) pthread_join(crew->threads[k], NULL);
    free(crew->threads);
    free(crew);
}

void port_crew_start(PortCrew *crew, PortCrewTask *task, void *context, int parts) {
    pthread_mutex_lock(&crew->mutex);
    crew->task = task;
    crew->context = context;
    crew->parts = parts;
    crew->begun = crew->done = 0;
    if (!crew->thread_count) take_parts(crew);
    pthread_mutex_unlock(&crew->mutex);
    for (int k = 0; k < parts && k < crew->thread_count; k++) pthread_cond_signal(&crew->has_work);
}

bool port_crew_is_busy(PortCrew *crew) {
    pthread_mutex_lock(&crew->mutex);
    const bool busy = crew->done < crew->parts;
    pthread_mutex_unlock(&crew->mutex);
    return busy;
}

void port_crew_wait(PortCrew *crew) {
    pthread_mutex_lock(&crew->mutex);
    take_parts(crew);
    while (crew->done < crew->parts) pthread_cond_wait(&crew->has_finished, &crew->mutex);
    pthread_mutex_unlock(&crew->mutex);
}
