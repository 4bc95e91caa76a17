#include "md/neighbor/displacement.h"

#include "base/memory.h"

#include <stdlib.h>

typedef struct {
    MdDisplacementTest test;
    MdPositions x;
    int64_t *before_reset;
} MdDisplacementArgs;

PORT_DECLARE_FOR(md_displacement_test_atoms, MdDisplacementArgs);
PORT_DECLARE_FOR(md_displacement_mark_origins, MdDisplacementArgs);

#ifdef PORT_TARGET

PORT_FOR(md_displacement_test_atoms, i, a) {
    md_displacement_test_atom(&a->test, i, (double)PORT_AT(a->x, i, 0), (double)PORT_AT(a->x, i, 1),
                              (double)PORT_AT(a->x, i, 2));
}

PORT_FOR(md_displacement_mark_origins, i, a) {
    for (int d = 0; d < 3; d++) PORT_AT(a->test.origin, i, d) = (double)PORT_AT(a->x, i, d);
    if (i > 0) return;
    *a->before_reset = *a->test.exceeded_at;
    *a->test.exceeded_at = INT64_MAX;
}

#else

struct MdDisplacement {
    MdSystem *system;
    MdOrigins origin;
    MdBox box; /* at the last rebuild */
    double skin;
    PortLongs exceeded_at;
    PortLongs before_reset; /* pinned: what exceeded_at held when it was last reset */
    int64_t known;          /* exceeded_at, once the host has seen it set */
    int64_t tested_ahead;   /* the last step that a fused kernel was told to test */
};

MdDisplacement *md_displacement_create(MdSystem *system) {
    MdDisplacement *check = BASE_NEW(MdDisplacement, 1);
    check->system = system;
    PORT_CREATE(system->exec, &check->exceeded_at, "skin exceeded at", 1);
    PORT_CREATE_IN(system->exec, PORT_SPACE_PINNED, &check->before_reset, "skin was exceeded at",
                   1);
    return check;
}

void md_displacement_destroy(MdDisplacement *check) {
    PORT_DESTROY(&check->origin);
    PORT_DESTROY(&check->exceeded_at);
    PORT_DESTROY(&check->before_reset);
    free(check);
}

static double distance(const double a[3], const double b[3]) {
    const double x = a[0] - b[0], y = a[1] - b[1], z = a[2] - b[2];
    return sqrt(x * x + y * y + z * z);
}

/* A box that changes moves the periodic images, which uses up some of the skin. */
static MdDisplacementTest test_of(const MdDisplacement *check, int64_t step, bool tests) {
    const MdBox *box = &check->system->domain.box;
    const double used = distance(box->lo, check->box.lo) + distance(box->hi, check->box.hi);
    const double limit = 0.5 * fmax(0, check->skin - used);
    return (MdDisplacementTest){check->origin, limit * limit, step, check->exceeded_at.data, tests};
}

void md_displacement_reset(MdDisplacement *check, double skin) {
    MdSystem *system = check->system;
    const int64_t rows = system->atoms.count ? system->atoms.count : 1;
    PORT_RESERVE(system->exec, &check->origin, "position at rebuild", rows, 3);
    check->box = system->domain.box;
    check->skin = skin;
    check->known = INT64_MAX;
    check->tested_ahead = -1;
    const MdDisplacementArgs args = {test_of(check, system->step, false), system->atoms.x,
                                     check->before_reset.data};
    md_displacement_mark_origins(system->exec, rows, &args);
}

bool md_displacement_was_exceeded(const MdDisplacement *check) {
    return PORT_AT(check->before_reset, 0) != INT64_MAX;
}

void md_displacement_test(MdDisplacement *check) {
    MdSystem *system = check->system;
    if (check->tested_ahead == system->step || check->known != INT64_MAX) return;
    port_timer_switch(system->timer, MD_PHASE_NEIGH);
    const MdDisplacementArgs args = {test_of(check, system->step, true), system->atoms.x, NULL};
    md_displacement_test_atoms(system->exec, system->atoms.count, &args);
}

MdDisplacementTest md_displacement_next_test(MdDisplacement *check, bool tests) {
    const int64_t step = check->system->step + 1;
    if (tests) check->tested_ahead = step;
    return test_of(check, step, tests);
}

int64_t md_displacement_exceeded_at(MdDisplacement *check) {
    if (check->known == INT64_MAX)
        port_copy_bytes(check->system->exec, &check->known, check->exceeded_at.data,
                        sizeof check->known);
    return check->known;
}

bool md_displacement_is_exceeded(MdDisplacement *check) {
    MdSystem *system = check->system;
    md_displacement_test(check);
    int64_t step = md_displacement_exceeded_at(check);
    if (comm_size(system->comm) > 1) port_timer_switch(system->timer, MD_PHASE_NEIGH);
    comm_reduce_longs(system->comm, COMM_MIN, &step, 1);
    return step != INT64_MAX;
}

#endif
