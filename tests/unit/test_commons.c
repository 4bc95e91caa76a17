/* Processes that take over one another's teams, and read one another's views. Ranks: 3 */
#include "check.h"
#include "comm/commons.h"
#include "comm/exchange.h"
#include "portability/host/atomic.h"
#include "portability/host/commons.h"
#include "portability/view.h"

#include <sched.h>
#include <time.h>

enum { TEAMS = 40, ROUNDS = 300 };

/* How often each team ran, and on which rank last. */
typedef struct {
    PortInts runs, runner;
    int holder; /* a rank that stays in its first team until the others have had their turn */
    size_t scratch_bytes;
} Args;

static Comm *comm;
static bool has_held;

static void hold(void) {
    has_held = true;
    comm_barrier(comm);
    comm_barrier(comm);
}

static void work(const PortLaunch *launch, PortWorker *worker) {
    const Args *a = launch->args;
    while (port_host_claim(worker))
        for (int64_t team = worker->begin; team < worker->end; team++) {
            memset(worker->memory, 1, a->scratch_bytes);
            port_atomic_add_int(&PORT_AT(a->runs, team), 1);
            PORT_AT(a->runner, team) = comm_rank(comm);
            if (a->holder == comm_rank(comm) && !has_held) hold();
            if (team % 7 == 0) sched_yield();
        }
}

/* Returns how many of this rank's teams others ran. */
static int launch(PortExec *exec, int teams, int holder, size_t scratch_bytes) {
    Args args = {.holder = holder, .scratch_bytes = scratch_bytes};
    PORT_CREATE(exec, &args.runs, "runs", teams);
    PORT_CREATE(exec, &args.runner, "runner", teams);
    const PortLaunch launch = port_launch_teams(teams, 1, scratch_bytes, &args, sizeof args);
    port_host_teams(exec, &launch, work);
    int taken = 0;
    for (int team = 0; team < teams; team++) {
        CHECK_EQUAL(PORT_AT(args.runs, team), 1);
        taken += PORT_AT(args.runner, team) != comm_rank(comm);
    }
    PORT_DESTROY(&args.runs);
    PORT_DESTROY(&args.runner);
    return taken;
}

typedef struct {
    int64_t round; /* of rank 0's launch, or -1 to keep it private; the others' is 5 */
    bool others_help;
    size_t scratch_bytes;
    int taken;
} Case;

/* Rank 0 is held up in its first team, while the others have launches without any. */
static void check_case(PortExec *exec, Case c) {
    has_held = false;
    if (comm_rank(comm) == 0) {
        if (c.round >= 0) port_commons_offer_next(exec, c.round, true);
        CHECK_EQUAL(launch(exec, TEAMS, 0, c.scratch_bytes), c.taken);
        return;
    }
    comm_barrier(comm);
    port_commons_offer_next(exec, 5, c.others_help);
    launch(exec, 0, -1, 0);
    comm_barrier(comm);
}

static void test_who_is_helped(PortExec *exec) {
    check_case(exec, (Case){5, true, 1000, TEAMS - 1});
    check_case(exec, (Case){0, true, 1000, TEAMS - 1});
    check_case(exec, (Case){6, true, 1000, 0});
    check_case(exec, (Case){-1, true, 1000, 0});
    check_case(exec, (Case){5, false, 1000, 0});
    check_case(exec, (Case){5, true, 2 * port_exec_scratch_limit(exec), 0});
}

/* With no barrier, so that visitors come as desks open and close. */
static void test_each_team_runs_once(PortExec *exec) {
    for (int round = 0; round < ROUNDS; round++) {
        port_commons_offer_next(exec, round / 10, true);
        launch(exec, (round * 7 + comm_rank(comm) * 13) % TEAMS, -1, 64);
    }
    comm_barrier(comm);
}

static void test_memory_comes_back_zeroed(PortExec *exec) {
    PortBytes first = {0}, second = {0};
    PORT_CREATE(exec, &first, "first", 100000);
    PORT_CREATE(exec, &second, "second", 100000);
    memset(first.data, 1, 100000);
    memset(second.data, 2, 100000);
    const unsigned char *old = first.data;
    PORT_DESTROY(&first);
    PORT_CREATE(exec, &first, "first again", 100000);
    CHECK(first.data < old + 100000 && old < first.data + 100000);
    for (int k = 0; k < 100000; k++) CHECK(first.data[k] == 0 && second.data[k] == 2);
    PORT_DESTROY(&first);
    PORT_DESTROY(&second);
}

/* A note is the lender's view. Rank 1 is slow to read it. */
static void fetch(PORT_UNUSED PortExec *exec, PortTeams teams, const CommBatch *batch) {
    if (comm_rank(comm) == 1) nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    for (int64_t team = 0; team < teams.count; team++)
        for (int k = 0; k < batch->count; k++) {
            const CommPiece part = comm_batch_part(batch, k, team);
            const PortLongs *source = (const void *)part.sheet;
            for (int64_t i = 0; i < part.count; i++)
                ((int64_t *)(void *)part.to)[i] = PORT_AT(*source, part.first + i);
        }
}

/* Each rank, itself included, gets two items from each. */
static void test_lent_views_are_read_before_they_change(PortExec *exec) {
    CommExchange *exchange = comm_exchange_create(comm, exec);
    comm_exchange_share_memory(exchange);
    CHECK_EQUAL(comm_exchange_plan(exchange, 3, (int[]){0, 1, 2}, (int64_t[]){2, 2, 2}), 6);
    PortLongs source = {0};
    PORT_CREATE(exec, &source, "source", 6);
    for (int round = 0; round < 10; round++) {
        int64_t arrived[6];
        for (int k = 0; k < 6; k++) PORT_AT(source, k) = 100 * round + 10 * comm_rank(comm) + k;
        CHECK(comm_exchange_lend(exchange, &source, sizeof source, fetch, 8, arrived));
        comm_exchange_finish(exchange);
        for (int k = 0; k < 6; k++)
            CHECK_EQUAL(arrived[k], 100 * round + 10 * (k / 2) + 2 * comm_rank(comm) + k % 2);
        comm_exchange_reclaim(exchange);
    }
    comm_exchange_destroy(exchange);
    PORT_DESTROY(&source);
}

static void test_a_strangers_key_is_refused(void) {
    PortExec *exec = NULL;
    CHECK_OK(port_exec_create(&(PortOptions){.backend = "serial"}, &exec));
    const PortCommonsKey key = port_commons_found(2);
    PortCommonsKey other_file = key, other_program = key;
    other_file.file[1]++;
    other_program.program[1]++;
    port_commons_join(exec, &other_file, 0);
    port_commons_join(exec, &other_program, 0);
    CHECK(!exec->in_commons);
    port_commons_retire(&key);
    port_exec_destroy(exec);
}

int main(int argc, char **argv) {
#if defined(PORT_DEBUG) || defined(__SANITIZE_THREAD__)
    check_skip("this build has no commons");
#endif
    test_a_strangers_key_is_refused();
    CHECK_OK(comm_create(&argc, &argv, &comm));
    PortExec *exec = NULL;
    CHECK_OK(port_exec_create(&(PortOptions){.backend = "serial"}, &exec));
    comm_join_commons(comm, exec, true);
    CHECK(exec->in_commons);

    test_who_is_helped(exec);
    test_each_team_runs_once(exec);
    test_memory_comes_back_zeroed(exec);
    test_lent_views_are_read_before_they_change(exec);
    comm_destroy(comm);
    port_exec_destroy(exec);
    return 0;
}
