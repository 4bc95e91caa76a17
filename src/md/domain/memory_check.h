/* Refuses an input that cannot fit into memory, before the system kills the job for it. */
#ifndef MD_DOMAIN_MEMORY_CHECK_H
#define MD_DOMAIN_MEMORY_CHECK_H

#include "comm/comm.h"
#include "portability/exec.h"

/* Fails if this rank's `bytes`, with those of the ranks that share a pool of memory with it, do not
 * fit. The message starts with "would need". Collective, but the ranks must still agree on the
 * result. */
MUST_USE Status md_memory_check(Comm *comm, const PortQuota *quota, double bytes);

#endif
