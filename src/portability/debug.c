/* The messages of the debug checks. */
#include "base/memory.h"
#include "portability/allocation.h"

#include <stdlib.h>

#ifdef PORT_DEBUG

static char *list(const int64_t *numbers, int count) {
    char *text = base_format("%lld", (long long)numbers[0]);
    for (int k = 1; k < count; k++) {
        char *longer = base_format("%s, %lld", text, (long long)numbers[k]);
        free(text);
        text = longer;
    }
    return text;
}

void port_debug_report(const PortFault *fault) {
    const char *label = fault->allocation ? fault->allocation->label : "unmanaged";
    const char *index = list(fault->index, fault->rank);
    if (fault->kind == PORT_FAULT_BOUNDS)
        base_die("View '%s': index (%s) is outside its extents (%s)", label, index,
                 list(fault->extent, fault->rank));
    if (fault->kind == PORT_FAULT_SPACE)
        base_die("View '%s': index (%s) is in %s memory, out of reach of the %s", label, index,
                 fault->on_device ? "host" : "device", fault->on_device ? "device" : "host");
    base_die("View '%s': index (%s) is used through a type of another rank or layout", label,
             index);
}

void port_debug_report_span(const char *label, int64_t index, int64_t extent) {
    base_die(PORT_SPAN_FAULT, label, (long long)index, (long long)extent);
}

void port_debug_check_on_host(const PortView *view, int rank, const int64_t *index, int64_t offset,
                              bool on_device) {
    const PortFaultKind kind = port_debug_classify(view, rank, index, offset, on_device);
    if (kind == PORT_FAULT_NONE) return;
    const PortFault fault = port_debug_fault(kind, view, rank, index, on_device);
    port_debug_report(&fault);
}

#endif
