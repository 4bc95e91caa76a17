/* Holds launches back, and starts them together as a CUDA graph: a chain with a node for each. A
 * chain of each length is made once, and gets new kernels and parameters for every batch. When
 * many threads use the GPU, that takes far less of the driver's time than a call for each. */
#ifndef PORTABILITY_CUDA_BATCH_H
#define PORTABILITY_CUDA_BATCH_H

#include "base/memory.h"
#include "portability/cuda/api.h"

#include <stdlib.h>

enum { BATCH_LAUNCHES = 48 };

#if defined(PORT_TARGET_CUDA) && CUDART_VERSION >= 12040 /* for cudaFuncGetParamInfo */

enum { BATCH_IS_POSSIBLE = 1, MOST_PARAMETERS = 8, MOST_PARAMETER_BYTES = 4096 };

/* Where a kernel's parameters lie in the block of bytes that it is given. */
typedef struct {
    const void *kernel;
    int count;
    bool fits; /* those limits */
    size_t offset[MOST_PARAMETERS + 1], bytes[MOST_PARAMETERS + 1];
} Signature;

typedef struct {
    cudaKernelNodeParams node;
    void *parameters[MOST_PARAMETERS];
    char bytes[MOST_PARAMETER_BYTES];
} HeldLaunch;

typedef struct {
    cudaGraph_t graph;
    cudaGraphExec_t instance;
    cudaGraphNode_t nodes[BATCH_LAUNCHES];
} Chain;

typedef struct {
    int count, signature_count;
    HeldLaunch *launches;
    Chain *chains; /* by length */
    Signature *signatures;
} Batch;

static Signature ask_signature(const void *kernel) {
    Signature found = {kernel};
    size_t end = 0;
    for (int &k = found.count; k <= MOST_PARAMETERS; k++) {
        if (cudaFuncGetParamInfo(kernel, k, &found.offset[k], &found.bytes[k])) break;
        end = found.offset[k] + found.bytes[k];
    }
    (void)cudaGetLastError(); /* An error is how the list ends. */
    found.fits = found.count > 0 && found.count <= MOST_PARAMETERS && end <= MOST_PARAMETER_BYTES;
    return found;
}

static const Signature *signature_of(Batch *batch, const void *kernel) {
    for (int k = 0; k < batch->signature_count; k++)
        if (batch->signatures[k].kernel == kernel) return &batch->signatures[k];
    batch->signatures = (Signature *)base_reallocate(
        batch->signatures, (size_t)batch->signature_count + 1, sizeof(Signature));
    batch->signatures[batch->signature_count] = ask_signature(kernel);
    return &batch->signatures[batch->signature_count++];
}

/* Returns false if it cannot hold this launch. The batch must have room. */
static bool batch_add(Batch *batch, const void *kernel, PortGrid grid,
                      const void *const *parameters) {
    const Signature *signature = signature_of(batch, kernel);
    if (!signature->fits) return false;
    if (!batch->launches) {
        batch->launches = BASE_NEW(HeldLaunch, BATCH_LAUNCHES);
        batch->chains = BASE_NEW(Chain, BATCH_LAUNCHES + 1);
    }
    HeldLaunch *held = &batch->launches[batch->count++];
    for (int k = 0; k < signature->count; k++)
        held->parameters[k] =
            memcpy(held->bytes + signature->offset[k], parameters[k], signature->bytes[k]);
    held->node = {(void *)kernel, dim3((unsigned)grid.blocks), dim3((unsigned)grid.lanes),
                  (unsigned)grid.shared_bytes, held->parameters};
    return true;
}

static cudaError_t make_chain(Chain *chain, const HeldLaunch *launches, int count) {
    cudaError_t error = cudaGraphCreate(&chain->graph, 0);
    for (int k = 0; k < count && !error; k++)
        error = cudaGraphAddKernelNode(&chain->nodes[k], chain->graph,
                                       k ? &chain->nodes[k - 1] : NULL, k > 0, &launches[k].node);
    return error ? error : cudaGraphInstantiate(&chain->instance, chain->graph, 0);
}

static cudaError_t refill_chain(const Chain *chain, const HeldLaunch *launches, int count) {
    cudaError_t error = cudaSuccess;
    for (int k = 0; k < count && !error; k++)
        error =
            cudaGraphExecKernelNodeSetParams(chain->instance, chain->nodes[k], &launches[k].node);
    return error;
}

static cudaError_t batch_submit(Batch *batch, cudaStream_t stream) {
    const int count = batch->count;
    if (count == 0) return cudaSuccess;
    batch->count = 0;
    const cudaKernelNodeParams *first = &batch->launches[0].node;
    if (count == 1)
        return cudaLaunchKernel(first->func, first->gridDim, first->blockDim, first->kernelParams,
                                first->sharedMemBytes, stream);
    Chain *chain = &batch->chains[count];
    const cudaError_t error = chain->instance ? refill_chain(chain, batch->launches, count)
                                              : make_chain(chain, batch->launches, count);
    return error ? error : cudaGraphLaunch(chain->instance, stream);
}

static void batch_destroy(Batch *batch) {
    for (int count = 0; batch->chains && count <= BATCH_LAUNCHES; count++) {
        if (!batch->chains[count].instance) continue;
        (void)cudaGraphExecDestroy(batch->chains[count].instance);
        (void)cudaGraphDestroy(batch->chains[count].graph);
    }
    free(batch->chains);
    free(batch->launches);
    free(batch->signatures);
}

#else /* The runtime cannot tell the size of a parameter, so no launch is held. */

enum { BATCH_IS_POSSIBLE = 0 };

typedef struct {
    int count;
} Batch;

static bool batch_add(Batch *, const void *, PortGrid, const void *const *) {
    return false;
}

static GPU(Error_t) batch_submit(Batch *, GPU(Stream_t)) {
    return GPU(Success);
}

static void batch_destroy(Batch *) {
}
#endif

#endif
