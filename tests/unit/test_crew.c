/* A crew does each part of a job once, in the background if it has threads. */
#include "check.h"
#include "portability/crew.h"

#include <sched.h>
#include <signal.h>
#include <stdatomic.h>

enum { MOST_PARTS = 9 };

static void count_part(void *counts, int part) {
    ((int *)counts)[part]++;
}

static void test_parts(int threads) {
    PortCrew *crew = port_crew_create(threads);
    port_crew_wait(crew);
    for (int job = 0; job < 1000; job++) {
        const int parts = job % (MOST_PARTS + 1);
        int counts[MOST_PARTS] = {0};
        port_crew_start(crew, count_part, counts, parts);
        if (threads) port_crew_wait(crew);
        CHECK(!port_crew_is_busy(crew));
        for (int part = 0; part < MOST_PARTS; part++) CHECK_EQUAL(counts[part], part < parts);
    }
    port_crew_destroy(crew);
}

static bool blocks(int signal) {
    sigset_t blocked;
    pthread_sigmask(SIG_BLOCK, NULL, &blocked);
    return sigismember(&blocked, signal);
}

static void wait_for_release(void *released, int part) {
    CHECK(part == 0 && blocks(SIGINT) && blocks(SIGTERM));
    while (!atomic_load((atomic_bool *)released)) sched_yield();
}

static void test_background(void) {
    PortCrew *crew = port_crew_create(1);
    CHECK(!blocks(SIGINT));
    atomic_bool released = false;
    port_crew_start(crew, wait_for_release, &released, 1);
    CHECK(port_crew_is_busy(crew));
    atomic_store(&released, true);
    while (port_crew_is_busy(crew)) sched_yield();
    port_crew_destroy(crew);
}

int main(void) {
    for (int threads = 0; threads <= 4; threads++) test_parts(threads);
    test_background();
    return 0;
}
