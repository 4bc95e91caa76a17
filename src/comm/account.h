/* The account of a job's communication: what this rank has sent, and how long it has waited. None
 * of these functions is collective. */
#ifndef COMM_ACCOUNT_H
#define COMM_ACCOUNT_H

#include "comm/comm.h"
#include "portability/timer.h"

typedef struct {
    int64_t messages, bytes; /* sent to one peer each, through any channel */
    int64_t collectives;     /* reductions, broadcasts and barriers that this rank took part in */
} CommTraffic;

/* Starts to count from 0. Until the account is closed, the time that this rank spends waiting for
 * others goes to this phase of the timer, whichever phase it is in. */
void comm_account_open(Comm *comm, PortTimer *timer, int phase);

/* Returns the counts since the account was last opened. Close it before destroying its timer. */
CommTraffic comm_account_close(Comm *comm);

#endif
