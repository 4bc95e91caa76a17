/* Lends the atoms' arrays to other libraries through DLPack. A loan shares an array's memory.
 * Before the simulation next changes, it moves on to a copy of each array that is still out. */
#ifndef API_LOANS_H
#define API_LOANS_H

#include "api/job.h"

/* As minimd_lend. */
MUST_USE Status api_loans_lend(minimd *job, const char *name, struct DLManagedTensor **tensor);

/* Frees the loans that have been returned. */
void api_loans_collect(minimd *job);

/* Does that, and leaves the memory of the other loans to them alone. */
void api_loans_detach(minimd *job);

#endif
