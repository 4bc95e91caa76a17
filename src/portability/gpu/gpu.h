/* What the files of the GPU driver share. */
#ifndef PORTABILITY_GPU_GPU_H
#define PORTABILITY_GPU_GPU_H

#include "portability/backend.h"
#include "portability/gpu/dispatch.h"
#include "portability/gpu/shim.h"
#include "portability/view.h"

enum {
    /* The layer's own use of a block's shared memory stays below this. */
    PORT_GPU_RESERVED_SHARED = 256,
    /* Enough blocks of a range kernel to fill a core. */
    PORT_GPU_BLOCKS_PER_CORE = 2048 / PORT_BLOCK
};

typedef struct PortGpu {
    GPU(Stream_t) stream;
    GPU(Stream_t) side; /* of port_exec_fork, which creates it */
    void *crossing;     /* the event by which one stream waits for the other */
    char architecture[64];
    bool overlap;           /* whether the kernels that were loaded can overlap their launches */
    const char *last_label; /* of the latest launch, for error messages */

    void *partials;     /* of a reduction or a scan, a value for each block */
    unsigned *finished; /* as in PortReduction */
    void *result;       /* of a reduction, in pinned memory */

    size_t default_shared; /* the shared memory that a kernel may use without opting in */
    const void **opted_in; /* the kernels that have opted in to more */
    int opted_in_count;
    char *spill; /* scratch in device memory, for teams whose scratch does not fit on chip */
    size_t spill_bytes;
} PortGpu;

/* Ends the program if `error` is one. `exec` may be NULL. */
void port_gpu_check(const PortExec *exec, GPU(Error_t) error);

void *port_gpu_allocate(PortExec *exec, PortSpace space, size_t bytes);
/* The same for the layer's own buffers; it does not return NULL. */
void *port_gpu_allocate_for(PortExec *exec, PortSpace space, size_t bytes, const char *purpose);
void port_gpu_release(PortExec *exec, PortSpace space, void *memory, size_t bytes);
PortQuota port_gpu_quota(PortExec *exec);
void port_gpu_zero(PortExec *exec, void *memory, size_t bytes);
void port_gpu_copy(PortExec *exec, void *to, const void *from, size_t bytes);
void port_gpu_scan(PortExec *exec, void *values, int64_t count, int value_bytes);

#endif
