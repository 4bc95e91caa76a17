/* Which GPU each rank takes, given the ids that the ranks of a node see. */
#include "api/gpu_assignment.h"
#include "check.h"

enum { WIDTH = 3, A = 11, B = 22, C = 33 };

/* `devices` has a character for each rank: its device's number, or "-" for none. */
static void check_case(const int64_t ids[][WIDTH], const char *devices, int gpus, bool shared) {
    const int ranks = (int)strlen(devices);
    for (int rank = 0; rank < ranks; rank++) {
        const ApiGpuAssignment found = api_gpu_assign((const int64_t *)ids, ranks, WIDTH, rank);
        CHECK_EQUAL(found.device, devices[rank] == '-' ? -1 : devices[rank] - '0');
        CHECK_EQUAL(found.gpus, gpus);
        CHECK_EQUAL(found.shared, shared);
    }
}

int main(void) {
    /* As under srun --gpus-per-task=1, every rank calls its own GPU number 0. */
    check_case((const int64_t[][WIDTH]){{A}, {B}, {C}}, "000", 3, false);
    check_case((const int64_t[][WIDTH]){{A}, {A}, {B}}, "000", 2, true);
    /* Ranks that see the same GPUs take them in turn, whatever their order. */
    check_case((const int64_t[][WIDTH]){{A, B, C}, {A, B, C}}, "01", 3, false);
    check_case((const int64_t[][WIDTH]){{A, B}, {A, B}, {A, B}, {A, B}}, "0101", 2, true);
    check_case((const int64_t[][WIDTH]){{A, B}, {B, A}}, "00", 2, false);
    /* A rank with a choice leaves the others theirs. */
    check_case((const int64_t[][WIDTH]){{A, B}, {A}}, "10", 2, false);
    check_case((const int64_t[][WIDTH]){{A}, {A}, {B, C}}, "000", 3, true);
    /* A rank on the CPUs, and a GPU that is left out. */
    check_case((const int64_t[][WIDTH]){{0}, {A, 0, C}, {A, 0, C}}, "-02", 2, false);
    check_case((const int64_t[][WIDTH]){{0}, {0}}, "--", 0, false);
    return 0;
}
