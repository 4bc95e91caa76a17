#include "app/partitions.h"

#include "api/about.h"
#include "app/signal.h"
#include "base/clock.h"
#include "base/memory.h"
#include "driver/log.h"
#include "formats/files.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <threads.h>
#include <unistd.h>

typedef struct {
    const ApiOptions *options;
    ApiPlace place;
    ScriptWorld world;
    thrd_t thread;
    bool has_thread;
} Partition;

/* The name of one partition's file, from its own option or else that of the whole job. */
static char *file_name(const char *own, const char *common, const char *otherwise, int index) {
    const char *base = own ? own : common ? common : otherwise;
    if (!base) return NULL;
    return base_format(strcmp(base, "none") ? "%s.%d" : "%s", base, index);
}

static int run_partition(const Partition *partition) {
    const int index = partition->world.index;
    ApiOptions options = *partition->options;
    char *names[] = {file_name(options.partition_log, options.log, "log.lammps", index),
                     file_name(options.partition_screen, options.screen, "screen", index),
                     file_name(NULL, options.json, NULL, index),
                     base_format("ERROR in partition %d", index)};
    options.log = names[0];
    options.screen = names[1];
    options.json = names[2];
    const int status = app_run(&options, partition->place, partition->world, names[3]);
    for (int k = 0; k < BASE_LENGTH(names); k++) free(names[k]);
    return status;
}

/* --- As threads. */

static int run_thread(void *argument) {
    Partition *partition = argument;
    partition->world.shares_folder = unshare(CLONE_FS) != 0; /* for `shell cd` */
    Comm *comm = comm_create_from(NULL);
    partition->place =
        (ApiPlace){comm, comm, .sharers = partition->world.count, .sharer = partition->world.index};
    const int status = run_partition(partition);
    comm_destroy(comm);
    return status;
}

static void run_threads(const ApiOptions *options, ScriptWorld world, int64_t *statuses) {
    app_signal_hold(true); /* in this thread too, which only waits */
    Partition *partitions = BASE_NEW(Partition, world.count);
    for (world.index = 0; world.index < world.count; world.index++) {
        Partition *partition = &partitions[world.index];
        *partition = (Partition){options, .world = world};
        partition->has_thread =
            thrd_create(&partition->thread, run_thread, partition) == thrd_success;
        if (!partition->has_thread)
            fprintf(stderr, "ERROR in partition %d: its thread cannot start\n", world.index);
    }
    for (int k = 0; k < world.count; k++) {
        int status = STATUS_RUN_FAILED;
        if (partitions[k].has_thread) thrd_join(partitions[k].thread, &status);
        statuses[k] = status;
    }
    free(partitions);
}

/* --- As groups of ranks. */

static void run_ranks(const ApiOptions *options, Comm *everyone, ScriptWorld world,
                      int64_t *statuses) {
    for (int rank = comm_rank(everyone); rank >= options->partitions[world.index];)
        rank -= options->partitions[world.index++];
    Comm *comm = comm_split(everyone, world.index);
    statuses[world.index] =
        run_partition(&(Partition){options, {comm, everyone, .sharers = 1}, .world = world});
    comm_destroy(comm);
    comm_reduce_longs(everyone, COMM_MAX, statuses, world.count);
}

/* --- The whole job. */

static Status check(const ApiOptions *options, Comm *comm) {
    int64_t ranks = 0;
    for (int k = 0; k < options->partition_count; k++) ranks += options->partitions[k];
    if (!options->input || !strcmp(options->input, "/dev/stdin"))
        return BAD_INPUT("-partition needs an input file, named with -in");
    if (options->loopback) return BAD_INPUT("--loopback does not go with -partition");
    if (ranks == comm_size(comm) || (comm_size(comm) == 1 && ranks == options->partition_count))
        return STATUS_OK;
    return BAD_INPUT("the partitions need %lld ranks, and the job has %d", (long long)ranks,
                     comm_size(comm));
}

/* A name that no other job uses, in a folder that all ranks can reach. */
static char *name_counters(Comm *comm) {
    int64_t key[2] = {getpid(), (int64_t)(1e9 * base_clock_seconds())};
    comm_broadcast(comm, key, sizeof key, 0);
    char *name = base_format("tmp.minimd.%lld.%lld", (long long)key[0], (long long)key[1]);
    char *path = format_files_real_name(name);
    free(name);
    return path;
}

static Status run_all(const ApiOptions *options, Comm *comm, DriverLog *log, int *exit_status) {
    TRY(driver_log_open(log, DRIVER_LOG_SCREEN, options->screen, "w"));
    TRY(driver_log_open(log, DRIVER_LOG_FILE, options->log ? options->log : "none", "w"));
    const int count = options->partition_count;
    driver_log_printf(log, "%s\nRunning on %d partitions of processors\n", api_about_program(),
                      count);
    TRY(comm_agree(comm, driver_log_flush(log)));

    char *counters = name_counters(comm);
    const ScriptWorld world = {.count = count, .counters = counters};
    int64_t *statuses = BASE_NEW(int64_t, count);
    if (comm_size(comm) > 1)
        run_ranks(options, comm, world, statuses);
    else
        run_threads(options, world, statuses);
    if (comm_rank(comm) == 0) unlink(counters);
    for (int k = 0; k < count; k++) {
        if (statuses[k])
            driver_log_printf(log, "Partition %d ended with status %d\n", k, (int)statuses[k]);
        if (statuses[k] > *exit_status) *exit_status = (int)statuses[k];
    }
    free(statuses);
    free(counters);
    return comm_agree(comm, driver_log_flush(log));
}

Status app_partitions_run(const ApiOptions *options, Comm *comm, int *exit_status) {
    TRY(comm_agree(comm, check(options, comm)));
    FormatFiles files = {.comm = comm};
    format_files_add_input(&files, options->input, FORMAT_FILE_SCRIPT, false);
    DriverLog *log = driver_log_create(&files);
    Status status = run_all(options, comm, log, exit_status);
    driver_log_destroy(log);
    format_files_clear(&files);
    return status;
}
