/* How kernels are launched on a GPU. `kernel` is the address of a __global__ function. */
#ifndef PORTABILITY_GPU_DISPATCH_H
#define PORTABILITY_GPU_DISPATCH_H

#include "portability/launch.h"

typedef struct {
    int64_t blocks;
    int lanes;
    size_t shared_bytes;
} PortGrid;

typedef struct {
    int64_t count;
    void *partials;     /* a value for each block */
    unsigned *finished; /* how many blocks are done; 0 between launches */
    void *result;
} PortReduction;

/* For teams whose scratch does not fit on chip. */
typedef struct {
    int64_t count;
    char *memory;
    size_t stride; /* between blocks */
} PortSpill;

/* Starts a kernel that begins with port_gpu_begin. `parameters` point to its parameters. */
PORT_EXTERN void port_gpu_launch(PortExec *exec, const char *label, const void *kernel,
                                 PortGrid grid, const void *const *parameters);

/* Each kernel takes the launch's Args and a PortGate first. Then a range kernel takes the count and
 * any PortBox, a reduction a PortReduction, and a team kernel a PortSpill if its scratch is not on
 * chip. */
PORT_EXTERN void port_gpu_for(PortExec *exec, const PortLaunch *launch, const void *kernel);
PORT_EXTERN void port_gpu_reduce(PortExec *exec, const PortLaunch *launch, const void *kernel,
                                 size_t value_bytes);
PORT_EXTERN void port_gpu_teams(PortExec *exec, const PortLaunch *launch, const void *on_chip,
                                const void *spilled);

#endif
