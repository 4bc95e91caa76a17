/* Private to this layer: what a Comm holds, and the point-to-point messages between its ranks. */
#ifndef COMM_JOB_H
#define COMM_JOB_H

#include "comm/account.h"

/* Without MPI a job has one rank, which never reaches the statements inside WITH_MPI. */
#ifdef COMM_HAVE_MPI
#include <mpi.h>
#define WITH_MPI(...) __VA_ARGS__
#else
#define WITH_MPI(...) (void)0
#pragma GCC diagnostic ignored "-Wunused-parameter"
#endif

struct Comm {
    int rank, size, node_rank, node_size;
    const struct CommChannel *channel;
    void *channel_state;
    struct CommExchange *under_way; /* the exchange whose round has started and not finished */
    bool gpu_aware, in_stream;
    bool loopback;     /* this rank sends to itself through the channel, as it does to others */
    char *passed_over; /* why "auto" did not take a better channel, or NULL */
    CommTraffic traffic;
    PortTimer *timer; /* NULL while the account is closed */
    int wait_phase;
    int pending;   /* messages that are posted and not known to be complete */
    bool uses_mpi; /* if not, this process is alone, and the members below are unset */
#ifdef COMM_HAVE_MPI
    MPI_Comm job;     /* a duplicate of the caller's, so that the two never mix their messages */
    MPI_Comm node;    /* its ranks that share this node's memory, in the same order */
    bool finalizes;   /* this Comm started MPI, and so must stop it */
    bool synchronous; /* no send completes before its receive has begun */
    MPI_Request *requests;
    MPI_Status *statuses;
    int capacity; /* of those two arrays */
#endif
};

/* Runs a statement that may wait for other ranks, and charges its time to the account. */
#define WAITING(comm, ...)                                                          \
    do {                                                                            \
        PortTimer *const timer = (comm)->timer;                                     \
        const int phase = timer ? port_timer_switch(timer, (comm)->wait_phase) : 0; \
        __VA_ARGS__;                                                                \
        if (timer) port_timer_switch(timer, phase);                                 \
    } while (0)

/* Finishes the round of an exchange, if one is under way. */
void comm_finish_round(Comm *comm);

/* The same as WAITING for a collective of MPI, which it also counts. A peer may be waiting for
 * messages that this rank posts only when it finishes its round, so that comes first. */
#define COLLECTIVE(comm, ...) \
    WAITING(comm, comm_finish_round(comm); (comm)->traffic.collectives++; WITH_MPI(__VA_ARGS__))

static inline void comm_count_message(Comm *comm, size_t bytes) {
    comm->traffic.messages += bytes > 0;
    comm->traffic.bytes += (int64_t)bytes;
}

/* Both return at once, and send nothing if `bytes` is 0. The peer must be another rank, except
 * under loopback. */
void comm_send(Comm *comm, int peer, const void *data, size_t bytes);
void comm_receive(Comm *comm, int peer, void *data, size_t bytes);

/* comm_poll lets the posted messages make progress, and comm_wait waits until all are complete. */
void comm_poll(Comm *comm);
void comm_wait(Comm *comm);

/* Starts MPI for a process that no launcher started, so that it can send to itself. */
MUST_USE Status comm_require_mpi(Comm *comm);

/* Whether MPI accepts pointers to the memory of this GPU back end. */
bool comm_mpi_takes_device_memory(const char *backend);

/* Whether an environment variable is set to anything but "" or "0". */
bool comm_switch_is_on(const char *name);

#endif
