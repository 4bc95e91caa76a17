/* How a member of the commons offers its teams, and takes those of others. */
#include "portability/host/commons.h"
#include "portability/spin.h"

#include <sched.h>

/* A worker looks at so many desks, which bounds its cost on a node of many ranks. */
enum { MOST_VISITS = 15, SPINS_BEFORE_YIELDING = 1000 };

/* Each process has the program at an address of its own. */
static uintptr_t anchor(void) {
    return (uintptr_t)port_commons_help;
}

void port_commons_open_desk(PortCommons *commons, const PortJob *job) {
    if (job->launch.args_bytes > PORT_MAX_OFFERED_ARGS) return;
    PortDesk *desk = &commons->desks[commons->member];
    desk->job = *job;
    desk->job.launch.args = memcpy(desk->args, job->launch.args, job->launch.args_bytes);
    desk->anchor = anchor();
    atomic_store_explicit(&desk->round, job->offer.round, memory_order_release);
}

void port_commons_close_desk(PortCommons *commons) {
    PortDesk *desk = &commons->desks[commons->member];
    atomic_store(&desk->round, 0);
    for (int64_t spins = 0; atomic_load(&desk->visitors) > 0; spins++) {
        port_spin_pause();
        if (spins > SPINS_BEFORE_YIELDING) sched_yield(); /* a visitor may need this core */
    }
}

static bool is_open_to(PortDesk *desk, const PortJob *own) {
    const int64_t round = atomic_load(&desk->round);
    return round > 0 && round <= own->offer.round;
}

static bool has_teams_left(const PortJob *job) {
    for (int thread = 0; thread < job->threads; thread++)
        if (port_host_share_has_teams(&job->shares[thread])) return true;
    return false;
}

static void visit(PortDesk *desk, const PortWorker *own) {
    if (!is_open_to(desk, own->job)) return;
    atomic_fetch_add(&desk->visitors, 1);
    const PortJob *job = &desk->job;
    if (is_open_to(desk, own->job) && has_teams_left(job) &&
        job->launch.scratch_bytes <= own->job->memory_stride) {
        // NOLINTNEXTLINE(performance-no-int-to-ptr)
        PortWork *work = (PortWork *)((uintptr_t)job->work - desk->anchor + anchor());
        PortWorker worker = {.memory = own->memory, .thread = own->thread, .job = job};
        work(&job->launch, &worker);
    }
    atomic_fetch_sub(&desk->visitors, 1);
}

void port_commons_help(const PortCommons *commons, const PortWorker *worker) {
    for (int k = 1; k < commons->members && k <= MOST_VISITS; k++)
        visit(&commons->desks[(commons->member + k) % commons->members], worker);
}
