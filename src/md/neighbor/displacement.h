/* The displacement check finds the first step at which some atom has moved more than half the skin
 * since the last rebuild. From then on, the neighbor lists may miss pairs. Lists that have a
 * shorter skin of their own (skin.h) get a second test, of the moves since they were last
 * refreshed.
 *
 * What the check finds is kept in device memory as an alarm: a number that tells the step, and what
 * is due on it. The alarm can shut a gate on the kernels of that step and all later ones. So the
 * host can launch steps without waiting for their checks, and repeat those that came too late. */
#ifndef MD_NEIGHBOR_DISPLACEMENT_H
#define MD_NEIGHBOR_DISPLACEMENT_H

#include "md/atoms/block.h"
#include "md/domain/remap.h"
#include "portability/kernel.h"

typedef enum { MD_DUE_REBUILD, MD_DUE_REFRESH, MD_DUE_NOTHING } MdDue;

/* The earlier and the more urgent alarm is the lower. INT64_MAX stands for none. */
PORT_INLINE int64_t md_alarm_at(int64_t step, MdDue due) {
    return 2 * step + due;
}

static inline int64_t md_alarm_step(int64_t alarm) {
    return alarm / 2;
}

/* The box and the skin with which the atoms' origins were marked. */
typedef struct {
    MdBox box;
    double skin;
} MdMark;

/* The square of how far an atom may move. A box that changes moves the periodic images, which uses
 * up some of the skin. */
PORT_INLINE double md_mark_limit(const MdMark *mark, const MdBox *box) {
    double lo = 0, hi = 0;
    for (int d = 0; d < 3; d++) {
        lo += (box->lo[d] - mark->box.lo[d]) * (box->lo[d] - mark->box.lo[d]);
        hi += (box->hi[d] - mark->box.hi[d]) * (box->hi[d] - mark->box.hi[d]);
    }
    const double limit = 0.5 * fmax(0.0, mark->skin - (sqrt(lo) + sqrt(hi)));
    return limit * limit;
}

/* What a kernel needs to check the positions of one step. The arrays are indexed by MdDue. */
typedef struct {
    int count; /* of tests: 0 if the schedule does not check this step */
    MdOriginsLean origin[2];
    double limit[2];
    int64_t step;
    int64_t *alarm;
} MdDisplacementTest;

#ifdef PORT_TARGET
PORT_KERNEL_INLINE void md_alarm_raise(int64_t *alarm, int64_t step, MdDue due) {
    if (port_atomic_load_long(alarm) > md_alarm_at(step, due))
        port_atomic_min_long(alarm, md_alarm_at(step, due));
}

/* Where a block's atoms were at the last rebuild. Load it with their other values, so that the
 * loads overlap. */
typedef struct {
    PortVd axis[3];
} MdOrigin;

PORT_KERNEL_INLINE MdOrigin md_displacement_origin(const MdDisplacementTest *test, MdBlock block) {
    MdOrigin origin;
    MD_EACH_AXIS (d) origin.axis[d] = port_vd_splat(0);
    if (test->count) MD_BLOCK_LOAD(origin.axis, test->origin[MD_DUE_REBUILD], block);
    return origin;
}

/* Raises the alarm if an atom's new position, x, is too far from its origin, or is NaN. Only the
 * atoms that `moved` marks with 1 count, since the others may still be in the last step. */
PORT_KERNEL_INLINE void md_displacement_check_some(const MdDisplacementTest *test, MdBlock block,
                                                   MdOrigin origin, const PortVd x[3],
                                                   PortVd moved) {
    PORT_UNROLL
    for (int due = 0; due < 2; due++) {
        if (due == test->count) break;
        if (due == MD_DUE_REFRESH) MD_BLOCK_LOAD(origin.axis, test->origin[due], block);
        const PortVd dx = x[0] - origin.axis[0], dy = x[1] - origin.axis[1],
                     dz = x[2] - origin.axis[2];
        const PortVd left = test->limit[due] - moved * (dx * dx + dy * dy + dz * dz);
        if (port_vd_signs(port_vd_max(left, port_vd_splat(-1))) & ((1U << block.count) - 1))
            md_alarm_raise(test->alarm, test->step, (MdDue)due);
    }
}

PORT_KERNEL_INLINE void md_displacement_check(const MdDisplacementTest *test, MdBlock block,
                                              MdOrigin origin, const PortVd x[3]) {
    md_displacement_check_some(test, block, origin, x, port_vd_splat(1));
}
#endif

typedef struct {
    MdSystem *system;
    MdOrigins origin[2];
    MdMark mark[2];
    int count;        /* of tests */
    bool only_counts; /* the check starts no rebuild, and only tells the dangerous ones */
    bool box_changes; /* between rebuilds */
    PortLongs alarms; /* the one that shuts the gate, and the one of a check that only counts */
    PortLongs before_reset;  /* pinned: the lower of the two when they were last reset */
    int64_t known, known_at; /* the first alarm as the host last saw it, and on which step */
    int64_t shared;          /* the last step on which the ranks shared their alarms */
    int64_t tested;          /* the last step that a kernel was told to test */
} MdDisplacement;

void md_displacement_create(MdDisplacement *check, MdSystem *system);
void md_displacement_destroy(MdDisplacement *check);

/* Starts to measure from where the atoms are now, towards the next rebuild or the next refresh. It
 * resets the alarms, and the first also ends the test for a refresh. */
void md_displacement_mark(MdDisplacement *check, MdDue due, double skin);

/* For atoms that move within a step: what was found on this step no longer holds. */
static inline void md_displacement_forget(MdDisplacement *check) {
    check->tested = check->shared = check->known_at = -1;
}

/* For a remap that is about to be made. If it takes all atoms along, the test for a refresh will
 * measure their moves against the stretched box, and not against the room. A long box would
 * otherwise use up a short skin within a few steps. The test for a rebuild stays that of LAMMPS. */
void md_displacement_follow(MdDisplacement *check, MdRemap *remap);

/* Whether there was an alarm at the last reset. Wait for the device first. */
bool md_displacement_was_exceeded(const MdDisplacement *check);

/* For the kernel that moves the atoms into this step. If `tests`, that kernel must test them. */
MdDisplacementTest md_displacement_test_for(MdDisplacement *check, int64_t step, bool tests);

/* Tests the present positions, unless the kernel that moved them has done so. Does not wait. */
void md_displacement_test(MdDisplacement *check);

/* Gives every rank the first alarm of any, in device memory. Collective. */
void md_displacement_share(MdDisplacement *check);

/* This rank's alarm. Waits for the device. */
int64_t md_displacement_alarm(MdDisplacement *check);

/* What the moves of the atoms on all ranks call for by now. Collective. */
MdDue md_displacement_find_due(MdDisplacement *check);

#endif
