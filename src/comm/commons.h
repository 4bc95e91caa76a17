/* Brings the ranks of a node into one commons, where they help with one another's teams. */
#ifndef COMM_COMMONS_H
#define COMM_COMMONS_H

#include "comm/comm.h"
#include "portability/exec.h"

/* Those on the host that are `willing` join if they can: see portability/commons.h. Collective. */
void comm_join_commons(Comm *comm, PortExec *exec, bool willing);

#endif
