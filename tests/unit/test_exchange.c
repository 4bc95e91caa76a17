/* Exchanges among all ranks, with every send synchronous. Ranks: 1 3 */
#include "base/memory.h"
#include "check.h"
#include "comm/exchange.h"

enum { MAX_RANKS = 16, PLANS = 6 };

/* Some are empty, and some far past any size that MPI would buffer. */
static int64_t count_between(int from, int to, int plan) {
    const int64_t counts[] = {0, 1, 70000, 0, 33};
    if (plan == 4 && from == 1 && to == 0) return 600000; /* too much for the window */
    return plan == 3 && from != to ? 0 : counts[(2 * from + 3 * to + plan) % BASE_LENGTH(counts)];
}

static int64_t item(int from, int to, int64_t index, int plan) {
    return ((index * MAX_RANKS + from) * MAX_RANKS + to) * PLANS + plan;
}

typedef struct {
    Comm *comm;
    PortExec *exec;
    CommExchange *exchange;
    int rank, size, plan;
    int peers[MAX_RANKS];
    bool pretends;
} Job;

/* A host that claims to be a device, except while it allocates, takes a GPU's staged path. */
static void pretend(const Job *job, bool on_device) {
    if (job->pretends) job->exec->on_device = on_device;
}

/* What this rank sends, or what it is to receive. */
static int64_t *list_items(const Job *job, bool sent, int64_t total) {
    int64_t *items = BASE_NEW(int64_t, total), count = 0;
    for (int p = 0; p < job->size; p++) {
        const int from = sent ? job->rank : job->peers[p], to = sent ? job->peers[p] : job->rank;
        for (int64_t i = 0; i < count_between(from, to, job->plan); i++, count++)
            if (count < total) items[count] = item(from, to, i, job->plan);
    }
    CHECK_EQUAL(count, total);
    return items;
}

static void check_round(const Job *job, CommDirection direction, int64_t out, int64_t in) {
    int64_t *packed = list_items(job, direction == COMM_FORWARD, out);
    int64_t *expected = list_items(job, direction == COMM_REVERSE, in);
    int64_t *arrived = BASE_NEW(int64_t, in + 1);
    PortLongs destination = {0};
    PORT_CREATE(job->exec, &destination, "destination", in + 1);

    void *buffer = comm_exchange_buffer(job->exchange, direction, sizeof(int64_t));
    port_copy_bytes(job->exec, buffer, packed, (size_t)out * sizeof(int64_t));
    pretend(job, true);
    /* One rank may wait for its items while another, which has only started, is in a collective. */
    const bool has_collective = job->plan % 2;
    (has_collective && job->rank == 0 ? comm_exchange_move : comm_exchange_start)(job->exchange,
                                                                                  destination.data);
    if (has_collective) comm_barrier(job->comm);
    comm_exchange_finish(job->exchange);
    comm_exchange_finish(job->exchange);
    pretend(job, false);
    port_copy_bytes(job->exec, arrived, destination.data, (size_t)(in + 1) * sizeof(int64_t));
    for (int64_t i = 0; i < in; i++) CHECK_EQUAL(arrived[i], expected[i]);
    CHECK_EQUAL(arrived[in], 0);

    PORT_DESTROY(&destination);
    free(arrived);
    free(expected);
    free(packed);
}

static void check_plan(Job *job) {
    int64_t counts[MAX_RANKS], sent = 0;
    for (int p = 0; p < job->size; p++) {
        job->peers[p] = (p + job->plan) % job->size;
        counts[p] = count_between(job->rank, job->peers[p], job->plan);
        sent += counts[p];
    }
    const int64_t received = comm_exchange_plan(job->exchange, job->size, job->peers, counts);
    check_round(job, COMM_FORWARD, sent, received);
    check_round(job, COMM_REVERSE, received, sent);
    check_round(job, COMM_FORWARD, sent, received);
}

static void test_exchange(Comm *comm, PortExec *exec, bool pretends) {
    Job job = {.comm = comm,
               .exec = exec,
               .rank = comm_rank(comm),
               .size = comm_size(comm),
               .pretends = pretends};
    pretend(&job, true);
    job.exchange = comm_exchange_create(comm, exec);
    pretend(&job, false);
    CHECK(job.size <= MAX_RANKS);
    for (job.plan = 0; job.plan < PLANS; job.plan++) check_plan(&job);
    comm_exchange_destroy(job.exchange);
}

#ifdef COMM_HAVE_MPI
static void test_window(Comm *comm, PortExec *exec) {
    Status status = comm_channel_open(comm, exec, "window", false);
    if (exec->on_device && comm_size(comm) > 1) {
        CHECK_FAILS(status, "on CPUs only");
        return;
    }
    CHECK_OK(status);
    test_exchange(comm, exec, false);
}
#endif

int main(int argc, char **argv) {
    setenv("MINIMD_SYNCHRONOUS_SENDS", "1", 1);
    PortExec *exec = check_exec_create(argc, argv);
    Comm *comm = NULL;
    CHECK_OK(comm_create(&argc, &argv, &comm));
    test_exchange(comm, exec, !exec->on_device); /* staged, as no channel has asked MPI yet */
    CHECK_FAILS(comm_channel_open(comm, exec, "pigeon", false), "'pigeon' is not built in");
    CHECK_OK(comm_channel_open(comm, exec, "auto", false));
    test_exchange(comm, exec, false);
#ifdef COMM_HAVE_MPI
    test_window(comm, exec);
#endif

    comm_destroy(comm);
    port_exec_destroy(exec);
    return 0;
}
