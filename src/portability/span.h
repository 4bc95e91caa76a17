/* Spans: arrays that exist only inside a kernel, such as the parts of a team's scratch. A span is a
 * plain pointer, except that a debug build gives it a label and an extent and checks every index.
 * docs/views.md has an example. */
#ifndef PORTABILITY_SPAN_H
#define PORTABILITY_SPAN_H

#include "portability/launch.h"
#include "portability/view.h"

/* PORT_INDEX is `first`. A debug build ends the program unless the `count` indices from there on
 * lie in [0, extent). A layout that is not a plain array calls it in its own accessors. */
#ifdef PORT_DEBUG
#define PORT_INDEX(label, first, count, extent) port_debug_index(label, first, count, extent)
#define PORT_IF_DEBUG(...) __VA_ARGS__
#else
#define PORT_INDEX(label, first, count, extent) (first)
#define PORT_IF_DEBUG(...)
#endif

#define PORT_SPAN(Element)                                \
    struct {                                              \
        Element *data;                                    \
        PORT_IF_DEBUG(const char *label; int64_t extent;) \
    }

/* Lays a span of `count` elements over the memory at `address`. */
#define PORT_SPAN_OVER(span, name, address, count)                                \
    (PORT_IF_DEBUG((span).label = (name), (span).extent = (count), )(span).data = \
         (__typeof__((span).data))(address))

/* One element, and a pointer to `count` consecutive ones, as for a vector load. */
#define PORT_ITEM(span, i) (span).data[PORT_INDEX((span).label, i, 1, (span).extent)]
#define PORT_ITEMS(span, first, count) \
    ((span).data + PORT_INDEX((span).label, first, count, (span).extent))

/* The same for `count` > 0 elements of a view of rank 1. */
#define PORT_ELEMENTS(view, first, count) \
    (PORT_IF_DEBUG((void)PORT_AT(view, (first) + (count)-1), ) & PORT_AT(view, first))

/* Divides a team's scratch into spans. A kernel starts with {team.scratch, 0}. Host code can carve
 * the same spans from {NULL, 0}, to learn how many bytes a launch needs. */
typedef struct {
    char *memory;
    uint32_t bytes; /* carved so far */
} PortScratch;

/* Makes the next span start at a multiple of `alignment`, a power of 2 up to 64. */
PORT_INLINE void port_scratch_align(PortScratch *scratch, uint32_t alignment) {
    scratch->bytes = (scratch->bytes + alignment - 1) & ~(alignment - 1);
}

PORT_INLINE char *port_scratch_take(PortScratch *scratch, uint32_t bytes, uint32_t alignment) {
    port_scratch_align(scratch, alignment);
    const uint32_t start = scratch->bytes;
    scratch->bytes += bytes;
#ifndef PORT_TARGET
    if (!scratch->memory) return NULL;
#endif
    return scratch->memory + start;
}

/* Gives a span the next `count` elements of the scratch. */
#define PORT_CARVE(scratch, span, label, count)                                          \
    PORT_SPAN_OVER(span, label,                                                          \
                   port_scratch_take(scratch, (uint32_t)((count) * sizeof *(span).data), \
                                     __alignof__(*(span).data)),                         \
                   count)

#endif
