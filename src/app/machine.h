/* Where each rank runs: the choice of back end, device and threads, and the record of it. */
#ifndef APP_MACHINE_H
#define APP_MACHINE_H

#include "app/options.h"

enum { APP_MAX_GROUPS = 8 };

/* Ranks that run alike. `reason` and `binding` are those of the first of them. */
typedef struct {
    int ranks, threads;
    double weight;
    bool on_device;
    char backend[16], isa[32], device[256];
    char reason[160]; /* for the back end */
    char binding[200];
} AppGroup;

typedef struct {
    PortExec *exec;
    AppGroup groups[APP_MAX_GROUPS]; /* in the order of their first ranks */
    int group_count;
    int ranks, other_ranks;       /* all of them, and those that are in none of the groups */
    const char *halo;             /* the channel's name */
    const char *halo_passed_over; /* why "auto" did not take a better one, or NULL */
    bool gpu_aware;
} AppMachine;

/* Collective. Destroy the machine even after a failure. */
MUST_USE Status app_machine_create(AppMachine *machine, const AppOptions *options, Comm *comm);
void app_machine_destroy(AppMachine *machine);

#endif
