/* The C interface. Under AddressSanitizer this also shows that it leaks nothing. */
#include "api/minimd.h"
#include "check.h"

#include <pthread.h>
#include <string.h>

static const char *const quiet[] = {"-screen", "none", "-t", "1", "--reproducible", NULL};
static const char melt[] = "lattice fcc 0.8442\nregion box block 0 3 0 3 0 3\ncreate_box 1 box\n"
                           "create_atoms 1 box\nmass 1 1\nvelocity all create 1.44 87287\n"
                           "pair_style lj/cut 2.5\npair_coeff 1 1 1 1\nfix 1 all nvt temp 1 1 1\n";
enum { ATOMS = 108 };

static minimd *open_melt(void) {
    minimd *simulation = NULL;
    CHECK_EQUAL(minimd_open(&simulation, quiet, NULL), MINIMD_OK);
    CHECK_EQUAL(minimd_command(simulation, melt), MINIMD_OK);
    return simulation;
}

static double number(minimd *simulation, const char *name) {
    minimd_array array = {0};
    CHECK_EQUAL(minimd_get(simulation, name, &array), MINIMD_OK);
    CHECK_EQUAL(array.dimensions, 0);
    return array.values ? array.values[0] : 0;
}

static void check_refused(minimd *simulation, int code, const char *part) {
    CHECK_EQUAL(code, MINIMD_BAD_INPUT);
    CHECK(strstr(minimd_error(simulation), part));
}

static void test_errors(void) {
    minimd *simulation = NULL;
    int code = minimd_open(&simulation, (const char *[]){"--verify", NULL}, NULL);
    check_refused(simulation, code, "--verify is for the program");
    check_refused(simulation, minimd_command(simulation, "run 0"), "closed");
    minimd_free(simulation);

    simulation = open_melt();
    const double zeros[3 * ATOMS] = {0};
    check_refused(simulation, minimd_command(simulation, "run 5\nnonsense"), "command:2");
    check_refused(simulation, minimd_set(simulation, "positions", zeros, 3, ATOMS), "108 by 3");
    check_refused(simulation, minimd_set(simulation, "types", zeros, ATOMS, 1), "atom types");
    check_refused(simulation, minimd_get(simulation, NULL, &(minimd_array){0}), "NULL");
    check_refused(simulation, minimd_file(simulation, "no such file"), "no such file");
    CHECK_EQUAL(number(simulation, "step"), 5);
    CHECK(!*minimd_error(simulation));

    CHECK_EQUAL(minimd_set(simulation, "positions", zeros, ATOMS, 3), MINIMD_OK);
    CHECK_EQUAL(minimd_command(simulation, "run 5"), MINIMD_RUN_FAILED);
    CHECK_EQUAL(minimd_command(simulation, "clear"), MINIMD_OK);
    CHECK_EQUAL(minimd_command(simulation, melt), MINIMD_OK);
    CHECK_CLOSE(number(simulation, "pe"), -6.7733681, 1e-7);

    CHECK_EQUAL(minimd_close(simulation), MINIMD_OK);
    check_refused(simulation, minimd_command(simulation, "run 0"), "closed");
    minimd_free(simulation);
    CHECK_EQUAL(minimd_command(NULL, "run 0"), MINIMD_BAD_INPUT);
}

static void *run_melt(void *energy) {
    minimd *simulation = open_melt();
    CHECK_EQUAL(minimd_command(simulation, "run 50"), MINIMD_OK);
    *(double *)energy = number(simulation, "etotal");
    minimd_free(simulation);
    return NULL;
}

static void test_threads(void) {
    enum { THREADS = 4 };
    pthread_t threads[THREADS];
    double alone = 0, energies[THREADS];
    run_melt(&alone);
    for (int k = 0; k < THREADS; k++) pthread_create(&threads[k], NULL, run_melt, &energies[k]);
    for (int k = 0; k < THREADS; k++) {
        pthread_join(threads[k], NULL);
        CHECK(energies[k] == alone);
    }
}

static int stop_soon(void *calls) {
    return ++*(int *)calls > 3;
}

static void test_interrupt(void) {
    minimd *simulation = open_melt();
    int calls = 0;
    minimd_set_interrupt(simulation, stop_soon, &calls);
    CHECK_EQUAL(minimd_command(simulation, "run 1000000000"), MINIMD_RUN_FAILED);
    CHECK(strstr(minimd_error(simulation), "stopped by the caller"));
    minimd_set_interrupt(simulation, NULL, NULL);
    const double step = number(simulation, "step");
    CHECK_EQUAL(minimd_command(simulation, "run 7"), MINIMD_OK);
    minimd_array rows = {0};
    const char *keywords = NULL;
    CHECK_EQUAL(minimd_thermo(simulation, &rows, &keywords), MINIMD_OK);
    CHECK(step > 0 && rows.rows == 2 && rows.values[rows.columns] == step + 7);
    CHECK(!strncmp(keywords, "step temp ", 10));
    minimd_free(simulation);
}

/* The start and the end of DLPack's struct. */
struct DLManagedTensor {
    const double *data;
    int64_t others[6];
    void (*deleter)(struct DLManagedTensor *self);
};

static void test_a_loan_outlives_its_simulation(void) {
    minimd *simulation = open_melt();
    struct DLManagedTensor *tensor = NULL;
    CHECK_EQUAL(minimd_lend(simulation, "velocities", &tensor), MINIMD_OK);
    const double before = tensor->data[0];
    CHECK_EQUAL(minimd_command(simulation, "run 30"), MINIMD_OK);
    minimd_free(simulation);
    CHECK(before != 0 && tensor->data[0] == before);
    tensor->deleter(tensor);
}

int main(void) {
    test_errors();
    test_threads();
    test_interrupt();
    test_a_loan_outlives_its_simulation();
    return 0;
}
