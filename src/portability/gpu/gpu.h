/* What the files of the GPU driver share. */
#ifndef PORTABILITY_GPU_GPU_H
#define PORTABILITY_GPU_GPU_H

#include "portability/backend.h"
#include "portability/gpu/runtime.h"
#include "portability/view.h"

/* Enough blocks of a range kernel to fill a core. */
enum { PORT_GPU_BLOCKS_PER_CORE = 2048 / PORT_BLOCK };

typedef struct PortGpu {
    int device;
    bool is_crowded;        /* as in PortOptions */
    const char *last_label; /* of the latest launch, for error messages */

    void *partials;    /* of a reduction or a scan, a value for each block */
    int32_t *finished; /* as in PortReduction */
    void *result;      /* of a reduction, in pinned memory */

    char *spill; /* scratch in device memory, for teams whose scratch does not fit on chip */
    size_t spill_bytes;
} PortGpu;

/* Ends the program with the runtime's message. `exec` may be NULL. */
__attribute__((noreturn)) void port_gpu_fail(const PortExec *exec, const char *message);

/* The FNV-1a hash of a GPU's unique name, for port_gpu_id. */
int64_t port_gpu_hash(const void *name, size_t bytes);

/* Starts one of the layer's own kernels, whose Extra is an int, and which no gate stops. */
void port_gpu_launch_own(PortExec *exec, const char *label, const void *kernel, PortGrid grid,
                         const void *args);

void *port_gpu_allocate(PortExec *exec, PortSpace space, size_t bytes);
/* The same for the layer's own buffers; it does not return NULL. */
void *port_gpu_allocate_for(PortExec *exec, PortSpace space, size_t bytes, const char *purpose);
PortQuota port_gpu_quota(PortExec *exec);
void port_gpu_zero(PortExec *exec, void *memory, size_t bytes);
void port_gpu_copy(PortExec *exec, void *to, const void *from, size_t bytes);
void port_gpu_scan(PortExec *exec, void *values, int64_t count, int value_bytes);

#endif
