/* The command line. One table, in options.c, drives its parsing and the help. */
#ifndef API_OPTIONS_H
#define API_OPTIONS_H

#include "md/variants/variants.h"
#include "script/minimd/input.h"

#include <stdio.h>

enum { API_MAX_OPTIONS = 64, API_MAX_PARTITIONS = 1 << 16 };

/* The words of one -var. */
typedef struct {
    const char *name;
    char **values;
    int count;
} ApiVariable;

/* Texts point into argv. Whatever was not given is NULL or 0, unless it says otherwise. */
typedef struct {
    int argc;
    char **argv;

    bool help, version, list_devices, verify;
    const char *input, *log, *screen, *json, *echo;
    ApiVariable *variables;
    int variable_count;
    ScriptMinimdFlags minimd;

    int *partitions; /* the ranks of each */
    int partition_count;
    const char *partition_log, *partition_screen;

    const MdVariant *variant; /* never NULL */
    const char *precision;    /* never NULL */
    bool reproducible;
    int half_list, ghost_newton; /* ghost_newton is 1 unless given */

    const char *backend, *isa, *halo; /* "auto" unless given */
    bool loopback, profile;
    int threads;
    double weight;
    int device, skipped_gpu; /* -1 unless given */
    int gpus_in_use;         /* the most that the ranks of a node spread over */
    int gpus_asked;          /* how many a node must have */
    bool package_has_count;  /* a -pk has given a number of threads or GPUs */

    /* For each row of the table: how it was spelled, and a hash of its values. */
    const char *given[API_MAX_OPTIONS];
    uint64_t hashes[API_MAX_OPTIONS];
} ApiOptions;

/* Also checks that the ranks, which may have command lines of their own, agree where they must.
 * Collective. Release the options even after a failure. */
MUST_USE Status api_options_parse(ApiOptions *options, Comm *comm, int argc, char **argv);
void api_options_release(ApiOptions *options);

/* Refuses the options that do not suit what is run, such as -n with a LAMMPS script. */
typedef enum {
    API_FOR_LAMMPS,
    API_FOR_MINIMD,
    API_FOR_VERIFY,
    API_FOR_ONE_JOB,
    API_FOR_LIBRARY
} ApiPurpose;
MUST_USE Status api_options_check_purpose(const ApiOptions *options, ApiPurpose purpose);

/* The options that were given and have no effect on a job, as they were typed, and then NULL. */
typedef struct {
    const char *words[API_MAX_OPTIONS + 1];
    bool has_list_kind; /* --half_neigh is among them */
} ApiInertOptions;

ApiInertOptions api_options_find_inert(const ApiOptions *options, const PortExec *exec,
                                       bool has_data_file);

MdOptions api_options_for_system(const ApiOptions *options);

void api_options_print_help(FILE *stream);

#endif
