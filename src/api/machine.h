/* Where each rank runs: the choice of back end, device and threads, and the record of it. */
#ifndef API_MACHINE_H
#define API_MACHINE_H

#include "api/options.h"

enum { API_MAX_GROUPS = 8 };

/* Whom a simulation shares the hardware with. */
typedef struct {
    Comm *comm;     /* its own ranks */
    Comm *everyone; /* those of all the partitions, which choose their hardware together */
    int sharers;    /* the simulations that are threads of this process */
    int sharer;     /* which of those it is */
    bool is_guest;  /* of another program, whose threads it must not pin */
} ApiPlace;

/* Ranks that run alike. `reason` and `binding` are those of the first of them. */
typedef struct {
    int ranks, threads;
    double weight;
    bool on_device;
    char backend[16], isa[32], device[256];
    char reason[160]; /* for the back end */
    char binding[200];
} ApiGroup;

typedef struct {
    PortExec *exec;
    int device;                      /* if that is a GPU */
    ApiGroup groups[API_MAX_GROUPS]; /* in the order of their first ranks */
    int group_count;
    int ranks, other_ranks;       /* all of them, and those that are in none of the groups */
    const char *halo;             /* the channel's name */
    const char *halo_passed_over; /* why "auto" did not take a better one, or NULL */
    bool gpu_aware;
} ApiMachine;

/* Collective. Destroy the machine even after a failure. */
MUST_USE Status api_machine_create(ApiMachine *machine, const ApiOptions *options,
                                   const ApiPlace *place);
void api_machine_destroy(ApiMachine *machine);

#endif
