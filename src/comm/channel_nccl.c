/* A channel through NCCL, or through RCCL, which is the same interface for AMD's GPUs. Its sends,
 * receives and reductions are kernels in the GPU's streams, so the host never waits for them.
 *
 * The library is hundreds of megabytes, and so is loaded only by a job that uses it. */
#include "comm/channel.h"

#ifdef COMM_HAVE_NCCL

#include "base/memory.h"

#include <dlfcn.h>
#include <stdlib.h>

#ifdef PORT_HAVE_HIP
#include <rccl/rccl.h>
static const char library_name[] = "librccl.so.1";
#else
#include <nccl.h>
static const char library_name[] = "libnccl.so.2";
#endif

#define EACH_FUNCTION(X) \
    X(GetUniqueId)       \
    X(CommInitRank)      \
    X(CommDestroy) X(GetErrorString) X(GroupStart) X(GroupEnd) X(Send) X(Recv) X(AllReduce)

typedef struct {
    ncclComm_t ranks;
#define DECLARE(name) __typeof__(nccl##name) *(name);
    EACH_FUNCTION(DECLARE)
} Nccl;

/* The library stays loaded, since it leaves threads running. */
static Status load(Nccl *nccl, PortExec *exec) {
    if (!port_exec_stream(exec)) return BAD_INPUT("it is for ranks on GPUs only");
    void *library = dlopen(library_name, RTLD_NOW);
    bool is_whole = library;
#define LOOK_UP(name) is_whole = is_whole && (*(void **)&nccl->name = dlsym(library, "nccl" #name));
    EACH_FUNCTION(LOOK_UP)
    return is_whole ? STATUS_OK : BAD_INPUT("%s", dlerror());
}

static Status status_of(const Nccl *nccl, ncclResult_t result) {
    return result == ncclSuccess ? STATUS_OK : BAD_INPUT("%s", nccl->GetErrorString(result));
}

static void check(const Nccl *nccl, ncclResult_t result) {
    if (result != ncclSuccess) base_die("NCCL failed: %s", nccl->GetErrorString(result));
}

static Status open_nccl(Comm *comm, PortExec *exec) {
    Nccl *nccl = comm->channel_state = BASE_NEW(Nccl, 1);
    ncclUniqueId id = {{0}};
    TRY(comm_agree(comm, load(nccl, exec)));
    TRY(comm_agree(comm, comm->rank ? STATUS_OK : status_of(nccl, nccl->GetUniqueId(&id))));
    comm_broadcast(comm, &id, sizeof id, 0);
    return status_of(nccl, nccl->CommInitRank(&nccl->ranks, comm->size, id, comm->rank));
}

static void close_nccl(Comm *comm) {
    Nccl *nccl = comm->channel_state;
    if (nccl->ranks) check(nccl, nccl->CommDestroy(nccl->ranks));
    free(nccl);
}

static char *buffer(CommExchange *exchange) {
    return comm_exchange_reserve(exchange, PORT_SPACE_DEFAULT, &exchange->packed,
                                 exchange->sent[exchange->direction]);
}

/* The round is one group, which NCCL runs as one kernel. To overlap others, it needs a stream of
 * its own. */
static void start(CommExchange *exchange) {
    const Nccl *nccl = exchange->comm->channel_state;
    if (exchange->peer_count == 0) return;
    exchange->in_flight = exchange->overlaps;
    void *stream = (exchange->overlaps ? port_exec_fork : port_exec_stream)(exchange->exec);
    check(nccl, nccl->GroupStart());
    for (int p = 0; p < exchange->peer_count; p++) {
        const CommPeer *peer = &exchange->peers[p];
        const CommRange in = comm_exchange_incoming(exchange, peer);
        const CommRange out = comm_exchange_outgoing(exchange, peer);
        if (in.bytes)
            check(nccl, nccl->Recv(exchange->destination + in.offset, in.bytes, ncclChar,
                                   peer->rank, nccl->ranks, stream));
        if (out.bytes)
            check(nccl, nccl->Send(exchange->source + out.offset, out.bytes, ncclChar, peer->rank,
                                   nccl->ranks, stream));
        comm_count_message(exchange->comm, out.bytes);
    }
    check(nccl, nccl->GroupEnd());
}

static void finish(CommExchange *exchange) {
    if (exchange->in_flight) port_exec_join(exchange->exec);
}

static void reduce(Comm *comm, PortExec *exec, const CommReduction *reduction) {
    const ncclRedOp_t operations[] = {
        [COMM_SUM] = ncclSum, [COMM_MIN] = ncclMin, [COMM_MAX] = ncclMax};
    const Nccl *nccl = comm->channel_state;
    check(nccl,
          nccl->AllReduce(reduction->values, reduction->values, (size_t)reduction->count,
                          reduction->of_doubles ? ncclDouble : ncclInt64,
                          operations[reduction->operation], nccl->ranks, port_exec_stream(exec)));
}

const CommChannel comm_channel_nccl = {.name = "nccl",
                                       .open = open_nccl,
                                       .close = close_nccl,
                                       .buffer = buffer,
                                       .start = start,
                                       .finish = finish,
                                       .reduce = reduce};

#endif
