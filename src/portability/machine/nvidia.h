/* The constants for NVIDIA GPUs. Neighboring lanes take neighboring indices, so the first index
 * should have the shortest stride. */
#ifndef PORTABILITY_MACHINE_NVIDIA_H
#define PORTABILITY_MACHINE_NVIDIA_H

#ifndef PORT_MACHINE_LAYOUT
#define PORT_MACHINE_LAYOUT PORT_LAYOUT_LEFT
#endif
/* What a warp loads at once, to which long columns are padded. */
#define PORT_VECTOR_BYTES 128
#define PORT_WARP 32
/* Lanes in a block of a range kernel: a multiple of the warp. */
#define PORT_BLOCK 256

#endif
