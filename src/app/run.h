/* One simulation of the program, from its input to its exit status; or else --verify. */
#ifndef APP_RUN_H
#define APP_RUN_H

#include "api/job.h"

/* Prints any error after this `heading`, and returns the exit status. Collective. */
int app_run(const ApiOptions *options, ApiPlace place, ScriptWorld world, const char *heading);

#endif
