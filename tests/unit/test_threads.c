/* Several simulations run in one process, each on its own thread, without affecting each other. */
#include "app/verify_sample.h"
#include "check.h"
#include "md/compute/digest.h"
#include "md/force/engine.h"
#include "md/step/run.h"

#include <pthread.h>

enum { JOBS = 3, STEPS = 40 };

typedef struct {
    int argc;
    char **argv;
    int number;
    uint64_t digest;
} Job;

static void *simulate(void *argument) {
    Job *job = argument;
    PortExec *exec = check_exec_create(job->argc, job->argv);
    Comm *comm = comm_create_from(NULL);
    const MdOptions options = {.engine = &md_engine_tuned, .arithmetic = MD_ARITHMETIC_EXACT};
    const AppRecipe recipe = {.seed = 1 + (uint32_t)job->number,
                              .cells = {4, 5, 4 + job->number},
                              .spacing = 1.68,
                              .jitter = 0.1,
                              .speed = 2,
                              .types = 1 + job->number,
                              .eam = job->number == 1,
                              .cutoff = 2.5,
                              .skin = 0.3};
    AppSample sample;
    CHECK_OK(app_sample_create(&sample, &recipe, exec, comm, &options));
    CHECK_OK(md_run_setup(sample.simulation, STEPS, MD_TALLY_SCALARS));
    CHECK_OK(md_run_advance(sample.simulation, STEPS, MD_TALLY_SCALARS, false));
    job->digest = md_digest(sample.system);
    app_sample_destroy(&sample);
    comm_destroy(comm);
    port_exec_destroy(exec);
    return NULL;
}

int main(int argc, char **argv) {
    Job alone[JOBS], together[JOBS];
    pthread_t threads[JOBS];
    for (int k = 0; k < JOBS; k++) {
        alone[k] = together[k] = (Job){argc, argv, k, 0};
        simulate(&alone[k]);
    }
    for (int k = 0; k < JOBS; k++)
        CHECK(!pthread_create(&threads[k], NULL, simulate, &together[k]));
    for (int k = 0; k < JOBS; k++) {
        CHECK(!pthread_join(threads[k], NULL));
        CHECK_EQUAL(together[k].digest, alone[k].digest);
    }
    return 0;
}
