/* Hands the constants of each target's machine file to code that is compiled only once. */
#include "portability/backend.h"

PortMachine PORT_JOIN(port_machine, PORT_TARGET)(void) {
    const PortMachine machine = {PORT_MACHINE_LAYOUT, PORT_VECTOR_BYTES, PORT_WARP, PORT_BLOCK,
                                 PORT_WIDE_TEAMS};
    return machine;
}
