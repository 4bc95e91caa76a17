/* --verify: built-in cases that show whether this binary computes correctly on this machine. */
#ifndef APP_VERIFY_H
#define APP_VERIFY_H

#include "driver/log.h"
#include "formats/document.h"
#include "md/domain/system.h"

/* The checks that were made, in order. Start with all zeros. */
typedef struct {
    struct AppCheck *items;
    int count;
} AppChecks;

/* Prints a row for each check, and adds it to `checks`. Fails with STATUS_VERIFY_FAILED if any
 * check does. Collective. */
MUST_USE Status app_verify(PortExec *exec, Comm *comm, const MdOptions *options, DriverLog *log,
                           AppChecks *checks);

/* Writes the list "checks" that docs/verification.md describes. */
void app_verify_write_checks(const AppChecks *checks, FormatDocument *json);
void app_verify_release_checks(AppChecks *checks);

#endif
