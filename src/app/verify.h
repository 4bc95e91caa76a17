/* --verify: built-in cases that show whether this binary computes correctly on this machine. */
#ifndef APP_VERIFY_H
#define APP_VERIFY_H

#include "driver/log.h"
#include "md/domain/system.h"

/* Prints a row for each check. Fails with STATUS_VERIFY_FAILED if any check does. Collective. */
MUST_USE Status app_verify(PortExec *exec, Comm *comm, const MdOptions *options, DriverLog *log);

#endif
