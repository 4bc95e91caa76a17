/* All that the GPU driver knows of a vendor's runtime. cuda/runtime.gpu.c and sycl/runtime.gpu.c
 * each define these functions, and those about GPUs and streams in exec.h. Every call that takes an
 * execution space goes in order through its stream, and ends the program if the GPU has failed. */
#ifndef PORTABILITY_GPU_RUNTIME_H
#define PORTABILITY_GPU_RUNTIME_H

#include "portability/gpu/dispatch.h"

/* Makes state->runtime, and fills in the target and the device's name, isa, cores and warp. It sets
 * scratch_limit to the most shared memory that a block can have. */
MUST_USE Status port_runtime_open(PortExec *exec, int device);
void port_runtime_close(PortExec *exec);

/* Not initialised, or NULL if the space is full. */
void *port_runtime_allocate(PortExec *exec, PortSpace space, size_t bytes);
void port_runtime_release(PortExec *exec, PortSpace space, void *memory, size_t bytes);
int64_t port_runtime_free_bytes(PortExec *exec);
/* Device, pinned, or else host. The last is always a safe answer. */
PortSpace port_runtime_space_of(PortExec *exec, const void *memory);

/* None of these four waits. Under holds_launches, a kernel may not start until the next call that
 * uses the stream, such as port_runtime_submit. */
void port_runtime_zero(PortExec *exec, void *memory, size_t bytes);
void port_runtime_copy(PortExec *exec, void *to, const void *from, size_t bytes);
void port_runtime_start(PortExec *exec, const void *kernel, PortGrid grid,
                        const void *const *parameters);
void port_runtime_submit(PortExec *exec);

void port_runtime_fence(PortExec *exec);
/* Whether everything so far is done. It may wait for that. */
bool port_runtime_is_idle(PortExec *exec);

/* As in PortDriver. */
void *port_runtime_event_create(bool timed);
void port_runtime_event_destroy(void *event);
void port_runtime_event_record(PortExec *exec, void *event);
void port_runtime_event_wait(PortExec *exec, void *event);
double port_runtime_event_seconds(void *from, void *to);
double port_runtime_joules(PortExec *exec);

#endif
