/* The constants for CPUs. A core works through consecutive indices, so each index's values should
 * lie together in memory. */
#ifndef PORTABILITY_MACHINE_CPU_H
#define PORTABILITY_MACHINE_CPU_H

#ifndef PORT_MACHINE_LAYOUT
#define PORT_MACHINE_LAYOUT PORT_LAYOUT_RIGHT
#endif
/* The width of the widest load, to which long rows are padded. */
#define PORT_VECTOR_BYTES 64
/* Lanes that run in step. */
#define PORT_WARP 1
/* A range of fewer indices is not worth waking the other threads. */
#define PORT_BLOCK 1024

#endif
