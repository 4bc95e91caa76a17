/* The table of channels, and the choice among them. */
#include "comm/channel.h"

#include "base/memory.h"

#include <string.h>

extern const CommChannel comm_channel_window;

/* "auto" takes the first. */
static const CommChannel *const channels[] = {
    &comm_channel_messages,
#ifdef COMM_HAVE_MPI
    &comm_channel_window,
#endif
};

static const CommChannel *find_channel(const char *name) {
    for (int k = 0; k < BASE_LENGTH(channels); k++)
        if (!strcmp(name, "auto") || !strcmp(name, channels[k]->name)) return channels[k];
    return NULL;
}

Status comm_channel_open(Comm *comm, PortExec *exec, const char *name) {
    const CommChannel *channel = find_channel(name);
    if (!channel) return BAD_INPUT("the halo channel '%s' is not built in", name);
    comm_channel_close(comm);
    comm->channel = channel;
    comm->gpu_aware = port_gpu_backend() && comm->uses_mpi &&
                      !comm_switch_is_on("MINIMD_STAGE_MESSAGES") &&
                      comm_mpi_takes_device_memory(port_gpu_backend());
    if (comm->size == 1 || !channel->open) return STATUS_OK;
    Status status = comm_agree(comm, channel->open(comm, exec));
    if (status) comm_channel_close(comm);
    return base_status_prefix(status, "the halo channel '%s' cannot start: ", name);
}

void comm_channel_close(Comm *comm) {
    if (comm->size > 1 && comm->channel->close) comm->channel->close(comm);
    comm->channel = &comm_channel_messages;
    comm->channel_state = NULL;
}

const char *comm_channel_name(const Comm *comm) {
    return comm->channel->name;
}

bool comm_is_gpu_aware(const Comm *comm) {
    return comm->gpu_aware;
}
