/* The checks that views and spans make in a build with DEBUG=1. Only view.h includes this. */
#ifndef PORTABILITY_DEBUG_H
#define PORTABILITY_DEBUG_H

typedef enum {
    PORT_FAULT_NONE,
    PORT_FAULT_BOUNDS,
    PORT_FAULT_SPACE,
    PORT_FAULT_TYPE
} PortFaultKind;

/* A kernel on a GPU leaves this in pinned memory, for the host to report. */
typedef struct PortFault {
    PortFaultKind kind;
    const struct PortAllocation *allocation;
    int rank;
    int64_t index[PORT_MAX_RANK], extent[PORT_MAX_RANK];
    bool on_device;
} PortFault;

/* What is wrong with an access, if anything. `offset` is where the view's type finds the element.
 */
PORT_INLINE PortFaultKind port_debug_classify(const PortView *view, int rank, const int64_t *index,
                                              int64_t offset, bool on_device) {
    for (int d = 0; d < rank; d++) {
        if (index[d] < 0 || index[d] >= view->extent[d]) return PORT_FAULT_BOUNDS;
        offset -= index[d] * view->stride[d];
    }
    if (view->space == (on_device ? PORT_SPACE_HOST : PORT_SPACE_DEVICE)) return PORT_FAULT_SPACE;
    return offset == 0 && rank == view->rank ? PORT_FAULT_NONE : PORT_FAULT_TYPE;
}

PORT_INLINE PortFault port_debug_fault(PortFaultKind kind, const PortView *view, int rank,
                                       const int64_t *index, bool on_device) {
    PortFault fault = {kind, view->allocation, rank, {0}, {0}, on_device};
    for (int d = 0; d < rank; d++) {
        fault.index[d] = index[d];
        fault.extent[d] = view->extent[d];
    }
    return fault;
}

#define PORT_SPAN_FAULT "Span '%s': index (%lld) is outside its extent (%lld)"

PORT_EXTERN __attribute__((noreturn)) void port_debug_report(const PortFault *fault);
PORT_EXTERN __attribute__((noreturn)) void port_debug_report_span(const char *label, int64_t index,
                                                                  int64_t extent);
PORT_EXTERN void port_debug_check_on_host(const PortView *view, int rank, const int64_t *index,
                                          int64_t offset, bool on_device);

#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
#include <stdio.h>

#define port_debug_check port_debug_check_on_device
#define port_debug_report_span port_debug_report_span_on_device
#ifdef __CUDA_ARCH__
#define port_debug_trap __trap
#else
#define port_debug_trap __builtin_trap
#endif

PORT_UNUSED static __device__ __attribute__((noinline)) void
port_debug_check_on_device(const PortView *view, int rank, const int64_t *index, int64_t offset) {
    const PortFaultKind kind = port_debug_classify(view, rank, index, offset, true);
    if (kind == PORT_FAULT_NONE) return;
    if (view->fault) *view->fault = port_debug_fault(kind, view, rank, index, true);
    __threadfence_system();
    port_debug_trap();
}

/* A span's label is in device memory, so the lane prints the message itself. */
PORT_UNUSED static __device__ __attribute__((noinline)) void
port_debug_report_span_on_device(const char *label, int64_t index, int64_t extent) {
    printf("ERROR: " PORT_SPAN_FAULT "\n", label, (long long)index, (long long)extent);
    port_debug_trap();
}
#else
#define port_debug_check(...) port_debug_check_on_host(__VA_ARGS__, PORT_ACTS_AS_DEVICE)
#endif

PORT_INLINE int64_t port_debug_index(const char *label, int64_t first, int64_t count,
                                     int64_t extent) {
    if (first < 0 || first + count > extent)
        port_debug_report_span(label, first < 0 ? first : first + count - 1, extent);
    return first;
}

#endif
