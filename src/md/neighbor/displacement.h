/* The displacement check finds the first step at which some atom has moved more than half the skin
 * since the last rebuild. From then on, the neighbor lists may miss pairs.
 *
 * The step that it finds is kept in device memory, and a fused force kernel of any later step does
 * nothing. So the host can launch many steps without waiting, ask once, and repeat those that came
 * too late. */
#ifndef MD_NEIGHBOR_DISPLACEMENT_H
#define MD_NEIGHBOR_DISPLACEMENT_H

#include "md/domain/system.h"
#include "portability/kernel.h"

PORT_VIEW(MdOrigins, double, 2, PORT_LAYOUT_DEFAULT, 3);

/* What a kernel needs to check the positions of one step. */
typedef struct {
    MdOrigins origin; /* the positions at the last rebuild */
    double limit;     /* the square of how far an atom may move */
    int64_t step;
    int64_t *exceeded_at; /* the step found, or INT64_MAX; NULL if no step is to be skipped */
    bool tests;           /* whether the schedule checks this step */
} MdDisplacementTest;

#ifdef PORT_TARGET
/* Whether an earlier step needs a rebuild that has not happened yet. */
PORT_KERNEL_INLINE bool md_displacement_must_skip(const MdDisplacementTest *test) {
    return test->exceeded_at && port_atomic_load_long(test->exceeded_at) < test->step;
}

PORT_KERNEL_INLINE void md_displacement_test_atom(const MdDisplacementTest *test, int64_t i,
                                                  double x, double y, double z) {
    const double dx = x - PORT_AT(test->origin, i, 0), dy = y - PORT_AT(test->origin, i, 1),
                 dz = z - PORT_AT(test->origin, i, 2);
    /* Any threads that race here store the same step. */
    if (!(dx * dx + dy * dy + dz * dz <= test->limit) &&
        port_atomic_load_long(test->exceeded_at) > test->step)
        port_atomic_store_long(test->exceeded_at, test->step);
}
#endif

typedef struct MdDisplacement MdDisplacement;

MdDisplacement *md_displacement_create(MdSystem *system);
void md_displacement_destroy(MdDisplacement *check);

/* Starts to measure from where the atoms are now. */
void md_displacement_reset(MdDisplacement *check, double skin);

/* Whether the check had found a step when it was last reset. Wait for the device first. */
bool md_displacement_was_exceeded(const MdDisplacement *check);

/* Tests the present positions, unless the kernel that moved them has done so. Does not wait. */
void md_displacement_test(MdDisplacement *check);

/* For a kernel that moves the atoms into the next step. If `tests`, it must test them. */
MdDisplacementTest md_displacement_next_test(MdDisplacement *check, bool tests);

/* The step found on this rank, or INT64_MAX. Waits for the device. */
int64_t md_displacement_exceeded_at(MdDisplacement *check);

/* Whether an atom on any rank has moved too far by now. Collective. */
bool md_displacement_is_exceeded(MdDisplacement *check);

#endif
