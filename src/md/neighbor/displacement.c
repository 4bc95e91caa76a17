#include "md/neighbor/displacement.h"

#include "comm/exchange.h"

typedef struct {
    MdDisplacementTest test;
    MdPositionsLean x;
    int count;
    const MdBox *box; /* in device memory, if the host's box may be out of date; else NULL */
    MdMark mark[2];
} MdDisplacementArgs;

typedef struct {
    MdPositionsLean x;
    MdOriginsLean origin;
    PortLongsLean alarms;
    int64_t *before_reset;
} MdMarkArgs;

PORT_DECLARE_FOR(md_displacement_test_atoms, MdDisplacementArgs);
PORT_DECLARE_FOR(md_displacement_mark_origins, MdMarkArgs);

#ifdef PORT_TARGET

PORT_KERNEL_INLINE void test_block(const MdDisplacementArgs *a, MdBlock block) {
    PortVd x[MD_MOVED_COLUMNS];
    MD_BLOCK_LOAD(x, a->x, block);
    MdDisplacementTest test = a->test;
    PORT_UNROLL
    for (int due = 0; due < 2; due++)
        if (a->box && due < test.count) test.limit[due] = md_mark_limit(&a->mark[due], a->box);
    md_displacement_check(&test, block, md_displacement_origin(&test, block), x);
}

PORT_FOR(md_displacement_test_atoms, i, a) {
    MD_AT_BLOCK(i, a->count, test_block, a);
}

PORT_FOR(md_displacement_mark_origins, i, a) {
    const double x[3] = {(double)PORT_AT(a->x, i, 0), (double)PORT_AT(a->x, i, 1),
                         (double)PORT_AT(a->x, i, 2)};
    for (int d = 0; d < 3; d++) PORT_AT(a->origin, i, d) = x[d];
    if (i > 0) return;
    *a->before_reset = port_least(PORT_AT(a->alarms, 0), PORT_AT(a->alarms, 1));
    PORT_AT(a->alarms, 0) = PORT_AT(a->alarms, 1) = INT64_MAX;
}

#else

void md_displacement_create(MdDisplacement *check, MdSystem *system) {
    *check = (MdDisplacement){.system = system};
    PORT_CREATE(system->exec, &check->alarms, "alarms", 2);
    PORT_CREATE_IN(system->exec, PORT_SPACE_PINNED, &check->before_reset, "last alarm", 1);
}

void md_displacement_destroy(MdDisplacement *check) {
    PORT_DESTROY(&check->origin[MD_DUE_REBUILD]);
    PORT_DESTROY(&check->origin[MD_DUE_REFRESH]);
    PORT_DESTROY(&check->alarms);
    PORT_DESTROY(&check->before_reset);
}

void md_displacement_mark(MdDisplacement *check, MdDue due, double skin) {
    MdSystem *system = check->system;
    const int64_t rows = system->atoms.count ? system->atoms.count : 1;
    PORT_RESERVE(system->exec, &check->origin[due], "origin of displacement", rows, 3);
    check->mark[due] = (MdMark){system->domain.box, skin};
    check->count = (int)due + 1;
    check->known = INT64_MAX;
    md_displacement_forget(check);
    const MdMarkArgs args = {system->atoms.x.lean, check->origin[due].lean, check->alarms.lean,
                             check->before_reset.data};
    md_displacement_mark_origins(system->exec, rows, &args);
}

/* A pair that the lists have left out can come closer by the factor by which the box shrinks. */
void md_displacement_follow(MdDisplacement *check, MdRemap *remap) {
    if (check->count <= MD_DUE_REFRESH || !remap->moves_atoms || remap->group != MD_ALL) return;
    MdMark *mark = &check->mark[MD_DUE_REFRESH];
    double factor = 1;
    for (int d = 0; d < 3; d++)
        if (md_axes_have(remap->axes, d))
            factor = fmin(factor, md_box_length(&remap->box, d) / md_box_length(&mark->box, d));
    mark->skin -= (1 - factor) * (check->system->cutoff + mark->skin);
    md_box_copy_axes(&mark->box, &remap->box, remap->axes);
    remap->origins = check->origin[MD_DUE_REFRESH].lean;
}

bool md_displacement_was_exceeded(const MdDisplacement *check) {
    return PORT_AT(check->before_reset, 0) != INT64_MAX;
}

MdDisplacementTest md_displacement_test_for(MdDisplacement *check, int64_t step, bool tests) {
    MdDisplacementTest test = {.count = tests ? check->count : 0,
                               .step = step,
                               .alarm = PORT_ADDRESS(check->alarms, check->only_counts)};
    for (int due = 0; due < test.count; due++) {
        test.origin[due] = check->origin[due].lean;
        test.limit[due] = md_mark_limit(&check->mark[due], &check->system->domain.box);
    }
    if (tests) check->tested = step;
    return test;
}

void md_displacement_test(MdDisplacement *check) {
    MdSystem *system = check->system;
    if (check->tested == system->step || check->known != INT64_MAX) return;
    if (!system->is_ahead) port_timer_switch(system->timer, MD_PHASE_NEIGH);
    const MdDisplacementArgs args = {
        md_displacement_test_for(check, system->step, true),
        system->atoms.x.lean,
        system->atoms.count,
        system->is_ahead && check->box_changes ? system->device_box.data : NULL,
        {check->mark[0], check->mark[1]}};
    md_displacement_test_atoms(system->exec, system->atoms.count, &args);
}

void md_displacement_share(MdDisplacement *check) {
    MdSystem *system = check->system;
    /* The halo follows, so the timer may as well stay in this phase. */
    if (comm_has_peers(system->comm)) port_timer_switch(system->timer, MD_PHASE_COMM);
    comm_channel_reduce_longs(system->comm, system->exec, COMM_MIN, check->alarms.data, 1);
    check->shared = system->step;
}

int64_t md_displacement_alarm(MdDisplacement *check) {
    const bool is_stale = check->known == INT64_MAX && check->known_at != check->system->step;
    check->known_at = check->system->step;
    if (is_stale)
        port_copy_bytes(check->system->exec, &check->known, check->alarms.data,
                        sizeof check->known);
    return check->known;
}

MdDue md_displacement_find_due(MdDisplacement *check) {
    MdSystem *system = check->system;
    md_displacement_test(check);
    int64_t alarm = md_displacement_alarm(check);
    if (check->shared < system->step) comm_reduce_longs(system->comm, COMM_MIN, &alarm, 1);
    return alarm == INT64_MAX ? MD_DUE_NOTHING : (MdDue)(alarm % 2);
}

#endif
