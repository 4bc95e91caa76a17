/* -partition: several simulations of one input, side by side. Under a launcher each has ranks of
 * its own. Otherwise each is a thread of this process. */
#ifndef APP_PARTITIONS_H
#define APP_PARTITIONS_H

#include "app/run.h"

/* Each partition prints its own error. `exit_status` is the highest of theirs. Collective. */
MUST_USE Status app_partitions_run(const ApiOptions *options, Comm *comm, int *exit_status);

#endif
