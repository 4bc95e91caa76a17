/* Which GPU each rank of a node takes. A batch system may show each rank different GPUs under the
 * same numbers, so GPUs are told apart by their ids (port_gpu_id). */
#ifndef API_GPU_ASSIGNMENT_H
#define API_GPU_ASSIGNMENT_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    int device;  /* as the rank numbers its GPUs, or -1 if it has none */
    int gpus;    /* distinct ones that the node's ranks see */
    bool shared; /* some GPU has several ranks */
} ApiGpuAssignment;

/* ids[r * width + d] is the id of rank r's device d, or 0 if that rank cannot use it. Each rank
 * takes the least used of its GPUs, and ranks with fewer to choose from go first. Returns the
 * result for `rank`. Not collective. */
ApiGpuAssignment api_gpu_assign(const int64_t *ids, int ranks, int width, int rank);

#endif
