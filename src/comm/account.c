#include "comm/account.h"

#include "comm/job.h"

void comm_account_open(Comm *comm, PortTimer *timer, int phase) {
    comm->traffic = (CommTraffic){0};
    comm->timer = timer;
    comm->wait_phase = phase;
}

CommTraffic comm_account_close(Comm *comm) {
    comm->timer = NULL;
    return comm->traffic;
}
