/* What a build without a GPU back end knows of GPUs. */
#include "portability/backend.h"

#ifndef PORT_GPU_ARCH

const char *port_gpu_backend(void) {
    return NULL;
}

int port_gpu_count(void) {
    return 0;
}

int port_device_count(void) {
    return 0;
}

int64_t port_gpu_id(int device) {
    return device + 1;
}

void port_gpu_describe(PORT_UNUSED int device, char *text, size_t size) {
    if (size > 0) text[0] = '\0';
}

void port_exec_enter(PORT_UNUSED PortExec *exec) {
}

void *port_exec_stream(PORT_UNUSED PortExec *exec) {
    return NULL;
}

Status port_gpu_start(PORT_UNUSED PortExec *exec, PORT_UNUSED const PortOptions *options) {
    return BAD_INPUT("This build has no GPU back end");
}

#endif
